"""What all commands share: their options, and how they print."""

import errno
import json
import logging
import os
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from sim.errors import TeeterError, TeeterWarning

# Exit statuses
DONE = 0
FAILED = 1
BAD_INPUT = 2
CLOSED_PIPE = 141

QUICK = 2.0
"""Work that takes less (s) shows no progress."""

TERMINAL_INTERVAL = 0.1
"""Between two rewritings of a terminal's line of progress (s)."""

LONGEST_LINE = 79
"""A longer line of progress could wrap, and then not be erased."""

ERASE_LINE = "\r\x1b[K"

CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""All but the new line; and those that turn the direction of writing."""

Json = Annotated[bool, typer.Option("--json", help="Print JSON only, one object a line.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same output.")]
RecordPath = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the game, to replay or to watch.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Processes here; by default, one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Pieces = Annotated[Path | None, typer.Option(metavar="SET.toml", help="Use this piece set, not the four animals.")]


def printable(text: str) -> str:
    """A file's control characters are spelt out, or they could rewrite the terminal."""
    return CONTROLS.sub(lambda found: ascii(found[0]).strip("'"), text)


def say(text: str = "", colour: str | None = None) -> None:
    try:
        typer.secho(printable(text), fg=colour)
    except OSError as error:
        stop_printing()
        if is_closed_pipe(error):
            raise typer.Exit(CLOSED_PIPE) from None
        raise TeeterError(f"cannot print the answer ({error.strerror}). Send it somewhere else.") from None


def is_closed_pipe(error: OSError) -> bool:
    return error.errno == (errno.EINVAL if sys.platform == "win32" else errno.EPIPE) and error.filename is None


def stop_printing() -> None:
    """Python flushes once more as it leaves, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say_json(line: dict[str, Any]) -> None:
    say(json.dumps(line, allow_nan=False))


def say_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Plain columns, so that it can be piped. Whole numbers are set right."""
    columns = zip(heads, *rows, strict=True)
    widths = [max(len(str(value)) for value in column) for column in columns]
    aligns = [">" if isinstance(value, int) else "<" for value in rows[0]]
    for row in (heads, *rows):
        cells = [f"{value!s:{align}{width}}" for value, align, width in zip(row, aligns, widths, strict=True)]
        say("  ".join(cells).rstrip())


@contextmanager
def progress_bar(*, shown: bool = True) -> Iterator[Callable[[str, int, int], None]]:
    """Tell it what is going on, how much is done, and of how much. A log gets a line for each tenth instead."""
    if not shown:
        yield lambda *_: None
        return
    from rich import console, progress

    screen = console.Console(stderr=True)
    tasks: dict[str, progress.TaskID] = {}
    logged: set[tuple[str, int]] = set()
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn(), "left")
    with progress.Progress("{task.description}", *columns, console=screen, disable=not screen.is_terminal) as bars:

        def show(stage: str, done: int, total: int) -> None:
            if not total:
                note(stage)
                return
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total, completed=done)
            bars.update(tasks[stage], completed=done)
            tenths = 10 * done // total
            if not screen.is_terminal and (stage, tenths) not in logged:
                logged.add((stage, tenths))
                seconds = bars.tasks[tasks[stage]].time_remaining
                left = f", about {seconds:,.0f} s left" if seconds else ""
                note(f"{stage}: {done:,} of {total:,}{left}")

        yield show


@contextmanager
def slow_progress() -> Iterator[Callable[[str], None]]:
    """Tell it often how far some work has come. It is silent while that is quick, and then shows one line.

    A terminal's line is rewritten, and gone at the end. A log gets a new one now and then.
    """
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + QUICK

    def show(words: str) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        if on_terminal:
            due = time.monotonic() + TERMINAL_INTERVAL
            typer.echo(ERASE_LINE + printable(words)[-LONGEST_LINE:], sys.stderr, nl=False)
        else:
            due = time.monotonic() + 2 * QUICK
            note(words)

    try:
        yield show
    finally:
        if on_terminal:
            typer.echo(ERASE_LINE, sys.stderr, nl=False)


def note(text: str) -> None:
    """Beside the answer, so that --json stays clean."""
    typer.echo(printable(text), sys.stderr)


def complain(error: Exception) -> None:
    typer.secho(printable(f"error: {error}"), err=True, fg="red")


# The option --record

Played = TypeVar("Played")


@contextmanager
def recording(record: Path | None, save: Callable[[Path, list[Played]], None]) -> Iterator[list[Played]]:
    """Gives a list to add games to. If a record was asked for, they are saved at the end, even after Ctrl-C."""
    from sim.files.writing import require_writable

    if record:
        require_writable(record)
    games: list[Played] = []
    try:
        yield games
    finally:
        if record and games:
            save(record, games)
            note(f"Saved {record}")


# The warnings and the logged progress of the layers below


class _Progress(logging.Handler):
    """A line now and then, and none for quick work."""

    def __init__(self) -> None:
        super().__init__()
        self._due = time.monotonic() + QUICK

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + QUICK
            note(record.getMessage())


@contextmanager
def relayed_messages() -> Iterator[None]:
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if category is TeeterWarning:
            note(f"warning: {message}")
        else:
            show_others(message, category, *where, **more)

    logger = logging.getLogger("sim")
    logger.setLevel(logging.INFO)
    progress = _Progress()
    logger.addHandler(progress)
    try:
        with warnings.catch_warnings(action="default", category=TeeterWarning):
            warnings.showwarning = show
            yield
    finally:
        logger.removeHandler(progress)


# The option --size

SHORTEST_SIDE = 100
LONGEST_SIDE = 4096
"""Of a window or a picture, in pixels."""

Size = Annotated[str | None, typer.Option(metavar="WxH", help="In pixels, such as 1280x720.")]


def read_size(text: str | None, shortest: int = SHORTEST_SIDE) -> tuple[int, int] | None:
    if text is None:
        return None
    if match := re.fullmatch(r"(?P<width>\d{1,4}) ?[xX×] ?(?P<height>\d{1,4})", text):
        size = (int(match["width"]), int(match["height"]))
        if min(size) >= shortest and max(size) <= LONGEST_SIDE:
            return size
    advice = f"Write two numbers from {shortest} to {LONGEST_SIDE}, such as 1280x720."
    raise TeeterError(f"--size {text} is not allowed. {advice}")
