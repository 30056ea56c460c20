"""Pieces in full 3D, and the three exact shapes among them. With all its angles 0, a solid stands as modelled."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.pieces.piece import Floats, Inertia, Piece, require_size

if TYPE_CHECKING:
    import trimesh

CLEARLY_THINNER = 2 / 3
"""A solid has flat sides if its thinnest direction is at most this share of the next thinnest."""

FACETS = 128
"""A cylinder collides with this many, which stray by 0.03% of its radius. With twice as many, Bullet's rounding
makes it lumpy, and it rolls away by itself."""

TINY = 5.0
"""One with a smaller diameter (mm) gets half as many, for the same reason."""

SEGMENTS = 16
"""Round a core. Bullet stands each part on only four points, so with fewer parts it tips too early."""

SIDES = 96
"""A cylinder is drawn with this many. Its rim then strays by 0.05% of the radius."""


class Surface(NamedTuple):
    """How a solid looks: triangles that face outwards. Without colours or a texture, it has the piece's colour."""

    vertices: Floats
    """[vertex, (x, y, z)], from the centre of mass."""
    faces: NDArray[np.int32]
    """[face, 3]"""
    colours: NDArray[np.uint8] | None = None
    """[face, corner, (red, green, blue)]"""
    uv: Floats | None = None
    """[face, corner, (u, v)]: where each corner is in the texture, from its lower left."""
    texture: bytes | None = None
    """A PNG or JPEG file."""

    @classmethod
    def of(cls, mesh: "trimesh.Trimesh") -> "Surface":
        return cls(np.array(mesh.vertices), np.array(mesh.faces, np.int32))


@dataclass(frozen=True)
class Solid(Piece):
    @property
    @abstractmethod
    def surface(self) -> Surface: ...


def any_solid(pieces: Iterable[Piece]) -> bool:
    return any(isinstance(piece, Solid) for piece in pieces)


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
        return self.parts()[0]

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

    def parts(self, inset: float = 0) -> list[Floats]:
        signs = np.array(list(product((-1, 1), repeat=3)))
        return [signs * (np.array(self.sides) / 2 - inset)]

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
        return _prism(rim, self.height)

    @property
    def thinnest(self) -> float:
        return min(self.diameter, self.height)

    @property
    def footing(self) -> float:
        return self.diameter

    @property
    def flat_side(self) -> Floats | None:
        return np.array([0.0, 0.0, 1.0]) if self.height <= CLEARLY_THINNER * self.diameter else None

    def parts(self, inset: float = 0) -> list[Floats]:
        """A fine prism, with a side facing along x and along y."""
        facets = FACETS // 2 if self.diameter < TINY else FACETS
        turns = (np.arange(facets + 1) + 0.5) * 2 * np.pi / facets
        rim = (self.radius - inset) * np.column_stack([np.cos(turns), np.sin(turns)])
        arc = facets // SEGMENTS
        core = rim[:-1:arc]
        segments = [rim[start : start + arc + 1] for start in range(0, facets, arc)]
        return [_prism(outline, self.height - 2 * inset) for outline in (core, *segments)]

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

    def parts(self, inset: float = 0) -> list[Floats]:
        return [self.corners * (1 - inset / self.radius)]

    def furthest(self, direction: Floats) -> float:
        return self.radius

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.icosphere(3, self.radius))


def _prism(outline: Floats, height: float) -> Floats:
    """The corners of an outline in x-y, drawn out evenly upwards and downwards."""
    return np.vstack([np.insert(outline, 2, z, axis=1) for z in (-height / 2, height / 2)])
