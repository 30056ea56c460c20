"""Pieces in full 3D: three exact shapes, and sculptures. With all its angles 0, a solid stands as modelled."""

import hashlib
import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.pieces.piece import Floats, Inertia, Piece, Surface, require_size
from sim.pieces.recipe import Recipe
from sim.pieces.units import Note

CLEARLY_THINNER = 2 / 3
"""A solid has flat sides if its thinnest direction is at most this share of the next thinnest."""

FLAT_AXES = ("x", "y", "z", "none")
"""What a set can name as square to a solid's flat sides."""

SIDES = 96
"""A cylinder is drawn with this many. Its rim then strays by 0.05% of the radius."""


@dataclass(frozen=True)
class Solid(Piece):
    flat: str | None = field(default=None, kw_only=True)
    """One of FLAT_AXES, if its set says which sides count as flat."""

    @property
    def flat_side(self) -> Floats | None:
        if self.flat is None:
            return self._natural_flat_side
        return None if self.flat == "none" else np.eye(3)[FLAT_AXES.index(self.flat)]

    @property
    def _natural_flat_side(self) -> Floats | None:
        return None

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
        return np.asarray(signs * self.sides / 2 + self.middle)

    @property
    def thinnest(self) -> float:
        return min(self.sides)

    @property
    def footing(self) -> float:
        return sorted(self.sides)[1]

    @property
    def _natural_flat_side(self) -> Floats | None:
        thinnest, middle, _ = sorted(self.sides)
        return np.eye(3)[self.sides.index(thinnest)] if thinnest <= CLEARLY_THINNER * middle else None

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.box(self.sides)).moved(self.middle)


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
        return np.asarray(
            np.vstack([np.insert(rim, 2, z, axis=1) for z in (-self.height / 2, self.height / 2)]) + self.middle
        )

    @property
    def thinnest(self) -> float:
        return min(self.diameter, self.height)

    @property
    def footing(self) -> float:
        return self.diameter

    @property
    def _natural_flat_side(self) -> Floats | None:
        return np.array([0.0, 0.0, 1.0]) if self.height <= CLEARLY_THINNER * self.diameter else None

    def furthest(self, direction: Floats) -> float:
        x, y, z = direction.tolist()
        return float(self.radius * math.hypot(x, y) + self.height / 2 * abs(z) + self.middle @ direction)

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.cylinder(self.radius, self.height, SIDES)).moved(self.middle)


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
        return np.asarray(self.radius * np.vstack([spiral, np.eye(3)[:2], -np.eye(3)[:2]]) + self.middle)

    @property
    def thinnest(self) -> float:
        return self.diameter

    @property
    def footing(self) -> float:
        """It has none, but it cannot tip either."""
        return self.diameter

    def furthest(self, direction: Floats) -> float:
        return float(self.radius + self.middle @ direction)

    @cached_property
    def surface(self) -> Surface:
        import trimesh

        return Surface.of(trimesh.creation.icosphere(3, self.radius)).moved(self.middle)


# A solid of any shape: a mesh, with the convex parts that collide for it

LEVEL = 1e-3
"""Corners within this share of its reach from the table count as one base."""

MOST_FACES = 500
"""Only the largest faces of its hull are tried as a base."""

SLIM = 0.75
"""Between flat sides it spreads at most this share of its length: a cow does, and a mug does not."""

MIRROR_POINTS = 3000
UNLIKE = 5.0
"""So many points of its surface are mirrored. Each millimetre by which they miss it counts as this many of spread."""


@dataclass(frozen=True, eq=False)
class Form:
    """All that is worked out once from a mesh. Lengths are in millimetres, from the centre of mass."""

    surface: Surface
    parts: tuple[Floats, ...]
    """The corners of each convex part, as [corner, (x, y, z)]."""
    volume: float
    tensor: Floats
    """The inertia for a unit mass, as a 3 × 3 matrix (mm²). Like the volume, it is the mesh's and not the parts'."""
    fit: float = 0.0
    """How far the parts were allowed to be from the mesh."""
    strays: float = 0.0
    """How far the parts are from the mesh, at most."""
    notes: tuple[Note, ...] = ()
    """What was repaired or assumed."""

    @cached_property
    def digest(self) -> bytes:
        """Of all that the physics takes from it."""
        arrays = (np.array(self.volume), self.tensor, *self.parts)
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


@dataclass(frozen=True)
class Sculpture(Solid):
    form: Form = field(repr=False)
    source: tuple[Path, Recipe] | None = field(default=None, compare=False, repr=False)
    """The mesh file that it was made from, if it was not packed."""

    @property
    def surface(self) -> Surface:
        return self.form.surface.moved(self.middle) if self.centre else self.form.surface

    @property
    def volume(self) -> float:
        return self.form.volume

    @cached_property
    def inertia(self) -> Inertia:
        return Inertia.of(self.form.tensor)

    @cached_property
    def corners(self) -> Floats:
        from scipy.spatial import ConvexHull

        points = np.vstack(self.form.parts) + self.middle
        return np.asarray(points[ConvexHull(points).vertices])

    @cached_property
    def thinnest(self) -> float:
        return float(np.ptp(self.corners @ self._normals.T, axis=0).min())

    @cached_property
    def footing(self) -> float:
        heights = self.corners @ self._normals.T  # [corner, face]
        on_table = heights > heights.max(axis=0) - LEVEL * self.reach
        return max(_width(self.corners[base], normal) for base, normal in zip(on_table.T, self._normals, strict=True))

    @cached_property
    def _natural_flat_side(self) -> Floats | None:
        """Flat sides come as a pair that mirror each other, like an animal's flanks and unlike a bowl's foot and rim.

        So each principal axis counts as thicker, the less alike its two sides are. Horns and ears hardly matter.
        """
        from scipy.spatial import KDTree

        axes, moments = self.inertia
        spreads = np.sqrt(moments.sum() / 2 - moments)
        rng = np.random.default_rng(0)
        triangles = self.form.surface.vertices[self.surface.faces] @ axes
        points, _ = scattered(triangles, MIRROR_POINTS / areas(triangles).sum() * areas(triangles), rng)
        surface = KDTree(points)
        # Points are never nearer than their spacing, so that much is no difference.
        spacing = surface.query(points, [2])[0].mean()
        unlike = np.array([surface.query(points * mirror)[0].mean() for mirror in 1 - 2 * np.eye(3)]) - spacing
        sizes = spreads + UNLIKE * unlike.clip(0)
        thinnest, middle, _ = sorted(sizes)
        is_slim = spreads[sizes.argmin()] <= SLIM * spreads.max()
        return axes[:, sizes.argmin()] if is_slim and thinnest <= CLEARLY_THINNER * middle else None

    def parts(self, inset: float = 0) -> list[Floats]:
        return [shrunk(part, inset) + self.middle for part in self.form.parts]

    @cached_property
    def _normals(self) -> Floats:
        """Of its hull's largest faces, as [face, (x, y, z)]."""
        from scipy.spatial import ConvexHull

        hull = ConvexHull(self.corners)
        return np.asarray(hull.equations[np.argsort(-areas(self.corners[hull.simplices]))[:MOST_FACES], :3])


def areas(triangles: Floats) -> Floats:
    first, second, third = triangles.swapaxes(0, 1)
    return np.asarray(np.linalg.norm(np.cross(second - first, third - first), axis=1) / 2)


def scattered(simplices: Floats, counts: Floats, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
    """About so many random points on each line or triangle, and which each is on."""
    chosen = np.repeat(np.arange(len(counts)), (counts + rng.random(len(counts))).astype(int))
    weights = rng.dirichlet(np.ones(simplices.shape[1]), len(chosen))
    return np.einsum("pc,pcx->px", weights, simplices[chosen]), chosen


def _width(points: Floats, normal: Floats) -> float:
    """The least width of their shadow along this unit vector."""
    _, _, axes = np.linalg.svd(normal[None])  # The normal, and two that are square to it.
    shadow = shapely.multipoints(points @ axes[1:].T)
    corners = shapely.get_coordinates(shapely.oriented_envelope(shadow))
    if len(corners) < 4:
        return 0.0
    return float(np.linalg.norm(np.diff(corners[:3], axis=0), axis=1).min())
