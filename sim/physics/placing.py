"""Bringing a piece down until it touches, and letting it go without a jolt."""

import math
from collections.abc import Iterable, Sequence

from sim.physics.body import ON_END, Body, Posed
from sim.physics.engine import Engine
from sim.physics.settings import RELEASE
from sim.physics.solver import HANDY
from sim.stack.layout import TOUCH_GAP
from sim.stack.motion import Transform
from sim.stack.pose import Vector, multiply

# How far it can come straight down

GRAZE = 0.01
"""A piece that is lowered brushes past what overlaps it by less (mm), so that an exact fit slides in."""

LOOKAHEAD = 8.0
"""It looks this far ahead (mm). Further means fewer looks, each at more convex parts."""

UPRIGHT = 1e-4
"""A face whose normal rises less (a sine) is a wall, and stops nothing that comes straight down."""


def headway(engine: Engine, start: Posed, others: Iterable[Posed], furthest: float) -> float | None:
    """In mm, or None if none of the others is in its way as far as `furthest`."""
    others = [other for other in others if other.id != start.id and _may_meet(start, other)]
    sight = min(LOOKAHEAD, engine.sight(start.piece))
    lowered = 0.0
    ahead = TOUCH_GAP  # What touches already need not look far.
    while others and lowered < furthest:
        here = start.lowered(lowered)
        gaps = [gap for other in others for gap in engine.gaps(here, other, ahead)]
        # Two convex parts cannot meet before they reach the plane between them, so this never goes too far.
        free = [(gap.width + GRAZE) / gap.normal[2] for gap in gaps if gap.normal[2] > UPRIGHT]
        step = min([ahead, *free])
        if step < GRAZE / 100:
            return lowered - GRAZE
        lowered += step
        ahead = sight if step >= TOUCH_GAP else TOUCH_GAP
    return None


def _may_meet(first: Posed, second: Posed) -> bool:
    apart = math.dist(first.transform.position[:2], second.transform.position[:2])
    return apart < first.piece.reach + second.piece.reach


# Letting go

PROBE = 1e-4
"""A piece is tipped each way by twice this (radians) to find its contacts, whose normals keep that tilt."""

GENTLY = 0.1
"""Or by this share of that, before a push. Friction holds a contact where it was found, so more would be a jolt."""

SLENDER = 1.8
"""A slender piece has its centre this many times as high as it is thick: it tips at 16°."""


def is_delicate(bodies: Sequence[Body], precision: float) -> bool:
    """Whether they must `probe_contacts`, or the least jolt would set them sliding, rolling or swaying."""
    return precision < 1 or any(body.piece.reach > HANDY for body in bodies)


def is_slender(body: Body) -> bool:
    """Whether it stands on the table so tall that a jolt could hop it over."""
    posed = body.posed
    return posed.bottom < TOUCH_GAP and posed.depth > SLENDER * body.piece.thinnest


def probe_contacts(engine: Engine, bodies: Sequence[Body], precision: float) -> None:
    """Bullet finds one point of a contact at each look, so a new piece would rock until it had found the others."""
    for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
        for index, body in enumerate(bodies):
            turn = PROBE * precision * (-1) ** index
            tipped = multiply((x * turn, y * turn, 0, 1), body.transform.quaternion)
            engine.set_transform(body.id, Transform(body.transform.position, tipped))
        engine.find_contacts()
    for body in bodies:
        engine.set_transform(body.id, body.transform)


def find_corners(engine: Engine, bodies: Sequence[Body], precision: float) -> None:
    """Renew the contacts of convex pieces that lie level, before a push.

    Between parallel faces, Bullet's first point is in the middle. It keeps that one and gives it most of the weight, so
    the least twist would spin the piece on it. Tipped one at a time, they meet only at corners.
    """
    level = [body for body in bodies if max(map(abs, body.transform.down)) > ON_END and len(body.piece.parts()) == 1]
    for body in level:
        engine.forget_contacts(body.id)
        probe_contacts(engine, [body], min(precision, GENTLY))
        engine.set_motion(body.id, body.motion)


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
