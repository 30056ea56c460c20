"""From ideas on paper to one tower that has stood in the simulation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from sim.physics.moves import finish
from sim.planner.search import Order, search
from sim.planner.tower import Tower
from sim.planner.trial import build
from sim.stack.layout import Layout, Scene
from sim.stack.material import Material

BEAMS = (12, 60)
"""The budget: how many towers are kept at each level, at the first try and if that finds nothing."""

FINALISTS = 3
"""At most this many towers that stand are also tried with a shaky hand."""

SHAKY_BUILDS = 8
FALLS_ALLOWED = 1
"""The first finalist that falls no more often in so many builds is chosen; otherwise the one that stood most often."""

HOLD = 1.5
"""A finalist is left this long (s), to show up one that creeps."""


class Built(NamedTuple):
    layout: Layout
    """As planned."""
    scene: Scene
    """As it stood."""


class _Tally(NamedTuple):
    finalist: Built
    stood: int
    fell: int


def plan(
    orders: Sequence[Order],
    material: Material,
    rng: np.random.Generator,
    *,
    standing: Layout = (),
    tallest: bool = False,
) -> Built | None:
    """A tower in one of the orders that goes on from what is `standing`, or None."""
    for beam in BEAMS:
        towers = finish(search(orders, material, beam, standing=standing, tallest=tallest))
        tallies = []
        sound = _those_that_stand(towers, material, len(standing))
        for finalist in islice(sound, FINALISTS):
            if tallest:
                return finalist  # It need not forgive a shaky hand.
            tally = _try_shakily(finalist, material, len(standing), rng)
            if tally.fell <= FALLS_ALLOWED:
                return finalist
            tallies.append(tally)
        if tallies:
            return max(tallies, key=lambda tally: tally.stood).finalist
    return None


def _those_that_stand(towers: Iterable[Tower], material: Material, standing: int) -> Iterator[Built]:
    """With a steady hand. Each is built only when it is asked for."""
    for tower in towers:
        scene = build(tower.layout, material, standing=standing, hold=HOLD)
        if scene:
            yield Built(tower.layout, scene)


def _try_shakily(finalist: Built, material: Material, standing: int, rng: np.random.Generator) -> _Tally:
    stood = 0
    fell = 0
    while stood + fell < SHAKY_BUILDS and fell <= FALLS_ALLOWED:
        if build(finalist.layout, material, standing=standing, shaky=rng):
            stood += 1
        else:
            fell += 1
    return _Tally(finalist, stood, fell)
