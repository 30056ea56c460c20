"""A cut-out: an outline in x-z, extruded along y."""

import math
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import shapely
from shapely import Polygon
from shapely.affinity import translate

from sim.errors import TeeterError
from sim.files.writing import encoded
from sim.pieces.outlines import edges, prisms
from sim.pieces.paint import Paint, skin, skin_uv
from sim.pieces.piece import BEECH, EVEN, SMALLEST, Floats, Inertia, Piece, Surface, require_size
from sim.pieces.solid import Form, Sculpture

THICKNESS = 14.0
"""Of the four animals, and of any cut-out that does not say (mm)."""

MOST_POINTS = 2000
"""In one outline with its holes: twenty times an animal's."""

SLIVER = 0.9 * SMALLEST
"""An outline that is nowhere broader is refused (mm). It is a little less, so that the smallest piece passes."""

SAW_TOLERANCE = 0.1
"""An outline strays this far from its drawing at most (mm): finer than a saw. Less means more convex parts."""


@dataclass(frozen=True)
class Cutout(Piece):
    """Make one with `Cutout.cut`, which checks and centres the outline."""

    outline: Polygon = field(repr=False)
    thickness: float
    paint: tuple[Paint, ...] = field(default=(), compare=False, repr=False)

    is_flat = True

    @classmethod
    def cut(
        cls, name: str, outline: Polygon, thickness: float = THICKNESS, colour: str = BEECH, paint: Iterable[Paint] = ()
    ) -> Self:
        _check(outline, thickness)
        x, z = outline.centroid.coords[0]
        outline = shapely.orient_polygons(outline.simplify(0))  # Without corners that lie on a straight edge.
        moved = tuple(patch.moved(-x, -z) for patch in paint)
        return cls(name, translate(outline, -x, -z), thickness, moved, colour=colour)

    def weighted(self, centre: tuple[float, ...]) -> Piece:
        """With its centre of mass moved. If that leaves the middle of its thickness, only a solid can stand for it."""
        x, y, z = centre
        if y:
            texture = encoded(skin(self.colour, self.paint, self.skin_span, BEECH), "png")
            form = Form(self.surface._replace(texture=texture), tuple(self.parts()), self.volume, self.inertia.tensor)
            return Sculpture(self.name, form, flat="y", centre=centre)
        paint = tuple(patch.moved(-x, -z) for patch in self.paint)
        return replace(self, outline=translate(self.outline, -x, -z), paint=paint, centre=centre)

    def __hash__(self) -> int:
        return hash((self.name, self.volume))  # Hashing the outline itself is slow.

    @cached_property
    def edges(self) -> Floats:
        return edges(self.outline)

    @cached_property
    def hull(self) -> Floats:
        """The corners of the outline's convex hull, anticlockwise, as [corner, (x, z)]."""
        return edges(shapely.orient_polygons(self.outline.convex_hull))[:, 0]

    @cached_property
    def corners(self) -> Floats:
        return np.vstack([np.insert(self.hull, 1, side * self.thickness / 2, axis=1) for side in (-1, 1)])

    @cached_property
    def thinnest(self) -> float:
        return min(self.thickness, 2 * float(self.outline.convex_hull.exterior.distance(shapely.Point(0, 0))))

    @cached_property
    def footing(self) -> float:
        sides = self.hull - np.roll(self.hull, 1, axis=0)
        return float(np.linalg.norm(sides, axis=1).max())

    @property
    def flat_side(self) -> Floats:
        """Its painted faces, however thick it is."""
        return np.array([0.0, 1.0, 0.0])

    @cached_property
    def volume(self) -> float:
        return float(self.outline.area * self.thickness)

    @cached_property
    def inertia(self) -> Inertia:
        # Sum the second moments of the triangles between the centre and each edge, from (x, z) to (u, w).
        (x, z), (u, w) = (self.edges - self.middle[::2]).transpose(1, 2, 0)
        weight = (x * w - u * z) / self.outline.area
        xx = weight @ (x * x + x * u + u * u) / 12
        zz = weight @ (z * z + z * w + w * w) / 12
        xz = weight @ (x * w + 2 * x * z + 2 * u * w + u * z) / 24
        yy = self.thickness**2 / 12
        mean = (xx + zz) / 2
        spread = math.hypot((xx - zz) / 2, xz)
        angle = math.atan2(2 * xz, xx - zz) / 2 if spread > EVEN * mean else 0.0
        cosine = math.cos(angle)
        sine = math.sin(angle)
        axes = np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]])
        return Inertia(axes, np.array([mean - spread + yy, xx + zz, mean + spread + yy]))

    def parts(self, inset: float = 0) -> list[Floats]:
        return prisms(self.outline, self.thickness, inset)

    @property
    def is_painted(self) -> bool:
        return bool(self.paint)

    @property
    def skin_span(self) -> float:
        """What its skin covers across (mm): a little more than the outline, to either side of the centre."""
        return 2.1 * float(np.abs(self.outline.bounds).max())

    @cached_property
    def looks(self) -> Hashable:
        return self.colour, *((patch.colour, patch.shape.wkb) for patch in self.paint)

    @property
    def surface(self) -> Surface:
        return _painted(self, self.looks)  # It is not kept on the piece, which often goes to other processes.


@lru_cache(maxsize=64)
def _painted(piece: Cutout, looks: Hashable) -> Surface:
    from sim.pieces.extrusion import upright

    mesh = upright(piece.outline, piece.thickness)
    is_sawn = abs(mesh.face_normals[:, 1, None]) < 0.5  # [face, 1]
    texture = encoded(skin(piece.colour, piece.paint, piece.skin_span, BEECH), "bmp")
    return Surface.of(mesh)._replace(uv=skin_uv(mesh.triangles, piece.skin_span, bare=is_sawn), texture=texture)


def cutout(piece: Piece) -> Cutout:
    """The same piece, for code that has made sure that it works in the plane."""
    assert isinstance(piece, Cutout)
    return piece


def _check(outline: Polygon, thickness: float) -> None:
    points = shapely.get_num_coordinates(outline) - 1  # The last is the first again.
    if points > MOST_POINTS:
        raise TeeterError(f"the outline has {points} points. Simplify it to at most {MOST_POINTS}.")
    left, bottom, right, top = outline.bounds
    require_size(wide=right - left, high=top - bottom, thick=thickness)
    if not outline.is_valid:
        raise _tangled(outline)
    if outline.buffer(-SLIVER / 2).is_empty:
        raise TeeterError(f"the outline is a sliver. Make it at least {SMALLEST:g} mm broad somewhere.")


def _tangled(outline: Polygon) -> TeeterError:
    """What is wrong with an outline that is not valid, and where."""
    reason = shapely.is_valid_reason(outline)  # Such as "Self-intersection[5 2.5]".
    coordinates = re.findall(r"-?\d[\d.e+-]*", reason)
    near = ", ".join(f"{float(coordinate):g}" for coordinate in coordinates)
    without_holes = Polygon(outline.exterior)
    if without_holes.is_valid:
        return TeeterError(f"a hole is out of place near ({near}). Keep holes simple, apart and inside the outline.")
    return TeeterError(f"the outline crosses itself near ({near}). List its points in order around the edge.")
