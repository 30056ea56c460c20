"""Going through the scenarios named on a command line, so that one bad file does not stop the others."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar

import typer

from sim.cli.output import BAD_INPUT, DONE, FAILED, complain, note, say_json, slow_progress
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.scenario.runner import Ending
    from sim.scenario.scenario import Scenario

Scenarios = Annotated[
    list[str], typer.Argument(metavar="SCENARIO...", help="Files, folders or names of bundled scenarios.")
]
Picture = Annotated[
    Path | None,
    typer.Option(metavar="F.png", help="Draw it, as PNG, SVG or PDF. Several scenarios give F-1.png, F-2.png, ..."),
]


class Answer(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


A = TypeVar("A", bound=Answer)


def for_each(
    names: list[str], picture: Path | None, as_json: bool, ask: Callable[[str], A], tell: Callable[[A], None]
) -> list[int]:
    """Draw and print the answer for each scenario, and gather the exit statuses."""
    if picture:
        from sim.draw.figures import picture_format

        picture_format(picture)  # A bad name is refused before the long work.
    files = _files(names)
    if picture and len(files) > 1:
        _read_all(files)
    statuses = []
    for number, file in enumerate(files, 1):
        try:
            answer = ask(file)
            if picture:
                numbered = picture.with_stem(f"{picture.stem}-{number}")
                _draw(answer, file, numbered if len(files) > 1 else picture)
            if as_json:
                say_json(answer.to_dict())
            else:
                tell(answer)
            passed = getattr(answer, "passed", True)  # A balance expects nothing.
            statuses.append(DONE if passed else FAILED)
        except TeeterError as error:
            complain(error)
            if as_json:
                say_json({"file": file, "error": str(error)})
            statuses.append(BAD_INPUT)
    return statuses


def simulate_with_progress(scenario: "Scenario") -> "Ending":
    from sim.scenario.runner import simulate

    with slow_progress() as show:

        def tell(stages: int, seconds: float) -> None:
            stage = f"step {stages} of {len(scenario.steps)}" if stages else "the start"
            show(f"{scenario.name}: {stage}, {seconds:.1f} s simulated")

        return simulate(scenario, tell)


def _files(names: list[str]) -> list[str]:
    """A folder stands for the scenarios in it."""
    from sim.files.catalogue import scenarios_in

    files = []
    for name in names:
        files += scenarios_in(name) or [name]
    return files


def _read_all(files: list[str]) -> None:
    """Or the picture of one could replace a texture that a later one has yet to read."""
    from sim.scenario.scenario import load

    for file in filter(os.path.isfile, files):
        with suppress(TeeterError):  # It is told in its turn.
            load(file)


def _draw(answer: Answer, file: str, path: Path) -> None:
    if hasattr(answer, "save_picture"):
        answer.save_picture(path)
        note(f"Saved {path}")
    else:
        note(f"warning: {file} has no tower to draw. `teeter view --out` saves a picture of a race.")
