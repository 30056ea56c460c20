from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import FAILED, Json, Workers, note, progress_bar, say, say_json, say_table
from sim.errors import TeeterError, at, spelling

if TYPE_CHECKING:
    from sim.mend.changes import Change
    from sim.mend.search import Search

MOST_MINUTES = 600


def mend(
    pieces: Annotated[Path, typer.Argument(metavar="SET.toml", help="Two to four cut-outs. It is never changed.")],
    out: Annotated[Path, typer.Option(metavar="NEW.toml", help="For the mended set.")],
    piece: Annotated[
        str | None, typer.Option(metavar="NAME", help="Change this; by default, the one to blame.")
    ] = None,
    minutes: Annotated[float, typer.Option(metavar="M", help="The most time to take. More finds smaller gains.")] = 10,
    picture: Annotated[Path | None, typer.Option(metavar="F.png", help="By default, NEW-changes.png.")] = None,
    workers: Workers = None,
    seed: Annotated[int, typer.Option(help="Another seed gives other plans and slips.")] = 0,
    as_json: Json = False,
) -> None:
    """Find a small change to one piece that makes the hardest rolls easier.

    Exits with 1, and writes nothing, unless fresh trials confirm a gain in time. Ctrl-C keeps the best so far.

    \b
    Example:
      teeter mend zoo.toml --out mended.toml
    """
    from sim.draw.figures import picture_format
    from sim.files.writing import free_path, require_writable
    from sim.jobs.batches import Local, check_choice
    from sim.jobs.pools import cores
    from sim.mend.bench import Bench, OutOfTimeError
    from sim.mend.changes import SetFile
    from sim.mend.search import Search

    if not 0 < minutes <= MOST_MINUTES:
        raise TeeterError(f"--minutes is {minutes:g}. Give more than 0, and at most {MOST_MINUTES}.")
    check_choice(workers, None)
    if out.suffix.lower() != ".toml":
        raise TeeterError(f"{out}: a piece set is a TOML file. End its name in .toml.")
    picture = picture or out.with_name(f"{out.stem}-changes.png")
    picture_format(picture)
    file = SetFile.read(pieces)
    for path in (out, picture):
        require_writable(path)
    if piece is not None:
        with at(pieces):
            piece = spelling(piece, file.drawings, "piece")

    stopped = False
    with closing(Local(workers or cores())) as pool, progress_bar() as progress:
        search = Search(file, Bench(file, pool, seed, 60 * minutes, progress), minutes)
        try:
            search.run(piece)
        except KeyboardInterrupt:
            stopped = True
        except OutOfTimeError:
            if as_json:
                _tell_json(search)
            note("The time ran out before any gain was confirmed, so nothing is saved. Give more --minutes.")
            raise typer.Exit(FAILED) from None
    if stopped and not search.best:
        note("Stopped before any change was tried. Nothing is saved.")
        raise KeyboardInterrupt

    keeps = search.helps or stopped
    if not search.helps:  # What is unconfirmed replaces nothing.
        out, picture = (free_path(path) if path.exists() else path for path in (out, picture))
    if search.best and keeps:
        _save(search, search.best, out, picture)
    if as_json:
        _tell_json(search)
    else:
        _tell(search, stopped=stopped)
    if search.bench.was_rushed:
        note("warning: the time cut the search short. More --minutes would try more changes, with more builds.")
    note(f"Saved {out}, and the outlines in {picture}." if keeps else "Nothing is saved.")
    if stopped:
        raise KeyboardInterrupt
    if not search.helps:
        raise typer.Exit(FAILED)


def _save(search: "Search", change: "Change", out: Path, picture: Path) -> None:
    from sim.files.writing import write_atomically
    from sim.mend.picture import draw_change

    remark = f"teeter mend gave the {change.after.piece.name} {change}."
    captions = ("Before", "After: unconfirmed")
    if search.before and search.after:
        captions = (
            f"Before: the hardest roll stands in {search.before.hardest.share:.0%}",
            f"After: in {search.after.hardest.share:.0%}",
        )
    else:
        remark = f"Unconfirmed, for the search was stopped: {remark}"
    write_atomically(out, search.file.text_with(change.after, remark).encode())
    draw_change(change, captions, picture)


def _tell_json(search: "Search") -> None:
    change = search.best
    say_json(
        {
            "piece": change.after.piece.name if change else None,
            "change": str(change) if change else None,
            "changed": change.share if change else 0,
            "confirmed": search.helps,
            "before": search.before.to_dict() if search.before else None,
            "after": search.after.to_dict() if search.after else None,
        }
    )


def _tell(search: "Search", *, stopped: bool) -> None:
    from sim.mend.search import EASY

    change, before, after = search.best, search.before, search.after
    if before and not change:
        if before.hardest.share >= EASY:
            say(f"There is nothing to mend: even the hardest roll stands in {before.hardest} of builds.")
        else:
            say("No change could be made without harm to the piece's paint, holes or strength.")
    if not change:
        return
    what = f"the {change.after.piece.name} {change}, which changes {change.share:.1%} of its area"
    if stopped:
        say(f"Unconfirmed: the best so far gives {what}.", "yellow")
    elif search.helps:
        say(f"Give {what}.", "green")
    else:
        say(f"Nothing helps by more than chance. The best try gave {what}.", "yellow")
    if before and after:
        rows = [
            ("The hardest roll", before.hardest, after.hardest),
            ("The easiest roll", before.easiest, after.easiest),
            ("All orders", before.mean, after.mean),
        ]
        say_table(("Stands (95% interval)", "Before", "After"), rows)
        for standing, asks in ((before, "asked"), (after, "now asks")):
            if standing.has_a_hardest:
                say(f"The hardest roll {asks} for {standing.hardest_roll}.")
        say("These figures are from fresh plans and trials, which played no part in the choice.")
