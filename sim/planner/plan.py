"""From ideas on paper to one tower that has stood in the simulation."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.physics.moves import finish
from sim.planner.search import Order, search
from sim.planner.trial import build, stands_shakily
from sim.stack.layout import Layout, Scene
from sim.stack.material import Material

BEAMS = (6, 60)
"""The budget: how many towers are kept at each level, at the first try and if that finds nothing."""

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
) -> Built | None:
    """A tower in one of the orders that goes on from what is `standing`, and is none of those `known`; or None."""
    for beam in TALL_BEAMS if tallest else BEAMS:
        luck = None if tallest else rng
        towers = finish(search(orders, material, beam, standing=standing, tallest=tallest, luck=luck))
        layouts = [tower.layout for tower in towers if tower.layout not in known]
        # The tallest need not forgive a shaky hand.
        finalists = map(_Finalist, layouts) if tallest else _steadiest_first(layouts, material, len(standing), rng)
        for layout, run in finalists:
            hold = 0 if run == SHAKY_BUILDS else HOLD
            if scene := build(layout, material, standing=len(standing), hold=hold):
                return Built(layout, scene)
    return None


def _steadiest_first(
    layouts: Iterable[Layout], material: Material, standing: int, rng: np.random.Generator
) -> Iterator[_Finalist]:
    """Roughly, for each is tried only when it is asked for."""
    waiting: list[_Finalist] = []
    for layout in layouts:
        run = 0
        while run < SHAKY_BUILDS and stands_shakily(layout, material, standing, rng):
            run += 1
        waiting.append(_Finalist(layout, run))
        waiting.sort(key=lambda finalist: finalist.run, reverse=True)
        if run == SHAKY_BUILDS or len(waiting) >= FINALISTS:
            yield waiting.pop(0)
    yield from waiting
