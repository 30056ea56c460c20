"""teeter study and teeter trial"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import DONE, FAILED, Json, Pieces, Scheduler, Workers, note, progress_bar, say, say_json, say_table

if TYPE_CHECKING:
    from sim.study.analysis.summary import Summary

LONGEST_TABLE = 120
"""In cells."""

BEST_SHOWN = 20
"""Of a longer one, only this many are printed."""


def study(
    name: Annotated[
        str,
        typer.Argument(metavar="STUDY", help="A file; orders, friction, shake or landing; or a begun study's folder."),
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the results; by default, NAME-results.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    pieces: Pieces = None,
    order: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Study only this order, or landing pair, bottom first.")
    ] = None,
    trials: Annotated[int | None, typer.Option(metavar="N", help="For each cell, instead of the study's own.")] = None,
    plans: Annotated[int | None, typer.Option(metavar="N", help="To spread each order's trials over.")] = None,
    precision: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Stop a cell once it is known to ± this, such as 0.05.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Instead of the study's own.")] = None,
    as_json: Json = False,
) -> None:
    """Build towers many times with a shaky hand, and count how often they stand.

    If it is stopped, the same command goes on from there. Exits with 1 if a trial crashed, or none could be run.

    \b
    Examples:
      teeter study orders --out results
      teeter study landing --order octopus,tiger --out landing
    """
    from sim.api.study import findings_of
    from sim.study import store
    from sim.study.design import Changes
    from sim.study.run import run

    if out is None:
        begun = store.holds_study(Path(name))
        out = Path(name) if begun else Path(f"{Path(name).stem}-results")
    changes = Changes(trials=trials, plans=plans, precision=precision, seed=seed, pieces=pieces, order=order)
    try:
        with progress_bar() as progress:
            summary = run(name, out, changes, processes=workers, scheduler=scheduler, progress=progress)
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from here.")
        raise
    if as_json:
        for cell in findings_of(summary.results).cells:
            say_json(cell.to_dict())
    else:
        _tell(summary)
    for warning in summary.warnings:
        note(f"warning: {warning}")
    note(f"Saved {out / store.REPORT}, and every trial beside it.")
    crashed = any(cell.crashed for cell in summary.results.cells)
    built = any(cell.builds for cell in summary.results.cells)
    raise typer.Exit(DONE if built and not crashed else FAILED)


def _tell(summary: "Summary") -> None:
    results = summary.results
    say(results.name, "cyan")
    cells = list(results.cells)
    if len(cells) > LONGEST_TABLE:
        cells.sort(key=lambda cell: cell.rate.share if cell.builds else 0, reverse=True)
        cells = cells[:BEST_SHOWN]
        say(f"The best {len(cells)} of {len(results.cells):,} cells; cells.csv has all.")
    rows = [(cell.description, cell.stood, cell.builds, "no plan" if cell.has_no_plan else cell.rate) for cell in cells]
    say_table(("Cell", "Stood", "Of", "Stands (95% interval)"), rows)
    say()
    for sentence in summary.headlines:
        say(sentence)
    if summary.verdict:
        say("\nThe verdict", "cyan")
    for sentence in summary.verdict:
        say(sentence)


def trial(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A study's folder.")],
    number: Annotated[int, typer.Argument(metavar="TRIAL", help="Its number, from trials.csv or the report.")],
    out: Annotated[Path | None, typer.Option(metavar="F.toml", help="By default, trial-NUMBER.toml.")] = None,
) -> None:
    """Write one trial of a study as a scenario, to run or to watch.

    \b
    Example:
      teeter trial results 17 --out trial.toml
    """
    from sim.api.study import read_findings

    out = out or Path(f"trial-{number}.toml")
    read_findings(folder).save_scenario(number, out)
    note(f"Saved {out}")
