"""From ideas on paper to one tower that has stood in the simulation."""

from collections.abc import Generator, Sequence

import numpy as np

from sim.planner.search import Order, search
from sim.planner.trial import build
from sim.stack.layout import Layout, Scene
from sim.stack.material import Material

BEAMS = (12, 60)
"""The budget: how many towers are kept at each level, at the first try and if that finds nothing."""

FINALISTS = 3
"""At most this many towers that stand are also tried with a shaky hand."""

SHAKY_BUILDS = 8
"""The first finalist that stands this often with at most one fall is chosen; otherwise the best."""

HOLD = 1.5
"""The chosen tower is left this long (s), to show up one that creeps."""


def plan(
    orders: Sequence[Order],
    material: Material,
    rng: np.random.Generator,
    *,
    standing: Layout = (),
    tallest: bool = False,
) -> Generator[object, None, tuple[Layout, Scene] | None]:
    """The tower as planned and as it stood, or None."""
    for beam in BEAMS:
        finalists: list[tuple[int, Layout, Scene]] = []
        for tower in (yield from search(orders, material.friction, beam, standing=standing, tallest=tallest)):
            if not (scene := (yield from build(tower.layout, material, standing=len(standing), hold=HOLD))):
                continue
            stood = falls = 0
            while not tallest and stood + falls < SHAKY_BUILDS and falls < 2:
                if (yield from build(tower.layout, material, standing=len(standing), shaky=rng)):
                    stood += 1
                else:
                    falls += 1
            if falls < 2:
                return tower.layout, scene
            finalists.append((stood, tower.layout, scene))
            if len(finalists) == FINALISTS:
                break
        if finalists:
            return max(finalists, key=lambda finalist: finalist[0])[1:]
    return None
