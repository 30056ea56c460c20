"""A piece: an outline in x-z, extruded along y, with its centre of mass at the origin."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.affinity import translate

from sim.errors import TeeterError

Floats = NDArray[np.float64]

THICKNESS = 14.0
"""Of the four animals, and of any piece that does not say (mm)."""

SMALLEST, LARGEST = 1.0, 1000.0
"""A piece's width, height and thickness lie between these (mm): the range that the physics is tested on."""

MOST_POINTS = 2000
"""In one outline with its holes: twenty times an animal's."""

SAW_TOLERANCE = 0.1
"""An outline strays this far from its drawing at most (mm): finer than a saw. Less means more convex parts."""

BRUSH_TOLERANCE = 0.02
"""The same for paint (mm), which costs no physics."""

EVEN = 1e-6
"""Moments that differ by a smaller share are equal, as a square's are. Its principal axes are then those drawn."""

BEECH = "#e3bf8f"


class Gyration(NamedTuple):
    angle: float
    """Of the principal axes (degrees)."""
    moments: Floats
    """The inertia about each of them, for a unit mass (mm²)."""


@dataclass(frozen=True)
class Paint:
    """A patch of one colour on both flat faces."""

    colour: str
    shape: Polygon


@dataclass(frozen=True)
class Piece:
    """A wooden cut-out. Make one with `Piece.cut`, which checks and centres the outline."""

    name: str
    outline: Polygon = field(repr=False)
    thickness: float
    colour: str = field(default=BEECH, compare=False)
    paint: tuple[Paint, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def cut(
        cls, name: str, outline: Polygon, thickness: float = THICKNESS, colour: str = BEECH, paint: Iterable[Paint] = ()
    ) -> Self:
        _check(outline, thickness)
        x, z = outline.centroid.coords[0]
        outline = shapely.orient_polygons(outline.simplify(0))  # Without corners that lie on a straight edge.
        moved = tuple(Paint(patch.colour, translate(patch.shape, -x, -z)) for patch in paint)
        return cls(name, translate(outline, -x, -z), thickness, colour, moved)

    def __hash__(self) -> int:
        return hash((self.name, self.volume))  # Hashing the outline itself is slow.

    @cached_property
    def edges(self) -> Floats:
        return edges(self.outline)

    @cached_property
    def hull(self) -> Floats:
        """The corners of the convex hull, anticlockwise, as (x, z)."""
        return edges(shapely.orient_polygons(self.outline.convex_hull))[:, 0]

    @cached_property
    def corners(self) -> Floats:
        """The solid's outermost corners, as (x, y, z)."""
        return np.vstack([np.insert(self.hull, 1, side * self.thickness / 2, axis=1) for side in (-1, 1)])

    @cached_property
    def reach(self) -> float:
        """From the centre of mass to the furthest corner (mm)."""
        return float(np.linalg.norm(self.corners, axis=1).max())

    @cached_property
    def size(self) -> float:
        """The greatest of its width, height and thickness (mm)."""
        return float(np.ptp(self.corners, axis=0).max())

    @cached_property
    def thinnest(self) -> float:
        """Twice the least distance from the centre of mass to a plane that it could lie on (mm)."""
        return min(self.thickness, 2 * float(self.outline.convex_hull.exterior.distance(shapely.Point(0, 0))))

    @cached_property
    def footing(self) -> float:
        """The longest straight stretch that it could stand on (mm). A wheel's is very short."""
        sides = self.hull - np.roll(self.hull, 1, axis=0)
        return float(np.linalg.norm(sides, axis=1).max())

    @cached_property
    def volume(self) -> float:
        """In cubic millimetres."""
        return float(self.outline.area * self.thickness)

    def mass(self, density: float) -> float:
        """In grams, for a density in kg/m³."""
        return self.volume * density * 1e-6

    @cached_property
    def gyration(self) -> Gyration:
        # Sum the second moments of the triangles between the centre and each edge, from (x, z) to (u, w).
        x, z = self.edges[:, 0].T
        u, w = self.edges[:, 1].T
        weight = (x * w - u * z) / self.outline.area
        xx = weight @ (x * x + x * u + u * u) / 12
        zz = weight @ (z * z + z * w + w * w) / 12
        xz = weight @ (x * w + 2 * x * z + 2 * u * w + u * z) / 24
        yy = self.thickness**2 / 12
        mean = (xx + zz) / 2
        spread = math.hypot((xx - zz) / 2, xz)
        angle = math.degrees(math.atan2(2 * xz, xx - zz) / 2) if spread > EVEN * mean else 0.0
        return Gyration(angle, np.array([mean - spread + yy, xx + zz, mean + spread + yy]))


def edges(outline: Polygon) -> Floats:
    """Every edge of an outline and its holes, as [edge, end, (x, z)]. In a piece, the wood is to their left."""
    rings = [np.asarray(ring.coords) for ring in (outline.exterior, *outline.interiors)]
    return np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])


def polygons(shape: shapely.Geometry) -> list[Polygon]:
    """The separate areas of any shape, without its stray lines and points."""
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]


def patches(layers: Iterable[tuple[str, shapely.Geometry]], outline: Polygon) -> list[Paint]:
    """Colours and their shapes, as far as they lie on the wood."""
    return [
        Paint(colour, patch)
        for colour, shape in layers
        for patch in polygons(shape.simplify(BRUSH_TOLERANCE) & outline)
    ]


def _check(outline: Polygon, thickness: float) -> None:
    if (points := shapely.get_num_coordinates(outline) - 1) > MOST_POINTS:
        raise TeeterError(f"the outline has {points} points. Simplify it to at most {MOST_POINTS}.")
    left, bottom, right, top = outline.bounds
    for name, size in (("wide", right - left), ("high", top - bottom), ("thick", thickness)):
        if not SMALLEST <= size <= LARGEST:
            raise TeeterError(f"the piece is {size:g} mm {name}. Make it {SMALLEST:g} to {LARGEST:g} millimetres.")
    if not outline.is_valid:
        near = ", ".join(f"{float(n):g}" for n in re.findall(r"-?\d[\d.e+-]*", shapely.is_valid_reason(outline)))
        if Polygon(outline.exterior).is_valid:
            raise TeeterError(f"a hole is out of place near ({near}). Keep holes simple, apart and inside the outline.")
        raise TeeterError(f"the outline crosses itself near ({near}). List its points in order around the edge.")
    if outline.buffer(-0.45 * SMALLEST).is_empty:
        raise TeeterError(f"the outline is a sliver. Make it at least {SMALLEST:g} mm broad somewhere.")
