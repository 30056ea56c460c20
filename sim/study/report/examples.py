"""A few trials to show in pictures. They are run again, just as they went."""

import textwrap
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from sim.physics.world import World
from sim.scenario.runner import play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout
from sim.study.analysis.failures import ways_to_fail
from sim.study.results import Cell, Results

MOST_STANDING = 8
MOST_FAILING = 4
"""Two rows of pictures, and one."""

CAPTION_WIDTH = 28
"""In characters."""

CAPTION_LINES = 4
"""For the cell's description, and again for the remark."""

T = TypeVar("T")


class Example(NamedTuple):
    caption: str
    layout: Layout


def standing_examples(results: Results) -> list[Example]:
    """From the steadiest cell to the shakiest."""
    cells = [cell for cell in results.cells if cell.stood]
    cells.sort(key=lambda cell: cell.rate.share, reverse=True)
    examples = []
    different = _one_of_each(cells, lambda cell: cell.order)
    for cell in _spread(different, MOST_STANDING):
        if trial := results.first_success(cell):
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
        examples.append(_example(results, way.example.cell, way.example.example, words, way.example.step))
    return [example for example in examples if example.layout]


def _one_of_each(items: Sequence[T], kind: Callable[[T], Hashable]) -> Sequence[T]:
    """The first of each kind; or all, if they are of one kind."""
    firsts: dict[Hashable, T] = {}
    for item in items:
        firsts.setdefault(kind(item), item)
    return list(firsts.values()) if len(firsts) > 1 else items


def _spread(items: Sequence[T], most: int) -> Sequence[T]:
    """Evenly, from the first to the last."""
    if len(items) <= most:
        return items
    last = len(items) - 1
    return [items[number * last // (most - 1)] for number in range(most)]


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
