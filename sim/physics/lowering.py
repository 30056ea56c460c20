"""How far a piece can come straight down before it touches another."""

import math
from collections.abc import Iterable

from sim.physics.body import Posed
from sim.physics.engine import Engine
from sim.stack.layout import TOUCH_GAP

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
