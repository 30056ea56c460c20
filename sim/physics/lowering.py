"""How far a piece can come straight down before it touches another."""

import math
from collections.abc import Iterable

from sim.physics.body import Body
from sim.physics.engine import Engine
from sim.pieces.piece import Piece
from sim.stack.layout import TABLE, TOUCH_GAP
from sim.stack.motion import Transform

GRAZE = 0.01
"""A piece that is lowered brushes past what overlaps it by less (mm), so that an exact fit slides in."""

LOOKAHEAD = 8.0
"""It looks this far ahead (mm). Further means fewer looks, each at more convex parts."""

UPRIGHT = 1e-4
"""A face whose normal rises less (a sine) is a wall, and stops nothing that comes straight down."""


def headway(
    engine: Engine, piece: Piece, start: Transform, bodies: Iterable[Body], furthest: float, *, table: bool = False
) -> float | None:
    """In mm, or None if none of these bodies is in its way as far as `furthest`. The table may count as one."""
    x, y, z = start.position
    others = [TABLE] if table else []
    for body in bodies:
        apart = math.dist((x, y), body.transform.position[:2])
        if apart < piece.reach + body.piece.reach:
            others.append(body.id)
    sight = min(LOOKAHEAD, engine.sight(piece))
    lowered = 0.0
    ahead = TOUCH_GAP  # What touches already need not look far.
    while others and lowered < furthest:
        here = Transform((x, y, z - lowered), start.quaternion)
        gaps = engine.gaps_if_at(piece, here, others, ahead)
        # Two convex parts cannot meet before they reach the plane between them, so this never goes too far.
        free = [(gap.width + GRAZE) / gap.normal[2] for gap in gaps if gap.normal[2] > UPRIGHT]
        step = min([ahead, *free])
        if step < GRAZE / 100:
            return lowered - GRAZE
        lowered += step
        ahead = sight if step >= TOUCH_GAP else TOUCH_GAP
    return None
