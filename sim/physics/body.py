"""What the world knows of one piece."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Piece
from sim.pieces.solid import Box, Cylinder, Sphere
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_THICKNESS, TABLE_WIDTH, Placed
from sim.stack.motion import Motion, Transform
from sim.stack.pose import Pose, Vector

ON_END = 0.9999
"""A cylinder whose axis is within 0.8° of upright (a cosine) stands on its end."""


class Posed(NamedTuple):
    """A piece at one moment."""

    id: str
    piece: Piece
    transform: Transform

    @classmethod
    def of(cls, placed: Placed) -> "Posed":
        return cls(placed.id, placed.piece, Transform.of(placed.pose))

    @property
    def z(self) -> float:
        return self.transform.position[2]

    @property
    def depth(self) -> float:
        """From its centre down to its lowest point (mm)."""
        return self.piece.furthest(np.array(self.transform.down))

    @property
    def bottom(self) -> float:
        return self.z - self.depth

    def lowered(self, by: float) -> "Posed":
        x, y, z = self.transform.position
        return Posed(self.id, self.piece, Transform((x, y, z - by), self.transform.quaternion))

    def is_near(self, other: "Posed", within: float) -> bool:
        """A quick test that rules out most others: whether the two can be that near each other (mm)."""
        apart = math.dist(self.transform.position, other.transform.position)
        return apart < self.piece.reach + other.piece.reach + within


TABLE_TOP = Posed(
    TABLE, Box(TABLE, (TABLE_WIDTH, TABLE_DEPTH, TABLE_THICKNESS)), Transform.of(Pose(z=-TABLE_THICKNESS / 2))
)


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
    is_carried: bool = False
    """Whether it moves, but does not slip on what it touches."""
    rubbing: float = 0.0
    """The friction where it slides, all added up (g mm/s²)."""
    steering: tuple[Vector, Vector] | None = None
    """The force and the torque that keep that friction straight against the slip."""
    push: tuple[Vector, Vector] | None = None
    """A steady force from outside (grams), and the point that it acts on, in the piece's own axes."""
    may_sleep: bool = False

    @property
    def pose(self) -> Pose:
        return _pose(self.transform)

    @property
    def posed(self) -> Posed:
        return Posed(self.id, self.piece, self.transform)

    @property
    def placed(self) -> Placed:
        return Placed(self.id, self.piece, self.pose, self.fixed)

    @property
    def load(self) -> float:
        """The most that it can press on others with, by itself (grams)."""
        return self.mass + (math.hypot(*self.push[0]) if self.push else 0)

    @property
    def urge(self) -> float:
        """The most that any point of it would accelerate if it were free, as a multiple of gravity."""
        if self.push is None:
            return 1.0
        grams, point = self.push
        least_moment = self.piece.inertia_for(self.mass).moments.min()
        return float(1 + math.hypot(*grams) / self.mass * (1 + math.hypot(*point) * self.piece.reach / least_moment))

    @property
    def speed(self) -> float:
        """Of its fastest point, at most (mm/s)."""
        return self.motion.fastest(self.piece.reach)

    @property
    def can_roll(self) -> bool:
        """Whether it is a ball, or a cylinder that is not on its end."""
        if isinstance(self.piece, Cylinder):
            return abs(self.transform.down[2]) < ON_END
        return isinstance(self.piece, Sphere)


@lru_cache(maxsize=256)  # Players, referee and window all ask in the same tick.
def _pose(transform: Transform) -> Pose:
    return Pose.of(transform.position, transform.quaternion)
