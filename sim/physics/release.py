"""Letting pieces go without a jolt."""

from collections.abc import Sequence

from sim.physics.body import Body
from sim.physics.engine import Engine
from sim.physics.settings import RELEASE
from sim.stack.pose import Vector


def ease(engine: Engine, bodies: Sequence[Body], gravity: Vector, time: float, *, everything: bool) -> None:
    """For one step, bear the part of their weight that fingers have not yet given up."""
    x, y, z = gravity
    given_up = [min(1, (time - body.released) / RELEASE) for body in bodies]
    if everything and len(set(given_up)) == 1:
        # When all are let go together, it is quicker to weaken gravity itself.
        share = given_up[0]
        engine.set_gravity((share * x, share * y, share * z))
        return
    for body, share in zip(bodies, given_up, strict=True):
        borne = (share - 1) * body.mass
        engine.push(body.id, (borne * x, borne * y, borne * z))
