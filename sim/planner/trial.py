"""Building a planned tower in the simulation, piece by piece."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.numbers import tidy
from sim.physics import moves
from sim.physics.world import World
from sim.planner.forgiveness import SHAKY
from sim.referee.rules import judge
from sim.stack.layout import Layout, Placed, Scene
from sim.stack.material import Material
from sim.stack.pose import Pose

PATIENCE = 3.0
"""A stage that is not at rest by then (s) has failed."""

CALM = 6.0
CALM_TICKS = 3
"""A hasty build goes on once nothing has been faster (mm/s) for so many ticks: the time that letting go takes."""


class Aim(NamedTuple):
    placed: Placed
    """Its x and y count from the centre of the piece under it, and it has no z."""
    on: str | None
    """The id of that piece, or None on the table."""


def aims(layout: Layout, standing: int = 0) -> list[Aim]:
    """For all but the first `standing` pieces. They are rounded, so that a plan is tried exactly as it is written."""
    found = []
    for level in range(standing, len(layout)):
        placed = layout[level]
        below = layout[level - 1] if level else None
        origin = below.pose if below else Pose()
        pose = placed.pose._replace(x=placed.pose.x - origin.x, y=placed.pose.y - origin.y, z=0)
        rounded = Pose._make(tidy(number) for number in pose)
        found.append(Aim(replace(placed, pose=rounded), on=below.id if below else None))
    return found


def build(layout: Layout, material: Material, *, standing: int = 0, hold: float = 0) -> Scene | None:
    """The finished tower after `hold` seconds, or None unless every stage is legal.

    The first `standing` pieces are in place already.
    """
    with World(material) as world:
        _set_out(world, layout[:standing])
        moves.finish(moves.settle(world, PATIENCE))
        for aimed, on in aims(layout, standing):
            moves.place(world, aimed, on=on)
            if not _settles_without_a_fall(world) or not judge(world.scene()).legal:
                return None
        scene = _left_alone(world, hold) if hold else world.scene()
    ruling = judge(scene)
    planned_order = tuple(placed.id for placed in layout)
    return scene if ruling.legal and ruling.order == planned_order else None


def stands_shakily(layout: Layout, material: Material, standing: int, rng: np.random.Generator) -> bool:
    """One hasty build with a shaky hand. It takes half the time of a full one, and shows nine in ten of its falls."""
    standing = max(1, standing)  # A base that is put down askew only rocks into its stance.
    with World(material) as world:
        _set_out(world, layout[:standing])
        for aimed, on in aims(layout, standing):
            moves.place(world, replace(aimed, pose=SHAKY.shake(aimed.pose, rng)), on=on)
            if not _calms_without_a_fall(world):
                return False
        return judge(world.scene()).legal


def _set_out(world: World, layout: Layout) -> None:
    for placed in layout:
        world.add(placed)
    world.let_go(world.ids)


def _calms_without_a_fall(world: World) -> bool:
    calm_ticks = 0
    for events in moves.wait(world, PATIENCE):
        if any(event.kind == "fall" for event in events):
            return False
        calm_ticks = calm_ticks + 1 if world.fastest < CALM else 0
        if calm_ticks == CALM_TICKS:
            return True
    return False


def _settles_without_a_fall(world: World) -> bool:
    deadline = world.time + PATIENCE
    for events in moves.settle(world):
        if world.time > deadline or any(event.kind == "fall" for event in events):
            return False
    return True


def _left_alone(world: World, seconds: float) -> Scene:
    for _ in moves.wait(world, seconds):
        pass
    at_rest = moves.finish(moves.settle(world, PATIENCE))
    return world.scene(at_rest=at_rest)
