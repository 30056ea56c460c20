from pathlib import Path
from typing import Annotated

import typer

from sim.cli.output import Json, Scheduler, Seed, Workers, note, progress_bar, read_size, say, say_json

USUAL_SIZE = (224, 224)
SHORTEST_SIDE = 16


def dataset(
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the pictures and their labels.")],
    towers: Annotated[int, typer.Option(metavar="N", help="Half stand, and half fall.")],
    pieces: Annotated[
        Path | None, typer.Option(metavar="SET.toml", help="Stack these, or herd or toys; by default, blocks.")
    ] = None,
    tallest: Annotated[
        int | None, typer.Option(metavar="N", help="The most pieces in a tower: 6 blocks, or 4 of a set.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="In pixels; by default, 224x224.")] = None,
    backdrop: Annotated[str, typer.Option(metavar="room|plain", help="What is behind the table.")] = "room",
    workers: Workers = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Make labelled pictures of random towers, for training and testing models.

    If it is stopped, the same command goes on from there. A larger --towers adds to it.

    \b
    Example:
      teeter dataset --out towers --towers 1000
    """
    from sim.dataset.folder import SHEET, Folder, counts
    from sim.dataset.recipe import Recipe
    from sim.dataset.run import run

    recipe = Recipe.of(pieces, seed, read_size(size, SHORTEST_SIDE) or USUAL_SIZE, tallest, backdrop)
    folder = Folder(out, recipe, towers)
    try:
        with progress_bar() as progress:
            run(folder, processes=workers, scheduler=scheduler, progress=progress)
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from here.")
        raise
    made = counts(folder)
    if as_json:
        say_json(made)
    else:
        say(f"Towers that stand: {made['stand']:,}. That fall: {made['fall']:,}.")
        say(f"Left out, because statics and the simulation differed: {made['left_out']:,}.")
    note(f"Saved {out}. See {out / SHEET}.")
