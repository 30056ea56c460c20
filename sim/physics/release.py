"""Letting pieces go without a jolt."""

from collections.abc import Sequence

from sim.physics.body import Body
from sim.physics.engine import Engine
from sim.physics.settings import RELEASE
from sim.physics.solver import HANDY
from sim.stack.layout import TOUCH_GAP
from sim.stack.motion import Transform
from sim.stack.pose import Vector, multiply

FEEL = 1e-4
"""A piece is tipped each way by twice this (radians) to find its contacts, whose normals keep that tilt."""

SLENDER = 1.8
"""A slender piece has its centre this many times as high as it is thick: it tips at 16°."""


def is_delicate(bodies: Sequence[Body], precision: float) -> bool:
    """Whether they must `feel`, or the least jolt would set them sliding, rolling or swaying."""
    return precision < 1 or any(body.piece.reach > HANDY for body in bodies)


def is_slender(body: Body) -> bool:
    """Whether it stands on the table so tall that a jolt could hop it over."""
    posed = body.posed
    return posed.bottom < TOUCH_GAP and posed.depth > SLENDER * body.piece.thinnest


def feel(engine: Engine, bodies: Sequence[Body], precision: float) -> None:
    """Bullet finds one point of a contact at each look, so a new piece would rock until it had found the others."""
    for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
        for index, body in enumerate(bodies):
            turn = FEEL * precision * (-1) ** index
            tipped = multiply((x * turn, y * turn, 0, 1), body.transform.quaternion)
            engine.set_transform(body.id, Transform(body.transform.position, tipped))
        engine.find_contacts()
    for body in bodies:
        engine.set_transform(body.id, body.transform)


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
