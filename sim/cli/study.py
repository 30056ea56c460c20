"""teeter study and teeter trial"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import DONE, FAILED, Json, Pieces, note, progress_bar, say, say_json, say_table

if TYPE_CHECKING:
    from sim.study.findings import Findings

LONGEST_TABLE = 120


def study(
    name: Annotated[
        str,
        typer.Argument(metavar="STUDY", help="A file; orders, friction, shake or landing; or a begun study's folder."),
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the results; by default, NAME-results.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Processes here; by default, one a core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    pieces: Pieces = None,
    order: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Study only this order, or landing pair, bottom first.")
    ] = None,
    trials: Annotated[int | None, typer.Option(metavar="N", help="For each cell, instead of the study's own.")] = None,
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
    from sim.study import store
    from sim.study.conduct import run_study
    from sim.study.report import warnings_of

    out = out or Path(name if store.holds_study(Path(name)) else f"{Path(name).stem}-results")
    try:
        with progress_bar() as progress:
            findings = run_study(
                name,
                out,
                workers=workers,
                scheduler=scheduler,
                pieces=pieces,
                order=order,
                trials=trials,
                precision=precision,
                seed=seed,
                progress=progress,
            )
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from here.")
        raise
    if as_json:
        for cell in findings.cells:
            say_json(cell.to_dict())
    else:
        _tell(findings)
    for warning in warnings_of(findings):
        note(f"warning: {warning}")
    note(f"Saved {out / store.REPORT}, and every trial beside it.")
    crashed, tried = (any(getattr(cell, count) for cell in findings.cells) for count in ("errors", "trials"))
    raise typer.Exit(FAILED if crashed or not tried else DONE)


def _tell(findings: "Findings") -> None:
    from sim.study.answers import answers, describe

    say(findings.name, "cyan")
    cells = findings.cells
    if len(cells) > LONGEST_TABLE:
        cells = tuple(sorted(cells, key=lambda cell: -(cell.rate or 0))[:20])
        say(f"The best {len(cells)} of {len(findings.cells):,} cells; cells.csv has all.")
    say_table(
        ("Cell", "Stood", "Of", "Stands (95% interval)"), [(describe(c), c.successes, c.trials, c._rate) for c in cells]
    )
    say()
    for answer in answers(findings):
        for sentence in answer.sentences:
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
    from sim.study.findings import read_findings

    read_findings(folder).save_scenario(number, out := out or Path(f"trial-{number}.toml"))
    note(f"Saved {out}")
