"""What the world knows of one piece."""

import math
from dataclasses import dataclass
from functools import lru_cache

from sim.pieces.piece import Piece
from sim.stack.layout import TOUCH_GAP, Placed
from sim.stack.motion import Motion, Transform
from sim.stack.pose import Pose, Vector


@dataclass(eq=False)
class Body:
    """Its transform and motion are those at the end of the last tick."""

    id: str
    piece: Piece
    mass: float
    transform: Transform
    fixed: bool = False
    motion: Motion = Motion()  # noqa: RUF009 (it is immutable)
    released: float = -math.inf
    """When it was let go (s)."""
    gently: bool = False
    """Whether fingers then gave up its weight little by little."""
    stacked: bool = False
    """Whether it was let go on another."""
    falls_below: float | None = None
    """The z under which it has fallen from that other. None if there is none, or once it has fallen."""
    may_doze: bool = False

    @property
    def pose(self) -> Pose:
        return _pose(self.transform)

    @property
    def placed(self) -> Placed:
        return Placed(self.id, self.piece, self.pose, self.fixed)

    @property
    def speed(self) -> float:
        """Of its fastest point, at most (mm/s)."""
        return self.motion.fastest(self.piece.reach)

    def is_near(self, point: Vector, within: float) -> bool:
        """A quick test that rules out most others: whether any of it can be that near to the point (mm)."""
        return math.dist(self.transform.position, point) < self.piece.reach + within

    def is_below(self, z: float) -> bool:
        """Whether its centre is under this height, or any of it is down at the table."""
        centre = self.transform.position[2]
        return centre < z or (centre < self.piece.reach and self.placed.bottom < TOUCH_GAP)


@lru_cache(maxsize=256)  # Players, referee and window all ask in the same tick.
def _pose(transform: Transform) -> Pose:
    return Pose.of(transform.position, transform.quaternion)
