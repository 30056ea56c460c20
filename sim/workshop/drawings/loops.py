"""The shapes that a drawing's lines close, and what is left standing when those are cut out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import Polygon

from sim.pieces.areas import require_untangled, size
from sim.pieces.outlines import polygons
from sim.pieces.piece import Floats
from sim.pieces.units import Note
from sim.workshop.sketch import pockets, united, welded

GAP = 0.015
"""Loose ends are joined across this share of the drawing's size: under a millimetre on a toy."""

UNSEEN = 1e-4
"""A gap or an overlap under this share of the size is rounding, and not worth a word."""

NEIGHBOURS = 6
"""A loose end looks for its partner among this many of the nearest, itself included."""

SHORTEST_LOOP = 3
"""A line's own two ends are joined only if it is this many times as long as the widest gap. Else it is a dash."""

OVERSHOOT = 2
"""Lines over this many times as long as the outline that they enclose were not drawn to enclose it."""


class Loops(NamedTuple):
    shapes: list[shapely.Geometry]
    """One that is in several parts has a line that crosses itself."""
    loose: list[shapely.LineString]


def find_loops(lines: Sequence[Floats], notes: list[Note], touching: str | None) -> Loops:
    """A line closes a shape alone, or end to end with others. What merely crosses it changes nothing."""
    drawn = (shapely.LineString(line).normalize() for line in lines if len(line) > 1)
    strings = [string for string in dict.fromkeys(drawn) if string.length]
    if not strings:
        return Loops([], [])
    require_untangled(strings)
    across = size(strings)
    unclosed = [string for string in strings if not string.is_closed]
    bridges = _bridges(unclosed, GAP * across) if unclosed else []
    if gaps := [bridge.length / across for bridge in bridges if bridge.length > UNSEEN * across]:
        notes.append(Note(f"Closed {len(gaps)} {'gaps' if gaps[1:] else 'gap'} of up to {max(gaps):.1%} of its size."))

    faces, links, ends, crossed = map(shapely.get_parts, shapely.polygonize_full([*unclosed, *bridges]))
    outsides = shapely.polygons(shapely.get_exterior_ring(faces))
    shapes = list(outsides)
    if touching != "cut":
        shapes = united(outsides, shapely.STRtree(outsides).query(outsides, "touches"))
    if len(shapes) < len(outsides) and not touching:
        notes.append(Note("A line joins two of its corners. If that separates two pieces, give --touching cut."))
    shapes += [_enclosed(ring) for ring in (*strings, *crossed) if ring.is_closed]
    shapes = [shape for shape in shapes if shape.area]

    loose = shapely.line_merge(shapely.MultiLineString([*links, *ends]))
    for pocket in polygons(pockets(loose, GAP * across / 2)):
        if _is_outline(pocket, loose, shapes):
            shapes.append(pocket)
            loose -= pocket.exterior.buffer(GAP * across)
    return Loops(shapes, [line for line in shapely.get_parts(loose) if line.length])


def _is_outline(pocket: shapely.Polygon, loose: shapely.Geometry, shapes: Sequence[shapely.Geometry]) -> bool:
    """Lines that run past their corners still make an outline, but never a hole. Nor do guides that happen to cross."""
    larger = [shape for shape in shapes if shape.area > pocket.area]
    if not larger:
        return True
    if pocket.intersects(larger).any():
        return False
    sides = [line for line in shapely.get_parts(loose) if line.dwithin(pocket, UNSEEN * pocket.length)]
    return bool(sum(side.length for side in sides) < OVERSHOOT * pocket.length)


def _enclosed(ring: shapely.LineString) -> shapely.Geometry:
    return shapely.build_area(shapely.node(ring))


def _bridges(lines: list[shapely.LineString], reach: float) -> list[shapely.LineString]:
    """Short lines between the points at which only one line ends. The nearest are paired first."""
    all_ends = shapely.get_coordinates(shapely.get_point(np.array(lines)[:, None], [0, -1]))  # Two for each line.
    _, rows, counts = np.unique(all_ends, axis=0, return_index=True, return_counts=True)
    ends = all_ends[rows[counts == 1]]
    owners = rows[counts == 1] // 2
    distances, neighbours = KDTree(ends).query(ends, NEIGHBOURS, distance_upper_bound=reach)  # [end, rank]
    free = set(range(len(ends)))
    bridges = []
    for index in distances.argsort(axis=None).tolist():
        one = index // NEIGHBOURS
        other = neighbours.flat[index]
        is_pair = one != other and one in free and other in free
        if is_pair and (owners[one] != owners[other] or lines[owners[one]].length > SHORTEST_LOOP * reach):
            free -= {one, other}
            bridges.append(shapely.LineString(ends[[one, other]]))
    return bridges


# What is left standing

TOUCHING = 1e-3
"""Lines that are within this share of the size touch: that is less than any kerf, on a toy."""

ALIKE = 0.98
"""A shape that covers this share of another is a copy of it."""

ANOTHER_WAY = {
    "flush": "Cut out a shape that touches the edge from inside. If it is part of the wood, give --touching join.",
    "abutting": "Kept apart shapes that only touch. If they are one piece, give --touching join.",
    "overlapping": "Joined shapes that overlap. To cut the smaller from the larger, give --touching cut.",
}


def nested(unsorted: Sequence[Polygon], touching: str | None, notes: list[Note]) -> list[Polygon]:
    """The bodies. A shape within another is a hole, and one within that is wood again."""
    shapes = _without_copies(unsorted)
    slack = TOUCHING * np.array([size(shape) for shape in shapes])
    grown = shapely.buffer(shapes, slack, join_style="mitre")
    shrunk = shapely.buffer(shapes, -slack, join_style="mitre")
    pairs = shapely.STRtree(shapes).query(grown, "intersects")
    pairs = pairs[:, pairs[0] < pairs[1]]
    larger, smaller = pairs

    shapely.prepare([*grown, *shrunk])
    inside = shapely.covers(shrunk[larger], shapes[smaller])
    flush = shapely.covers(grown[larger], shapes[smaller]) & ~inside
    abutting = ~shapely.intersects(shrunk[larger], shrunk[smaller]) & ~flush & ~inside
    overlapping = ~(inside | flush | abutting)
    is_outermost = ~np.isin(larger, smaller[inside | flush])
    cuts = {None: inside | flush, "join": inside, "cut": inside | flush | (overlapping & is_outermost)}[touching]
    joins = ~cuts if touching == "join" else ~cuts & overlapping
    for note, found in zip(ANOTHER_WAY.values(), (flush, abutting, overlapping), strict=True):
        if not touching and (found & is_outermost).any():
            notes.append(Note(note))

    # Or rounding would leave a wall across the mouth of a slot.
    for outer, inner in pairs[:, flush & cuts].T:
        shapes[inner] |= shapes[inner].buffer(2 * slack[outer], join_style="mitre") & (grown[outer] - shrunk[outer])
    depths = np.zeros(len(shapes), int)
    for outer, inner in sorted(pairs[:, cuts].T.tolist()):
        depths[inner] = max(depths[inner], depths[outer] + 1)
    bodies: list[Polygon] = []
    for depth in range(depths.max(), -1, -1):
        holes = shapely.union_all(bodies)
        level = np.where(depths == depth, shapes, Polygon())
        links = pairs[:, joins & (depths[larger] == depths[smaller])]
        groups = united(level, links)
        if touching == "join":
            groups = list(map(welded, groups))
        bodies = [body for group in groups for body in polygons(group - holes)]
    return bodies


def _without_copies(shapes: Sequence[Polygon]) -> np.ndarray:
    """Largest first. A line that is drawn twice is cut once."""
    ranked = np.array(sorted(shapes, key=lambda shape: -shape.area))
    larger, smaller = shapely.STRtree(ranked).query(ranked, "intersects")
    areas = shapely.area(ranked)
    may_be = (larger < smaller) & (areas[smaller] > ALIKE * areas[larger])
    shared = shapely.area(ranked[larger[may_be]] & ranked[smaller[may_be]])
    return np.delete(ranked, smaller[may_be][shared > ALIKE * areas[larger[may_be]]])
