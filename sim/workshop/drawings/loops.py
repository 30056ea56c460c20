"""The shapes that a drawing's lines close, and the lines that close none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sim.pieces.areas import require_untangled, size
from sim.pieces.notes import Note
from sim.pieces.outlines import polygons
from sim.pieces.piece import Floats
from sim.workshop.shapes import pockets, united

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
        notes.append(Note("A line joins two of its corners. If that parts two pieces, give --touching cut."))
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
