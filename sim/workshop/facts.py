"""What a maker wants to know of a piece: its size and mass, where it is too thin, and how it stands."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from sim.numbers import tidy
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.outlines import polygons
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sculpture, Solid, Sphere
from sim.stack.pose import Pose
from sim.stack.stances import rolled_to_rest, stances, toppling_tilt

# Where a cut-out is too thin to cut

THINNEST = 3.0
"""Narrower wood snaps along the grain, or burns through (mm). An assumption, and a flag."""

# These are in radii of the disc that is rolled round inside the outline.

SHRUNK = 0.995
"""The disc is a little too small, so that wood of exactly the thinnest width will do."""

SWOLLEN = 1.01
"""What it covers is taken a little too large, so that rounding leaves no slivers along the outline."""

TIP = 1.5
"""The tip of an ordinary corner reaches no further beyond what it covers."""

MOST_PAIRED = 50
"""Necks are looked for among this many sturdy parts, for every pair is tried."""


def thin_parts(piece: Cutout, thinnest: float = THINNEST) -> list[Polygon]:
    """Where a disc as wide as the thinnest wood cannot go, but for the tips of ordinary corners."""
    outline = piece.outline
    radius = thinnest / 2 * SHRUNK
    disc_centres = polygons(outline.buffer(-radius))
    sturdy_parts = [centres.buffer(radius * SWOLLEN) for centres in disc_centres]
    thin = _beyond_reach(outline, shapely.union_all(sturdy_parts), radius)
    necks = _short_necks(outline, sturdy_parts, radius)
    return polygons(shapely.union_all([*thin, *necks]))


def _beyond_reach(outline: Polygon, sturdy: shapely.Geometry, radius: float) -> list[Polygon]:
    """The parts that are not sturdy, and either stick out far or join sturdy ones."""
    with_tips = sturdy.buffer(TIP * radius)
    touch = radius / 50

    def joins_two(part: Polygon) -> bool:
        return len(polygons(part.buffer(touch) & sturdy)) > 1

    return [part for part in polygons(outline - sturdy) if not with_tips.contains(part) or joins_two(part)]


def _short_necks(outline: Polygon, sturdy_parts: list[Polygon], radius: float) -> list[shapely.Geometry]:
    """Discs reach into a short neck from both sides, and overlap in it."""
    pairs = combinations(sturdy_parts[:MOST_PAIRED], 2)
    overlaps = [one & other for one, other in pairs if one.intersects(other)]
    return [overlap.buffer(radius / 3) & outline for overlap in overlaps]


# A cut-out


class CutoutStance(NamedTuple):
    """A way to stand, and the tilts that tip it (degrees)."""

    pose: Pose
    sideways: float
    forwards: float

    def to_dict(self) -> dict[str, float]:
        return {
            "angle": tidy(self.pose.angle),
            "sideways": tidy(self.sideways),
            "forwards": tidy(self.forwards),
            "tilt_margin": tidy(min(self.sideways, self.forwards)),
        }


@dataclass(frozen=True)
class Facts:
    piece: Cutout
    density: float
    thinnest: float = THINNEST

    @cached_property
    def thin_parts(self) -> list[Polygon]:
        return thin_parts(self.piece, self.thinnest)

    @cached_property
    def stances(self) -> list[CutoutStance]:
        """Steadiest first."""
        found = []
        for pose, sideways in stances(self.piece):
            forwards = math.degrees(math.atan2(self.piece.thickness / 2, pose.z))
            found.append(CutoutStance(pose, sideways, forwards))
        return sorted(found, key=lambda stance: -stance.sideways)

    def measures(self) -> dict[str, Any]:
        left, bottom, right, top = self.piece.outline.bounds
        return {
            "name": self.piece.name,
            "width": tidy(right - left),
            "height": tidy(top - bottom),
            "thickness": tidy(self.piece.thickness),
            "area": tidy(self.piece.outline.area),
            "holes": len(self.piece.outline.interiors),
            "mass": tidy(self.piece.mass(self.density)),
        }

    def to_dict(self) -> dict[str, Any]:
        """What `teeter piece info --json` prints."""
        thin = []
        for part in self.thin_parts:
            spot = part.point_on_surface()
            thin.append({"at": self._from_corner(spot.x, spot.y), "area": tidy(part.area)})
        return self.measures() | {
            "centre_of_mass": self._from_corner(0, 0),
            "points": len(self.piece.edges),
            "stances": [stance.to_dict() for stance in self.stances],
            "thin_parts": thin,
        }

    def _from_corner(self, x: float, z: float) -> list[float]:
        """A place on the piece, counted from its lower left corner as it is drawn."""
        left, bottom, _, _ = self.piece.outline.bounds
        return [tidy(x - left), tidy(z - bottom)]


# The poses in which a solid rests, as a list that is short enough to read

FACET = 12.0
"""A stance that takes less tilt (degrees) may be one facet of a curve. A circle of 16 sides has 11.25."""

NEAR = math.cos(math.radians(2.5 * FACET))
"""Two such are neighbours if their bases meet at a blunter cosine than this,"""

LEVEL = 0.02
"""and their centres are as high, within this share of the solid's reach."""

KNIFE_EDGE = 0.2
"""A stance that takes less tilt (degrees) is no rest: the jolt of letting go ends it."""


class Rest(NamedTuple):
    pose: Pose
    margin: float
    """The least tilt, in any direction, at which it goes over (degrees)."""
    rolls: bool = False
    """It lies on a curve, and rests in many poses that it rolls to."""

    def to_dict(self) -> dict[str, Any]:
        turns = {"angle": tidy(self.pose.angle), "lean": tidy(self.pose.lean), "yaw": tidy(self.pose.yaw)}
        return turns | {"tilt_margin": tidy(self.margin), "rolls": self.rolls}


def rests(solid: Solid) -> list[Rest]:
    """Steadiest first, and of equals the most upright."""
    if isinstance(solid, Sphere):
        return [Rest(rolled_to_rest(solid), 0, rolls=True)]
    found = _merged([Rest(pose, margin) for pose, margin in stances(solid)], solid.reach)
    if isinstance(solid, Cylinder):
        found.append(Rest(rolled_to_rest(solid), 0, rolls=True))
    steadiest, *others = sorted(found, key=_rank)
    kept = [steadiest, *(rest for rest in others if rest.rolls or rest.margin >= KNIFE_EDGE)]
    if isinstance(solid, Sculpture):
        kept = [rest if rest.rolls else rest._replace(margin=toppling_tilt(solid, rest.pose)) for rest in kept]
    return sorted(kept, key=_rank)


def _rank(rest: Rest) -> tuple[float, float]:
    return -round(rest.margin, 1), abs(rest.pose.angle) + abs(rest.pose.lean)


def _merged(found: list[Rest], reach: float) -> list[Rest]:
    """One of each chain of neighbours: the steadiest, or the lowest if it can roll over a quarter of the way round."""
    from scipy.sparse.csgraph import connected_components

    ups = np.array([rest.pose.rotation[2] for rest in found])  # [rest, (x, y, z)], in the solid's own axes
    heights = np.array([rest.pose.z for rest in found])
    is_facet = np.array([rest.margin < FACET for rest in found])
    cosines = ups @ ups.T  # [rest, rest]
    are_level = abs(heights - heights[:, None]) < LEVEL * reach
    count, chains = connected_components((cosines > NEAR) & are_level & is_facet & is_facet[:, None])

    merged = []
    for chain in range(count):
        members = np.flatnonzero(chains == chain)
        alike = sorted((found[member] for member in members), key=_rank)
        if cosines[np.ix_(members, members)].min() < 0:
            lowest = min(alike, key=lambda rest: tidy(rest.pose.z))
            merged.append(lowest._replace(rolls=True))
        else:
            merged.append(alike[0])
    return merged


# A solid

THIN_PROBES = 20_000
"""Its thickness is measured straight inwards from so many points."""

OPPOSITE = math.cos(math.radians(45))
"""Two faces that meet at a blunter angle than this are an ordinary edge, and no thin wall."""

LINK = 4
"""Thin points within so many times their usual spacing are one place."""


class ThinPlace(NamedTuple):
    points: Floats
    """On its surface."""
    area: float


def thin_places(solid: Solid, thinnest: float) -> list[ThinPlace]:
    """The largest first."""
    import trimesh
    from scipy.spatial import KDTree

    from sim.pieces.meshes.bodies import FIN, Nearest

    mesh = trimesh.Trimesh(solid.surface.vertices, solid.surface.faces, process=False)
    points, faces = trimesh.sample.sample_surface(mesh, THIN_PROBES, seed=0)
    inwards = -mesh.face_normals[faces]
    exits, depths = Nearest(mesh).hits(points + FIN * inwards, inwards)
    is_wall = (exits >= 0) & (np.vecdot(mesh.face_normals[exits], inwards) > OPPOSITE)
    thin = points[is_wall & (depths < SHRUNK * thinnest)]
    each = mesh.area / THIN_PROBES
    reach = max(LINK * math.sqrt(each), thinnest)
    coarse = (thin / reach * LINK).round()  # Or there are too many pairs.
    cells, cell_of = np.unique(coarse, axis=0, return_inverse=True)
    pairs = KDTree(cells).query_pairs(LINK + 1, output_type="ndarray")
    labels = trimesh.graph.connected_component_labels(pairs, len(cells))
    places = [thin[labels[cell_of] == label] for label in np.unique(labels)]
    return [ThinPlace(place, len(place) * each) for place in sorted(places, key=len, reverse=True)]


@dataclass(frozen=True)
class SolidFacts:
    piece: Solid
    density: float
    thinnest: float = THINNEST

    @cached_property
    def thin_parts(self) -> list[ThinPlace]:
        return thin_places(self.piece, self.thinnest)

    @cached_property
    def rests(self) -> list[Rest]:
        return rests(self.piece)

    def measures(self) -> dict[str, Any]:
        width, thickness, height = np.ptp(self.piece.surface.vertices, axis=0).tolist()
        return {
            "name": self.piece.name,
            "width": tidy(width),
            "height": tidy(height),
            "thickness": tidy(thickness),
            "volume": tidy(self.piece.volume),
            "mass": tidy(self.piece.mass(self.density)),
        } | self._fit()

    def to_dict(self) -> dict[str, Any]:
        """What `teeter piece info --json` prints."""
        from_corner = -self.piece.surface.vertices.min(axis=0)
        thin = []
        for points, area in self.thin_parts:
            spot = points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
            thin.append({"at": [tidy(length) for length in (spot + from_corner).tolist()], "area": tidy(area)})
        return self.measures() | {
            "centre_of_mass": [tidy(length) for length in from_corner.tolist()],
            "flat_side": None if self.piece.flat_side is None else list(map(tidy, self.piece.flat_side.tolist())),
            "stances": [rest.to_dict() for rest in self.rests],
            "thin_parts": thin,
        }

    def _fit(self) -> dict[str, Any]:
        if not isinstance(self.piece, Sculpture):
            return {"parts": 1, "fit": None, "strays": 0.0}
        form = self.piece.form
        return {"parts": len(form.parts), "fit": tidy(form.fit), "strays": tidy(form.strays)}


def facts_of(piece: Piece, density: float, thinnest: float) -> Facts | SolidFacts:
    return SolidFacts(piece, density, thinnest) if isinstance(piece, Solid) else Facts(cutout(piece), density, thinnest)
