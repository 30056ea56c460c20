"""What every piece has, be it a cut-out or a solid. Its own origin is its centre of mass."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import TeeterError

if TYPE_CHECKING:
    import trimesh

Floats = NDArray[np.float64]

SMALLEST = 1.0
LARGEST = 1000.0
"""A piece's width, height and thickness lie between these (mm)."""

EVEN = 1e-6
"""Moments that differ by a smaller share are equal, as a square's are. The principal axes are then those drawn."""

BEECH = "#e3bf8f"
USUAL_DENSITY = 710.0
"""That of beech (kg/m³)."""


class Inertia(NamedTuple):
    axes: Floats
    """The principal axes, as the columns of a rotation matrix."""
    moments: Floats
    """About each of them, for a unit mass (mm²)."""

    @classmethod
    def of(cls, tensor: Floats) -> "Inertia":
        diagonal = np.diag(tensor)
        if abs(tensor - np.diag(diagonal)).max() < EVEN * diagonal.mean():
            return cls(np.eye(3), diagonal)
        moments, axes = np.linalg.eigh(tensor)
        return cls(axes * np.sign(np.linalg.det(axes)), moments)

    @property
    def tensor(self) -> Floats:
        return np.asarray(self.axes * self.moments @ self.axes.T)


class Surface(NamedTuple):
    """How a piece looks: triangles that face outwards. Without colours or a texture, it has the piece's colour."""

    vertices: Floats
    """[vertex, (x, y, z)], from the centre of mass."""
    faces: NDArray[np.int32]
    """[face, 3]"""
    colours: NDArray[np.uint8] | None = None
    """[face, corner, (red, green, blue)]"""
    uv: Floats | None = None
    """[face, corner, (u, v)]: where each corner is in the texture, from its lower left."""
    texture: bytes | None = None
    """An image file."""

    @classmethod
    def of(cls, mesh: "trimesh.Trimesh") -> "Surface":
        return cls(np.array(mesh.vertices), np.array(mesh.faces, np.int32))

    def moved(self, by: Floats) -> "Surface":
        return self._replace(vertices=self.vertices + by)


@dataclass(frozen=True)
class Piece(ABC):
    """A rigid shape."""

    name: str
    colour: str = field(default=BEECH, compare=False, kw_only=True)
    density: float | None = field(default=None, kw_only=True)
    """In kg/m³, if it is not the scenario's."""
    friction: float | None = field(default=None, kw_only=True)
    """Likewise. A pair has the geometric mean of its two."""
    grams: float | None = field(default=None, kw_only=True)
    """Its mass, if that is given instead of a density."""
    centre: tuple[float, ...] | None = field(default=None, kw_only=True)
    """Its centre of mass, from where that would be if it were evenly filled. Its shape lies so much the other way."""
    moments: tuple[float, ...] | None = field(default=None, kw_only=True)
    """Its own inertia (g mm²): xx, yy and zz, and perhaps xy, xz and yz."""

    is_flat: ClassVar[bool] = False
    """Whether it is played with its face to the player, in one plane. Hands and cameras then keep to that plane."""

    @property
    @abstractmethod
    def volume(self) -> float:
        """In cubic millimetres."""

    @property
    @abstractmethod
    def inertia(self) -> Inertia:
        """If it were evenly filled. Whatever moves it goes by `inertia_for`."""

    @property
    @abstractmethod
    def corners(self) -> Floats:
        """Those of its convex hull, as [corner, (x, y, z)]. A round piece has many."""

    @property
    @abstractmethod
    def thinnest(self) -> float:
        """Its size in the direction in which that is least, roughly (mm)."""

    @property
    @abstractmethod
    def footing(self) -> float:
        """The breadth of the best base that it could stand on (mm). A wheel's is very small."""

    @property
    @abstractmethod
    def flat_side(self) -> Floats | None:
        """The normal of its flat sides, if it has any: a unit vector in its clearly thinnest direction."""

    @property
    @abstractmethod
    def surface(self) -> Surface:
        """Every picture and every export takes the piece's looks from this."""

    @property
    def is_painted(self) -> bool:
        """Whether it has a pattern that goes with its own colour."""
        return False

    @cached_property
    def looks(self) -> Hashable:
        """Pieces of any colour are equal, so a cache of their pictures needs this for a key too."""
        surface = self.surface
        return self.colour, surface.texture, None if surface.colours is None else surface.colours.tobytes()

    @abstractmethod
    def parts(self, inset: float = 0) -> list[Floats]:
        """The corners of the convex parts that collide, if it were smaller all round by `inset` (mm)."""

    def furthest(self, direction: Floats) -> float:
        """How far it reaches from its centre along a unit vector in its own axes (mm)."""
        return float((self.corners @ direction).max())

    @cached_property
    def reach(self) -> float:
        """From the centre of mass to the furthest point (mm)."""
        return float(np.linalg.norm(self.corners, axis=1).max())

    @cached_property
    def size(self) -> float:
        """The greatest of its width, height and thickness (mm)."""
        return float(np.ptp(self.corners, axis=0).max())

    @cached_property
    def middle(self) -> Floats:
        """Where the centre of its shape is, from its centre of mass."""
        return np.subtract(0.0, self.centre or (0, 0, 0))

    def mass(self, usual_density: float = USUAL_DENSITY) -> float:
        """In grams. The density (kg/m³) counts unless the piece has its own, or a mass."""
        density = usual_density if self.density is None else self.density
        return self.grams or self.volume * density * 1e-6

    def inertia_for(self, mass: float) -> Inertia:
        """With its own moments, if it has any."""
        if self.moments is None:
            return self.inertia
        xx, yy, zz, xy, xz, yz = (*self.moments, 0, 0, 0)[:6]
        return Inertia.of(np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]) / mass)

    def friction_or(self, usual_friction: float) -> float:
        """Its own friction, or the usual one if it has none."""
        return usual_friction if self.friction is None else self.friction


def require_size(wide: float, high: float, thick: float) -> None:
    for word, size in (("wide", wide), ("high", high), ("thick", thick)):
        if not SMALLEST <= size <= LARGEST:
            raise TeeterError(f"the piece is {size:g} mm {word}. Make it {SMALLEST:g} to {LARGEST:g} millimetres.")


def all_flat(pieces: Iterable[Piece]) -> bool:
    return all(piece.is_flat for piece in pieces)
