"""The edges and areas of flat shapes, and cutting them into convex parts."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon

from sim.pieces.piece import Floats


def edges(outline: Polygon) -> Floats:
    """Every edge of an outline and its holes, as [edge, end, (x, z)]. In a piece, the wood is to their left."""
    rings = [np.asarray(ring.coords) for ring in (outline.exterior, *outline.interiors)]
    return np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])


def polygons(shape: shapely.Geometry) -> list[Polygon]:
    """The separate areas of any shape, without its stray lines and points."""
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]


# Few convex parts, because those are all that a physics engine can collide

HAIR = 1e-7
"""Lengths (mm) and sines under this are rounding error."""

WHOLLY_INSIDE = "1FF******"
"""In the DE-9IM notation: a line that meets the outline at its ends only."""

TILE = 10
"""Where detail calls for it, an outline is cut into tiles with at most this many corners."""

DETAILED = 140
"""With more corners, it is tiled before all else. Its parts would otherwise be long slivers, all near one another,
and the engine would test every pair."""

ROUND = 32
"""A convex part with more corners is tiled too. Bullet rounds corners to a ten-thousandth of their part's size,
which in one large part makes a fine curve lumpy: a wheel would roll away."""

SMOOTH = 1e-4
"""A detailed outline loses corners that stand out by less than this share of its radius: Bullet could not tell."""


def prisms(outline: Polygon, thickness: float, inset: float) -> list[Floats]:
    """The corners of each convex part of a cut-out that is smaller all round by `inset`, as [corner, (x, y, z)]."""
    core = outline.buffer(-inset, join_style="mitre")
    if shapely.get_num_coordinates(core) > DETAILED:
        core = _simplified(core, SMOOTH * shapely.minimum_bounding_radius(outline))
    half = thickness / 2 - inset
    parts = [part for area in polygons(core) for part in convex_parts(area)]
    return [np.array([(x, y, z) for y in (-half, half) for x, z in part.exterior.coords[:-1]]) for part in parts]


def convex_parts(outline: Polygon) -> list[Polygon]:
    """Convex polygons that cover the outline exactly, and do not overlap."""
    parts = [part for tile in _tiled_past(DETAILED, outline) for part in _split(tile)]
    return [tile for part in parts for tile in _tiled_past(ROUND, part)]


def _tiled_past(most_corners: int, area: Polygon) -> list[Polygon]:
    return _tiles(area) if shapely.get_num_coordinates(area) > most_corners else [area]


def _simplified(area: Polygon, tolerance: float) -> Polygon:
    """Simplifying keeps the outermost corners, and would stand a wheel on one. So those are planed flat."""
    frame = area.envelope.buffer(-tolerance, join_style="mitre")
    return area.simplify(tolerance) & frame


def _tiles(area: Polygon) -> list[Polygon]:
    """Halve it across its longer side, and its halves in turn."""
    left, bottom, right, top = area.bounds
    if shapely.get_num_coordinates(area) <= TILE or area.area < HAIR:
        return [area]
    if right - left > top - bottom:
        middle = (left + right) / 2
        boxes = [shapely.box(left, bottom, middle, top), shapely.box(middle, bottom, right, top)]
    else:
        middle = (bottom + top) / 2
        boxes = [shapely.box(left, bottom, right, middle), shapely.box(left, middle, right, top)]
    halves = [half for box in boxes for half in polygons(area & box)]
    return [tile for half in halves for tile in _tiles(half)]


def _split(outline: Polygon) -> list[Polygon]:
    """Cut an outline at its inward corners.

    Every inward corner needs one cut. A cut from one inward corner to another serves both,
    so those come first; each corner that is left over is cut straight across.
    """
    outline = shapely.orient_polygons(outline)
    corners, ins, outs = _inward_corners(outline)
    pairs = _shared_cuts(outline, corners, ins, outs)
    walls = np.concatenate([edges(outline), corners[pairs]])  # [wall, end, (x, z)]
    left_over = np.setdiff1d(np.arange(len(corners)), pairs)
    for corner in left_over:
        cut = _cut_across(corners[corner], ins[corner] - outs[corner], walls)
        walls = np.concatenate([walls, [cut]])
    crossing_walls = shapely.union_all(shapely.linestrings(walls))
    faces = shapely.get_parts(shapely.polygonize([crossing_walls]))
    return [face.convex_hull for face in faces if face.area > HAIR and outline.contains(face.point_on_surface())]


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _inward_corners(outline: Polygon) -> tuple[Floats, Floats, Floats]:
    """Each one's position, and the directions in which the outline comes in and goes out, as [corner, (x, z)]."""
    found = []
    for ring in (outline.exterior, *outline.interiors):
        points = np.asarray(ring.coords)
        outs = np.diff(points, axis=0)
        outs /= np.linalg.norm(outs, axis=1, keepdims=True)
        ins = np.roll(outs, 1, axis=0)
        inward = _cross(ins, outs) < -HAIR
        found.append([points[:-1][inward], ins[inward], outs[inward]])
    corners, ins, outs = np.concatenate(found, axis=1)
    return corners, ins, outs


def _shared_cuts(outline: Polygon, corners: Floats, ins: Floats, outs: Floats) -> NDArray[np.intp]:
    """Pairs of corners that one cut makes both convex, chosen so that no two cuts meet."""
    towards = corners[None] - corners[:, None]  # [from, to, (x, z)]
    serves = (_cross(ins[:, None], towards) > -HAIR) & (_cross(outs[:, None], towards) > -HAIR)
    pairs = np.argwhere(np.triu(serves & serves.T, k=1))
    # Short cuts block few others and leave plump parts.
    lengths = np.linalg.norm(towards[pairs[:, 0], pairs[:, 1]], axis=1)
    pairs = pairs[np.argsort(lengths, kind="stable")]
    cuts = shapely.linestrings(corners[pairs])
    possible = shapely.relate_pattern(cuts, outline, WHOLLY_INSIDE)
    chosen = []
    while possible.any():
        pairs = pairs[possible]
        cuts = cuts[possible]
        # Serve first the corners that have the least choice.
        choices = np.bincount(pairs.ravel())
        best = choices[pairs].min(axis=1).argmin()
        chosen.append(pairs[best])
        possible = shapely.disjoint(cuts, cuts[best])
    return np.array(chosen, dtype=int).reshape(-1, 2)


def _cut_across(start: Floats, direction: Floats, walls: Floats) -> Floats:
    """From `start` to a hair past the first wall ahead, so that the two surely cross."""
    direction = direction / np.linalg.norm(direction)
    along = walls[:, 1] - walls[:, 0]
    offset = walls[:, 0] - start
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = _cross(offset, along) / _cross(direction, along)
        share_of_wall = _cross(offset, direction) / _cross(direction, along)
    ahead = (distance > HAIR) & (share_of_wall > -HAIR) & (share_of_wall < 1 + HAIR)
    if not ahead.any():
        return np.array([start, start])  # A hole touches the outline here, and has made the cut already.
    hit = np.where(ahead, distance, np.inf).argmin()
    for end in walls[hit]:
        if np.linalg.norm(start + direction * distance[hit] - end) < 100 * HAIR:
            return np.array([start, end])
    return np.array([start, start + direction * (distance[hit] + HAIR)])
