"""From ideas on paper to one tower that has stood in the simulation."""

from collections.abc import Container, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from sim.physics.moves import finish
from sim.planner.search import is_for_the_plane, search
from sim.planner.trial import Pile, build, stands_shakily
from sim.referee.rules import ALL_RULES, Rule
from sim.stack.layout import Layout, Order, Scene
from sim.stack.material import Material

BEAMS = (6, 60)
"""The budget: how many towers are kept at each level, at the first try and if that finds nothing."""

SOLID_BEAMS = (5, 16, 40)
"""Likewise in 3D, where each tower takes many times as long."""

TALL_BEAMS = (12, 60)
"""Likewise, when aiming for the tallest: more of those fall in the simulation."""

FINALISTS = 3
"""So many towers at a time are tried with a shaky hand."""

SHAKY_BUILDS = 4
"""The first finalist that stands so often in a row is chosen; otherwise the one with the longest run."""

HOLD = 1.5
"""One that has not proved itself so is left this long (s), to show up whether it creeps."""


class Built(NamedTuple):
    layout: Layout
    """As planned."""
    scene: Scene
    """As it stood."""


class _Finalist(NamedTuple):
    layout: Layout
    run: int = 0
    """How many shaky builds stood before the first that fell."""


def plan(
    orders: Sequence[Order],
    material: Material,
    rng: np.random.Generator,
    *,
    standing: Layout = (),
    tallest: bool = False,
    known: Container[Layout] = (),
    rules: Set[Rule] = ALL_RULES,
) -> Built | None:
    """A tower in one of the orders that goes on from what is `standing`, and is none of those `known`; or None."""
    pile = Pile(standing, material, rules=rules)
    flat_beams = TALL_BEAMS if tallest else BEAMS
    for beam in flat_beams if is_for_the_plane(orders, standing, rules) else SOLID_BEAMS:
        luck = None if tallest else rng
        towers = finish(search(orders, material, beam, standing=standing, tallest=tallest, luck=luck, rules=rules))
        layouts = [tower.layout for tower in towers if tower.layout not in known]
        # The tallest need not forgive a shaky hand.
        finalists = map(_Finalist, layouts) if tallest else _steadiest_first(layouts, pile, rng)
        for layout, run in finalists:
            hold = 0 if run == SHAKY_BUILDS else HOLD
            if scene := build(pile, layout, hold=hold):
                return Built(layout, scene)
    return None


def _steadiest_first(layouts: Iterable[Layout], pile: Pile, rng: np.random.Generator) -> Iterator[_Finalist]:
    """Roughly, for each is tried only when it is asked for."""
    waiting: list[_Finalist] = []
    for layout in layouts:
        run = 0
        while run < SHAKY_BUILDS and stands_shakily(pile, layout, rng):
            run += 1
        waiting.append(_Finalist(layout, run))
        waiting.sort(key=lambda finalist: finalist.run, reverse=True)
        if run == SHAKY_BUILDS or len(waiting) >= FINALISTS:
            yield waiting.pop(0)
    yield from waiting
