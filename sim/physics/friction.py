"""Two things about Coulomb's law that Bullet leaves out. Both are looked at once in a tick.

Static friction is a little stronger than sliding friction. And sliding friction acts straight against the slip:
Bullet's has the right strength, but for a long piece that slides across the table's axes it is askew by up to 30°.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sim.physics.body import Body
from sim.physics.engine import Engine, Press
from sim.stack.layout import TABLE
from sim.stack.pose import Vector

MOVING = 1.0
"""A slower piece (mm/s) has the usual friction, so it starts to slide at exactly the right angle."""

CARRIED = 0.1
"""A faster one is carried along, or rolls, while no contact of its own slips by this share of its speed."""

STATIC = 1.02
"""It then has this much more friction. In a stack that slides, every joint is otherwise exactly at its limit, and the
solver's least error parts them for good. Real static friction exceeds sliding friction by more."""

SLOWEST_SKID = 20.0
SKIDS = 0.3
"""Friction is turned only where the slip is faster (mm/s), and over this share of the piece's speed. Less is jitter."""

STEADY = 0.2
"""A slide is steady while its friction changes by less than this share from tick to tick. Only then does one tick tell
what the next will need."""


def update(engine: Engine, bodies: Sequence[Body]) -> None:
    """Call after every tick."""
    by_id = {body.id: body for body in bodies}
    for body in bodies:
        presses = engine.presses(body.id) if body.speed > MOVING else []
        slips = [(press, _slip(body, press, by_id)) for press in presses]
        sliding = [(press, slip) for press, slip in slips if math.hypot(*slip) > CARRIED * body.speed]
        if any(press.other == TABLE for press, _ in sliding):
            engine.ready_to_slide(body.posed, body.motion)
        is_carried = bool(presses) and not sliding
        if is_carried != body.is_carried:
            body.is_carried = is_carried
            engine.scale_friction(body.id, body.piece, STATIC if is_carried else 1)
        skids = [(press, slip) for press, slip in sliding if math.hypot(*slip) > max(SLOWEST_SKID, SKIDS * body.speed)]
        rubbing = sum(math.hypot(*press.rub) for press, _ in skids)
        is_steady = abs(rubbing - body.rubbing) < STEADY * rubbing
        body.rubbing = rubbing
        body.steering = _steering(body, skids) if is_steady else None


def steer(engine: Engine, bodies: Sequence[Body]) -> None:
    """Call before every step."""
    for body in bodies:
        if body.steering:
            force, torque = body.steering
            engine.push(body.id, force)
            engine.twist(body.id, torque)


def _steering(body: Body, sliding: Sequence[tuple[Press, Vector]]) -> tuple[Vector, Vector]:
    """The force and the torque that turn its friction straight against the slip, and leave its strength as it is."""
    points, normals, rubs, slips = np.array([(*press[1:], slip) for press, slip in sliding]).transpose(1, 0, 2)
    slips -= normals * np.vecdot(slips, normals)[:, None]
    rubs *= -np.sign(np.vecdot(rubs, slips))[:, None]
    shares = np.linalg.norm(rubs, axis=1) / np.maximum(np.linalg.norm(slips, axis=1), MOVING)
    missing = -slips * shares[:, None] - rubs
    torque = np.cross(points - body.transform.position, missing).sum(axis=0)
    return tuple(missing.sum(axis=0).tolist()), tuple(torque.tolist())


def _slip(body: Body, press: Press, bodies: Mapping[str, Body]) -> Vector:
    x, y, z = body.motion.at(press.point, body.transform.position)
    other = bodies.get(press.other)
    if other is None:  # The table is no body, and stands still.
        return x, y, z
    other_x, other_y, other_z = other.motion.at(press.point, other.transform.position)
    return x - other_x, y - other_y, z - other_z
