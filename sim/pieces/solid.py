"""Pieces in full 3D, and the three exact shapes among them. With all its angles 0, a solid stands as modelled."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from sim.pieces.piece import Floats, Inertia, Piece, Surface, require_size

CLEARLY_THINNER = 2 / 3
"""A solid has flat sides if its thinnest direction is at most this share of the next thinnest."""

SIDES = 96
"""A cylinder is drawn with this many. Its rim then strays by 0.05% of the radius."""


@dataclass(frozen=True)
class Solid(Piece):
    def parts(self, inset: float = 0) -> list[Floats]:
        """Of one that is convex."""
        return [shrunk(self.corners, inset)]


def shrunk(corners: Floats, inset: float) -> Floats:
    """Those of a convex part, squeezed by `inset` from both ends of each axis. For a box, that is exact."""
    low = corners.min(axis=0)
    high = corners.max(axis=0)
    shares = np.minimum(2 * inset / (high - low), 0.5)
    return np.asarray(corners - shares * (corners - (low + high) / 2))


@dataclass(frozen=True)
class Box(Solid):
    sides: tuple[float, float, float]
    """Along x, y and z."""

    def __post_init__(self) -> None:
        x, y, z = self.sides
        require_size(wide=x, high=z, thick=y)

    @property
    def volume(self) -> float:
        return math.prod(self.sides)

    @cached_property
    def inertia(self) -> Inertia:
        squares = np.square(self.sides)
        return Inertia(np.eye(3), (squares.sum() - squares) / 12)

    @cached_property
    def corners(self) -> Floats:
        signs = np.array(list(product((-1, 1), repeat=3)))
        return np.asarray(signs * self.sides / 2)

    @property
    def thinnest(self) -> float:
        return min(self.sides)

    @property
    def footing(self) -> float:
        return sorted(self.sides)[1]

    @property
    def flat_side(self) -> Floats | None:
        thinnest, middle, _ = sorted(self.sides)
        return np.eye(3)[self.sides.index(thinnest)] if thinnest <= CLEARLY_THINNER * middle else None

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.box(self.sides))


@dataclass(frozen=True)
class Cylinder(Solid):
    """Its axis is z. Its corners and parts only come close to it."""

    diameter: float
    height: float

    def __post_init__(self) -> None:
        require_size(wide=self.diameter, high=self.height, thick=self.diameter)

    @property
    def radius(self) -> float:
        return self.diameter / 2

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * self.height

    @cached_property
    def inertia(self) -> Inertia:
        across = (3 * self.radius**2 + self.height**2) / 12
        return Inertia(np.eye(3), np.array([across, across, self.radius**2 / 2]))

    @cached_property
    def corners(self) -> Floats:
        turns = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)
        rim = self.radius * np.column_stack([np.cos(turns), np.sin(turns)])
        return np.vstack([np.insert(rim, 2, z, axis=1) for z in (-self.height / 2, self.height / 2)])

    @property
    def thinnest(self) -> float:
        return min(self.diameter, self.height)

    @property
    def footing(self) -> float:
        return self.diameter

    @property
    def flat_side(self) -> Floats | None:
        return np.array([0.0, 0.0, 1.0]) if self.height <= CLEARLY_THINNER * self.diameter else None

    def furthest(self, direction: Floats) -> float:
        x, y, z = direction.tolist()
        return float(self.radius * math.hypot(x, y) + self.height / 2 * abs(z))

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.cylinder(self.radius, self.height, SIDES))


@dataclass(frozen=True)
class Sphere(Solid):
    """It collides as an exact sphere: its corners and parts only come close."""

    diameter: float

    def __post_init__(self) -> None:
        require_size(self.diameter, self.diameter, self.diameter)

    @property
    def radius(self) -> float:
        return self.diameter / 2

    @property
    def volume(self) -> float:
        return 4 / 3 * math.pi * self.radius**3

    @cached_property
    def inertia(self) -> Inertia:
        return Inertia(np.eye(3), np.full(3, 2 / 5 * self.radius**2))

    @cached_property
    def corners(self) -> Floats:
        """A spiral of points that are evenly spread, and the six furthest along the axes."""
        z = np.linspace(-1, 1, 2 * SIDES)
        turns = np.arange(len(z)) * np.pi * (3 - math.sqrt(5))
        spiral = np.column_stack([np.sqrt(1 - z**2) * np.cos(turns), np.sqrt(1 - z**2) * np.sin(turns), z])
        return np.asarray(self.radius * np.vstack([spiral, np.eye(3)[:2], -np.eye(3)[:2]]))

    @property
    def thinnest(self) -> float:
        return self.diameter

    @property
    def footing(self) -> float:
        """It has none, but it cannot tip either."""
        return self.diameter

    @property
    def flat_side(self) -> None:
        return None

    def furthest(self, direction: Floats) -> float:
        return self.radius

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.icosphere(3, self.radius))
