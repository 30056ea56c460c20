"""Asking the planner for a tower, and writing its answer as a scenario."""

from collections.abc import Container, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from sim.pieces.piece import Piece
from sim.planner.search import plan
from sim.planner.trial import aims
from sim.referee.roll import Roll
from sim.referee.rules import ALL_RULES, Rule
from sim.scenario import write
from sim.stack.layout import Layout, Scene, loose, with_ids
from sim.stack.material import Material

MOST_IN_ORDER = 12
MOST_UNORDERED = 6
"""Pieces in one plan, with an order given and without."""


class Planned(NamedTuple):
    layout: Layout
    """On paper."""
    scene: Scene
    """As it stood in the simulation."""
    scenario: dict[str, Any]
    """With a place step for each piece that does not stand yet."""


def find_plan(
    orders: Sequence[Sequence[Piece]],
    material: Material,
    rng: np.random.Generator,
    standing: Layout = (),
    roll: Roll | None = None,
    *,
    tallest: bool = False,
    known: Container[Layout] = (),
    rules: Set[Rule] = ALL_RULES,
) -> Planned | None:
    if not orders:
        return None
    named = [with_ids(order, standing) for order in orders]
    found = plan(named, material, rng, standing=standing, tallest=tallest, known=known, rules=rules)
    if found is None:
        return None
    layout, scene = found
    name = ", ".join(placed.id for placed in loose(layout))
    scenario = write.scenario(name, layout, material, len(standing), rules)
    if roll:
        scenario["roll"] = write.roll_table(roll)
        if "pieces" not in scenario:
            del scenario["roll"]["animals"]  # Our four go without saying.
    scenario["step"] = [write.posed("place", aimed, on=on) for aimed, on in aims(layout, len(standing))]
    return Planned(layout, scene, scenario)
