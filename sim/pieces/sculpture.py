"""A solid of any shape: a mesh, with the convex parts that collide for it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from sim.pieces.notes import Note
from sim.pieces.piece import EVEN, Floats, Inertia, Surface
from sim.pieces.solid import CLEARLY_THINNER, Solid, shrunk

LEVEL = 1e-3
"""Corners within this share of its reach from the table count as one base."""

MOST_FACES = 500
"""Only the largest faces of its hull are tried as a base or a flat side."""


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

    @property
    def surface(self) -> Surface:
        return self.form.surface

    @property
    def volume(self) -> float:
        return self.form.volume

    @cached_property
    def inertia(self) -> Inertia:
        tensor = self.form.tensor
        diagonal = np.diag(tensor)
        if abs(tensor - np.diag(diagonal)).max() < EVEN * diagonal.mean():
            return Inertia(np.eye(3), diagonal)
        moments, axes = np.linalg.eigh(tensor)
        return Inertia(axes * np.sign(np.linalg.det(axes)), moments)

    @cached_property
    def corners(self) -> Floats:
        from scipy.spatial import ConvexHull

        points = np.vstack(self.form.parts)
        return np.asarray(points[ConvexHull(points).vertices])

    @cached_property
    def thinnest(self) -> float:
        return float(np.ptp(self.corners @ self._thin_direction))

    @cached_property
    def footing(self) -> float:
        heights = self.corners @ self._normals.T  # [corner, face]
        on_table = heights > heights.max(axis=0) - LEVEL * self.reach
        return max(_width(self.corners[base], normal) for base, normal in zip(on_table.T, self._normals, strict=True))

    @cached_property
    def flat_side(self) -> Floats | None:
        next_thinnest = _width(self.corners, self._thin_direction)
        return self._thin_direction if self.thinnest <= CLEARLY_THINNER * next_thinnest else None

    def parts(self, inset: float = 0) -> list[Floats]:
        return [shrunk(part, inset) for part in self.form.parts]

    @cached_property
    def _normals(self) -> Floats:
        """Of its hull's largest faces, as [face, (x, y, z)]."""
        from scipy.spatial import ConvexHull

        hull = ConvexHull(self.corners)
        a, b, c = self.corners[hull.simplices.T]
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
        return np.asarray(hull.equations[np.argsort(-areas)[:MOST_FACES], :3])

    @cached_property
    def _thin_direction(self) -> Floats:
        sizes = np.ptp(self.corners @ self._normals.T, axis=0)
        return np.asarray(self._normals[sizes.argmin()])


def _width(points: Floats, normal: Floats) -> float:
    """The least width of their shadow along this unit vector."""
    _, _, axes = np.linalg.svd(normal[None])  # The normal, and two that are square to it.
    shadow = shapely.multipoints(points @ axes[1:].T)
    corners = shapely.get_coordinates(shapely.oriented_envelope(shadow))
    if len(corners) < 4:
        return 0.0
    return float(np.linalg.norm(np.diff(corners[:3], axis=0), axis=1).min())
