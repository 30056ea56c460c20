"""One HTML page that holds its own pictures, and needs no script or network."""

import base64
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import jinja2
import matplotlib
from matplotlib.figure import Figure

from sim.diagram.saving import rendered
from sim.physics.world import World
from sim.scenario import write
from sim.scenario.runner import play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout
from sim.study import plots
from sim.study.answers import Answer, answers, describe
from sim.study.findings import Findings

T = TypeVar("T")

SHOWN = 4
"""Towers in each row of pictures."""


def report(findings: Findings) -> str:
    study, found = findings._study, list(answers(findings))
    settings = study.model_dump(
        mode="json", exclude={"pieces", "scenario", "use", "landing", "orders"}, exclude_none=True
    )
    if isinstance(study.scenario, dict):
        settings["scenario"] = {key: value for key, value in study.scenario.items() if key != "pieces"}
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    return pages.get_template("report.html").render(
        findings=findings,
        warnings=list(warnings_of(findings)),
        headlines=[sentence for answer in found for sentence in answer.sentences],
        answers=[*found, *_pictures(findings)],
        picture=_picture,
        describe=describe,
        builds=sum(cell.trials for cell in findings.cells),
        study=study,
        settings=write.toml(settings),
        versions=findings._versions,
    )


def warnings_of(findings: Findings) -> Iterator[str]:
    unplanned = dict.fromkeys(", ".join(cell.order) for cell in findings.cells if not cell._tower)
    if unplanned:
        examples = "; ".join(list(unplanned)[:5]) + "; …" * (len(unplanned) > 5)
        yield f"The planner found no tower for {len(unplanned)} of the orders ({examples}). No figure counts them."
    if unweighed := sum(bool(cell._tower) and not cell._can_run for cell in findings.cells):
        yield f"Cells that were not tried, for statics gives their tower no margin to take a share of: {unweighed}."
    errors = (trial.errors for trial in findings.trials())
    if findings._study.trials > 1 and not any(size for each in errors for step in each for size in step.values()):
        yield "No place step has any noise, so all trials of a cell are the same, and the intervals mean nothing."
    if crashed := findings._first("outcome = 'error'"):
        count = sum(cell.errors for cell in findings.cells)
        yield f"{count:,} trials crashed, and count neither way. The first is trial {crashed.number}: {crashed.message}"
    if len(findings._versions) > 1:
        yield "The trials were run with different versions of the software. The report lists them."


def _pictures(findings: Findings) -> Iterator[Answer]:
    """Trials run again, just as they went."""
    cells = sorted((cell for cell in findings.cells if cell.successes), key=lambda cell: -cell._rate.share)
    chosen = _varied(cells, lambda cell: cell.order, 2 * SHOWN)
    commonest = sorted(findings._failures, key=lambda failures: -failures.trials)
    stood = [
        (cell, f"stands in {cell._rate.share:.0%}", trial.number, None)
        for cell in chosen
        if (trial := findings._first("outcome = 'stood' AND trial > ?", (cell.number - 1) * findings._study.trials))
    ]
    failed = [
        (failures.cell, f"fails at the {failures.animal}", failures.example, failures.step)
        for failures in _varied(commonest[:200], lambda failures: (failures.cell.order, failures.step), SHOWN)
    ]
    for question, trials, note in (
        ("What do the towers look like?", stood, "From the steadiest to the shakiest."),
        (
            "What do failures look like?",
            failed,
            "Caught as they happen. One that falls backwards or forwards is seen from the side.",
        ),
    ):
        towers = [
            (f"{textwrap.fill(describe(cell), 28, max_lines=4)}\n{words[:28]}\ntrial {number}", layout)
            for cell, words, number, step in trials
            if (layout := _moment(load(findings.scenario(number)), step))
        ]
        if towers:
            yield Answer(question, (), partial(plots.gallery, towers), note=note)


def _varied(ranked: Sequence[T], kind: Callable[[T], object], count: int) -> list[T]:
    """A few, from first to last; and only the first of each kind, if there are several kinds."""
    firsts = list({kind(each): each for each in reversed(ranked)}.values())
    ranked = [each for each in ranked if each in firsts] if len(firsts) > 1 else ranked
    return [ranked[n] for n in dict.fromkeys(n * (len(ranked) - 1) // (count - 1) for n in range(count)) if ranked]


def _moment(scenario: Scenario, step: int | None) -> Layout:
    """The end, or else the moment in that step when a piece has plainly begun to fall."""
    steps: list[bool] = []
    with World(scenario.material) as world:
        for events in play(replace(scenario, steps=scenario.steps[:step]), world, steps.append):
            if len(steps) == step and any(event.kind == "fall" for event in events):
                break
        return tuple(map(world.placed, world.ids))


def _picture(plot: Callable[[], Figure]) -> str:
    with matplotlib.rc_context(plots.STYLE):
        return f"data:image/png;base64,{base64.b64encode(rendered(plot(), 'png')).decode()}"
