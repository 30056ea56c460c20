"""Static and sliding friction. Bullet knows only one kind, so each tick tells it which a piece has."""

import math
from collections.abc import Mapping, Sequence

from sim.physics.body import Body
from sim.physics.engine import Engine
from sim.stack.pose import Vector

MOVING = 1.0
"""A slower piece (mm/s) has the usual friction, so it starts to slide at exactly the right angle."""

CARRIED = 0.1
"""A faster one is carried along, or rolls, while no contact of its own slips by this share of its speed."""

STATIC = 1.02
"""It then has this much more friction. In a stack that slides, every joint is otherwise exactly at its limit, and the
solver's least error parts them for good. Real static friction exceeds sliding friction by more."""


def update(engine: Engine, bodies: Sequence[Body]) -> None:
    """Call after every tick."""
    by_id = {body.id: body for body in bodies}
    for body in bodies:
        is_carried = body.speed > MOVING and not _slips(engine, body, by_id)
        if is_carried != body.is_carried:
            body.is_carried = is_carried
            engine.scale_friction(body.id, body.piece, STATIC if is_carried else 1)


def _slips(engine: Engine, body: Body, bodies: Mapping[str, Body]) -> bool:
    """A piece in the air counts as slipping, for so it will land."""
    slips = [
        math.dist(_velocity_at(body, point), _velocity_at(bodies.get(other), point))
        for other, point, _ in engine.presses(body.id)
    ]
    return max(slips, default=math.inf) > CARRIED * body.speed


def _velocity_at(body: Body | None, point: Vector) -> Vector:
    """The table is no body, and stands still."""
    if body is None:
        return 0.0, 0.0, 0.0
    x, y, z = body.transform.position
    return body.motion.at((point[0] - x, point[1] - y, point[2] - z))
