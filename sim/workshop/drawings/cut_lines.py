"""What is left standing when a drawing's lines are cut."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from sim.errors import TeeterError
from sim.pieces.areas import faces, noded, size
from sim.pieces.notes import Note
from sim.pieces.piece import Floats

GAP = 0.015
"""Loose ends are joined across this share of the drawing's size: under a millimetre on a toy."""

UNSEEN_GAP = 1e-4
"""A gap under this share of the size is rounding, and not worth a word."""

ON_EDGE = 1e-9
"""A line within this share of the size from the wood's edge is that edge, but for rounding."""

STRAIGHT = 0.015
"""A line whose hull has less area than this share of its length squared is a guide, and no outline."""

NEIGHBOURS = 6
"""A loose end looks for its partner among this many of the nearest, itself included."""

SHORTEST_LOOP = 3
"""A line's own two ends are joined only if it is this many times as long as the widest gap. Else it is a dash."""

OVERSHOOT = 1e-3
"""A bridge to a line goes too far by this share of its length, so that rounding cannot leave it short."""


class Cut(NamedTuple):
    wood: shapely.Geometry
    loose: list[shapely.LineString]
    """The lines that cut nothing off."""
    notes: list[Note]


def cut_along(lines: Sequence[Floats]) -> Cut:
    """Shapes that overlap are one. A shape that lies within another is a hole, and one within that is wood again."""
    strings = [shapely.LineString(line) for line in lines if len(line) > 1]
    strings = [string for string in strings if string.length]
    if not strings:
        return Cut(shapely.Polygon(), [], [])
    across = size(strings)
    net = noded(strings)
    bridges = _bridges(shapely.get_parts(net), GAP * across)
    if bridges:
        net = shapely.union_all([net, *bridges])
    wood = _enclosed(net)
    unused = net - wood.boundary.buffer(across * ON_EDGE) if wood.area else net
    loose = list(shapely.get_parts(shapely.line_merge(unused)))
    return Cut(wood, loose, _gap_notes(bridges, across))


def require_closed(wood: shapely.Geometry, loose: Sequence[shapely.LineString], *, y_down: bool = False) -> None:
    """Or an open outline would silently give its eye for the animal. The error counts y as the file does."""
    bent = [line for line in loose if not line.is_closed and line.convex_hull.area > STRAIGHT * line.length**2]
    longest = max(bent, key=lambda line: line.length, default=None)
    if longest is None or longest.length <= wood.length:
        return
    start = _place(*longest.coords[0], y_down=y_down)
    end = _place(*longest.coords[-1], y_down=y_down)
    raise TeeterError(f"the outline is open between {start} and {end}. Join its ends there.")


def _place(x: float, y: float, *, y_down: bool) -> str:
    return f"({x:.5g}, {-y if y_down else y:z.5g})"


def _enclosed(net: shapely.Geometry) -> shapely.Geometry:
    """The faces that lie in an even number of holes."""
    parts = faces(net)
    holes = [shapely.Polygon(ring) for part in parts for ring in part.interiors]
    in_a_hole, _ = shapely.STRtree(holes).query(shapely.point_on_surface(parts), "within")
    nesting = np.bincount(in_a_hole, minlength=len(parts))
    return shapely.union_all(parts[nesting % 2 == 0])


def _gap_notes(bridges: list[shapely.LineString], across: float) -> list[Note]:
    gaps = [bridge.length for bridge in bridges if bridge.length > across * UNSEEN_GAP]
    if not gaps:
        return []
    noun = "gap" if len(gaps) == 1 else "gaps"
    return [Note(f"Closed {len(gaps)} {noun} of up to {max(gaps) / across:.1%} of its size.")]


def _bridges(lines: np.ndarray, reach: float) -> list[shapely.LineString]:
    """Short lines from each loose end to the nearest other, or else to the nearest line."""
    ends, owners = _loose_ends(lines)
    bridges = []
    free = set(range(len(ends)))
    for one, other in _near_pairs(ends, reach):
        if one not in free or other not in free:
            continue
        if owners[one] != owners[other] or lines[owners[one]].length > SHORTEST_LOOP * reach:
            free -= {one, other}
            bridges.append(shapely.LineString([ends[one], ends[other]]))

    tree = shapely.STRtree(lines)
    for index in sorted(free):
        end = shapely.Point(ends[index])
        near = [lines[found] for found in tree.query(end, "dwithin", reach) if found != owners[index]]
        if near:
            bridges.append(_bridge_to(min(near, key=end.distance), end))
    return bridges


def _loose_ends(lines: np.ndarray) -> tuple[Floats, np.ndarray]:
    """The points at which only one line ends, and for each the index of that line."""
    both_ends = np.stack([shapely.get_point(lines, 0), shapely.get_point(lines, -1)], axis=1)
    ends = shapely.get_coordinates(both_ends)  # Two rows for each line.
    _, rows, counts = np.unique(ends, axis=0, return_index=True, return_counts=True)
    loose_rows = rows[counts == 1]
    return ends[loose_rows], loose_rows // 2


def _near_pairs(points: Floats, reach: float) -> list[tuple[int, int]]:
    """The indices of points that are within reach of each other, closest first."""
    distances, neighbours = KDTree(points).query(points, NEIGHBOURS, distance_upper_bound=reach)  # [point, rank]
    pairs = []
    for flat_index in distances.argsort(axis=None).tolist():
        point, rank = divmod(flat_index, NEIGHBOURS)
        neighbour = int(neighbours[point, rank])
        if neighbour != point and np.isfinite(distances[point, rank]):
            pairs.append((point, neighbour))
    return pairs


def _bridge_to(line: shapely.LineString, end: shapely.Point) -> shapely.LineString:
    start, stop = shapely.get_coordinates(shapely.shortest_line(end, line))
    return shapely.LineString([start, stop + (stop - start) * OVERSHOOT])
