"""Going through the scenarios named on a command line, so that one bad file does not stop the others."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.output import BAD_INPUT, complain, say_json
from sim.errors import TeeterError

Scenarios = Annotated[
    list[str], typer.Argument(metavar="SCENARIO...", help="Files, folders or names of bundled scenarios.")
]
Picture = Annotated[
    Path | None,
    typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF. Several scenarios give F-1.png, F-2.png, ..."),
]


def for_each(names: list[str], picture: Path | None, as_json: bool, do: Callable[[str, Path | None], int]) -> list[int]:
    """Call `do` with each scenario and the path of its picture, and gather the exit statuses."""
    from sim.catalogue import scenarios_in

    if picture:
        from sim.diagram.sheet import picture_format

        picture_format(picture)
    files, statuses = [file for name in names for file in scenarios_in(name) or [name]], []
    for number, file in enumerate(files, 1):
        try:
            numbered = picture.with_stem(f"{picture.stem}-{number}") if picture and len(files) > 1 else picture
            statuses.append(do(file, numbered))
        except TeeterError as error:
            complain(error)
            if as_json:
                say_json({"file": file, "error": str(error)})
            statuses.append(BAD_INPUT)
    return statuses
