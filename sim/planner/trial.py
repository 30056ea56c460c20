"""Building a planned tower in the simulation, piece by piece."""

from collections.abc import Generator

import numpy as np

from sim.physics import moves
from sim.physics.world import World
from sim.planner.perches import SHAKY
from sim.referee.rules import judge
from sim.stack.layout import Layout, Placed, Scene
from sim.stack.material import Material
from sim.stack.pose import Pose

PATIENCE = 3.0
"""A stage that is not at rest by then (s) has failed. So has one in which a piece falls."""

DIGITS = 3
"""Plans are written to a thousandth of a millimetre or degree, and tried exactly as written."""


def aims(layout: Layout, standing: int = 0) -> list[tuple[Placed, str | None]]:
    """Each piece still to be placed and the id of the one under it, from whose centre its x and y now count."""
    found: list[tuple[Placed, str | None]] = []
    for below, placed in list(zip((None, *layout), layout, strict=False))[standing:]:
        x, y = (below.pose.x, below.pose.y) if below else (0, 0)
        pose = placed.pose._replace(x=placed.pose.x - x, y=placed.pose.y - y, z=0)
        pose = Pose(*(round(number, DIGITS) + 0.0 for number in pose))
        found.append((Placed(placed.id, placed.piece, pose), below.id if below else None))
    return found


def build(
    layout: Layout, material: Material, *, standing: int = 0, shaky: np.random.Generator | None = None, hold: float = 0
) -> Generator[object, None, Scene | None]:
    """The finished tower, or None unless every stage is legal. The first `standing` pieces are in place already."""
    with World(material) as world:
        for placed in layout[:standing]:
            world.add(placed)
        world.let_go(world.ids)
        yield from moves.settle(world, PATIENCE)
        for aimed, on in aims(layout, standing):
            pose = SHAKY.shake(aimed.pose, shaky) if shaky else aimed.pose
            moves.place(world, Placed(aimed.id, aimed.piece, pose), on=on)
            deadline = world.time + PATIENCE
            for events in moves.settle(world):
                yield events
                if world.time > deadline or any(event.kind == "fall" for event in events):
                    return None
            if not judge(world.scene()).legal:
                return None
        yield from moves.wait(world, hold)
        scene = world.scene(at_rest=(yield from moves.settle(world, PATIENCE)) if hold else True)
        ruling = judge(scene)
        return scene if ruling.legal and ruling.order == tuple(placed.id for placed in layout) else None
