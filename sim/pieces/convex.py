"""Cutting an outline into few convex parts, because that is all a physics engine can collide."""

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.piece import Floats, Piece, edges, polygons

HAIR = 1e-7
"""Lengths (mm) and sines under this are rounding error."""

TILE = 10
"""Where detail calls for it, an outline is cut into tiles with at most this many corners."""

DETAILED = 140
"""With more corners, it is tiled before all else. Its parts would otherwise be long slivers, all near one another,
and the engine would test every pair."""

ROUND = 32
"""A convex part with more corners is tiled too. Bullet rounds corners to a ten-thousandth of their part's size,
which in one large part makes a fine curve lumpy: a wheel would roll away."""

SMOOTH = 1e-4
"""A detailed outline loses corners that stand out by less than this share of its reach: Bullet could not tell."""


def prisms(piece: Piece, inset: float = 0) -> list[Floats]:
    """The corners of each convex part of a piece that is smaller all round by `inset` (mm), as [corner, (x, y, z)]."""
    core = piece.outline.buffer(-inset, join_style="mitre")
    if shapely.get_num_coordinates(core) > DETAILED:
        core = _simplified(core, SMOOTH * piece.reach)
    half = piece.thickness / 2 - inset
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
    walls = edges(outline)
    corners, ins, outs = _inward_corners(outline)
    pairs = _shared_cuts(outline, corners, ins, outs)
    walls = np.concatenate([walls, corners[pairs]])
    for corner in np.setdiff1d(np.arange(len(corners)), pairs):
        walls = np.concatenate([walls, [_cut_across(corners[corner], ins[corner] - outs[corner], walls)]])
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(shapely.linestrings(walls))]))
    return [face.convex_hull for face in faces if face.area > HAIR and outline.contains(face.point_on_surface())]


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _inward_corners(outline: Polygon) -> tuple[Floats, Floats, Floats]:
    """Each one's position, and the directions in which the outline comes in and goes out."""
    found = []
    for ring in (outline.exterior, *outline.interiors):
        points = np.asarray(ring.coords)
        outs = np.diff(points, axis=0)
        outs /= np.linalg.norm(outs, axis=1, keepdims=True)
        ins = np.roll(outs, 1, axis=0)
        found.append(np.stack([points[:-1], ins, outs])[:, cross(ins, outs) < -HAIR])
    corners, ins, outs = np.concatenate(found, axis=1)
    return corners, ins, outs


def _shared_cuts(outline: Polygon, corners: Floats, ins: Floats, outs: Floats) -> np.ndarray:
    """Pairs of corners that one cut makes both convex, chosen so that no two cuts meet."""
    towards = corners[None] - corners[:, None]
    serves = (cross(ins[:, None], towards) > -HAIR) & (cross(outs[:, None], towards) > -HAIR)
    pairs = np.argwhere(np.triu(serves & serves.T, k=1))
    # Short cuts block few others and leave plump parts. The cap keeps very detailed outlines quick.
    pairs = pairs[np.argsort(np.linalg.norm(towards[tuple(pairs.T)], axis=1), kind="stable")][: 40 * len(corners)]
    cuts = shapely.linestrings(corners[pairs])
    inside = shapely.relate_pattern(cuts, outline, "1FF******")
    pairs, cuts = pairs[inside], cuts[inside]
    chosen = []
    while len(pairs):
        # Serve first the corners that have the least choice.
        best = int(np.bincount(pairs.ravel())[pairs].min(axis=1).argmin())
        chosen.append(pairs[best])
        clear = shapely.disjoint(cuts, cuts[best])
        pairs, cuts = pairs[clear], cuts[clear]
    return np.array(chosen, dtype=int).reshape(-1, 2)


def _cut_across(start: Floats, direction: Floats, walls: Floats) -> Floats:
    """From `start` to a hair past the first wall ahead, so that the two surely cross."""
    direction = direction / np.linalg.norm(direction)
    along, offset = walls[:, 1] - walls[:, 0], walls[:, 0] - start
    with np.errstate(divide="ignore", invalid="ignore"):
        distance, share = (
            cross(offset, along) / cross(direction, along),
            cross(offset, direction) / cross(direction, along),
        )
    distance[~((distance > HAIR) & (share > -HAIR) & (share < 1 + HAIR))] = np.inf
    if np.isinf(distance[hit := int(distance.argmin())]):
        return np.array([start, start])  # A hole touches the outline here, and has made the cut already.
    for end in walls[hit]:
        if np.linalg.norm(start + direction * distance[hit] - end) < 100 * HAIR:
            return np.array([start, end])
    return np.array([start, start + direction * (distance[hit] + HAIR)])
