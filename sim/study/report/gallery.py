"""A few trials in pictures. They are run again, just as they went."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from sim.draw.figures import draw_layout, draw_table, frame
from sim.draw.painter import ANGLED, FRONT, SIDE, project
from sim.physics.world import World
from sim.pieces.piece import Floats, all_flat
from sim.scenario.runner import play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout
from sim.study.analysis.answer import grouped
from sim.study.analysis.failures import ways_to_fail
from sim.study.report.plots import WIDTH, panels
from sim.study.results import Cell, Results, trial_numbers
from sim.study.trial import STOOD

MOST_STANDING = 8
MOST_FAILING = 4
"""Two rows of pictures, and one."""

CAPTION_WIDTH = 28
"""In characters."""

CAPTION_LINES = 4
"""For the cell's description, and again for the remark."""


class Example(NamedTuple):
    caption: str
    layout: Layout


def standing_examples(results: Results) -> list[Example]:
    """From the steadiest cell to the shakiest. Of several orders, each has only its steadiest."""
    cells = [cell for cell in results.cells if cell.stood]
    cells.sort(key=lambda cell: cell.rate.share, reverse=True)
    by_order = grouped(cells, lambda cell: cell.order)
    if len(by_order) > 1:
        cells = [group[0] for group in by_order.values()]
    examples = []
    for cell in _spread(cells, MOST_STANDING):
        trial = next(results.trials(STOOD, first=trial_numbers(results.study, cell).start))
        examples.append(_example(results, cell, trial.number, f"stands in {cell.rate.share:.0%}"))
    return [example for example in examples if example.layout]


def failing_examples(results: Results) -> list[Example]:
    """The commonest ways to fail, as the table of them has it."""
    ways = ways_to_fail(results)
    all_failures = sum(way.trials for way in ways)
    examples = []
    for way in ways[:MOST_FAILING]:
        what = f"{way.joint} gives way" if way.joint else way.moment
        words = f"{way.trials / all_failures:.0%} of failures: {what}"
        cell = results.cell(way.example.cell)
        examples.append(_example(results, cell, way.example.first_trial, words, way.example.step))
    return [example for example in examples if example.layout]


def _spread(cells: Sequence[Cell], most: int) -> Sequence[Cell]:
    """Evenly, from the first to the last."""
    if len(cells) <= most:
        return cells
    last = len(cells) - 1
    return [cells[number * last // (most - 1)] for number in range(most)]


def _example(results: Results, cell: Cell, trial: int, words: str, failed_step: int | None = None) -> Example:
    description = textwrap.fill(cell.description, CAPTION_WIDTH, max_lines=CAPTION_LINES)
    remark = textwrap.fill(words, CAPTION_WIDTH, max_lines=CAPTION_LINES)
    caption = f"{description}\n{remark}\ntrial {trial}"
    scenario = load(results.trial_scenario(trial))
    return Example(caption, _layout(scenario, failed_step))


def _layout(scenario: Scenario, failed_step: int | None) -> Layout:
    """At the end; or else at the first fall in the step that failed, or the end of that step."""
    stages: list[bool] = []  # The start is one, so there are N of them during step N.
    shortened = replace(scenario, steps=scenario.steps[:failed_step])
    with World(scenario.material) as world:
        for events in play(shortened, world, stages.append):
            if len(stages) == failed_step and any(event.kind == "fall" for event in events):
                break
        return tuple(world.placed(id) for id in world.ids)


# Their towers side by side, all at one scale

COLUMNS = 4

CAPTION_ROOM = 0.95
"""Below each tower (inches)."""

DEEP = 2.2
"""A tower that is this many times as deep as its thickest piece is falling backwards or forwards."""

ROOM_ABOVE = 1.08
ELBOW_ROOM = 1.1
"""A picture is this many times as high as the highest tower, and as wide as the widest."""

NARROWEST = 0.65
"""A picture's width, as a share of its height."""

TABLE_SHOWN = 1 / 25
"""Likewise, the edge of the table."""


def gallery(examples: Sequence[Example]) -> Figure:
    layouts = [example.layout for example in examples]
    highest = max(_seen(layout)[:, 1].max() - _floor(layout) for layout in layouts)
    widest = max(np.ptp(_seen(layout)[:, 0]) for layout in layouts)
    height = ROOM_ABOVE * highest
    width = max(NARROWEST * height, ELBOW_ROOM * widest)
    figure, all_axes = panels(len(examples), COLUMNS, CAPTION_ROOM + WIDTH / COLUMNS * height / width)
    for axes, (caption, layout) in zip(all_axes, examples, strict=True):
        view = _view(layout)
        across, _ = _seen(layout).T
        middle = (across.min() + across.max()) / 2
        floor = _floor(layout)
        frame(axes, (middle, floor + (1 - TABLE_SHOWN) * height / 2), (width / 2, (1 + TABLE_SHOWN) * height / 2))
        draw_table(axes, view)
        axes.set_xlabel(caption, fontsize=7.5)
        draw_layout(axes, layout, view)
    return figure


def _corners(layout: Layout) -> Floats:
    """[corner, 3]"""
    return np.vstack([placed.corners for placed in layout])


def _view(layout: Layout) -> int:
    if not all_flat(placed.piece for placed in layout):
        return ANGLED
    depth = np.ptp(_corners(layout)[:, SIDE])
    thickest = max(np.ptp(placed.piece.corners[:, SIDE]) for placed in layout)
    return SIDE if depth > DEEP * thickest else FRONT


def _seen(layout: Layout) -> Floats:
    """[corner, (across, up)] in its picture (mm)."""
    return project(_corners(layout), _view(layout))


def _floor(layout: Layout) -> float:
    """How far up its picture the table is, under its nearest corner (mm)."""
    _, up = project(_corners(layout) * (1, 1, 0), _view(layout)).T
    return float(up.min())
