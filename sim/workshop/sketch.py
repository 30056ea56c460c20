"""What any file comes down to: areas of wood and paint, in the file's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely
from scipy.spatial import KDTree

from sim.errors import TeeterError
from sim.pieces.areas import faces, noded, size
from sim.pieces.outlines import polygons
from sim.pieces.piece import Floats

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "px": 25.4 / 96, "pt": 25.4 / 72, "pc": 25.4 / 6}
"""In each unit."""

GAP = 0.015
"""Loose ends are joined across this share of the drawing's size: under a millimetre on a toy."""

BOXY, CONCAVE = 0.9, 0.93
"""A box fills this share of its bounds, for its corners may be round; an animal, under that share of its hull."""

LARGE = 0.1
"""A shape that covers this share of a box is more than a brick's eye."""

BACKGROUND = "Left out a background or a frame. If that is the piece, give --keep-background."


class Aside(str):
    """A note of what is usual, and no cause for a warning."""


@dataclass
class Sketch:
    wood: shapely.Geometry
    paint: list[tuple[str, shapely.Geometry]] = field(default_factory=list)
    """Colours and their shapes, in painting order."""
    unit: float | None = None
    """Millimetres in one of its units, if the file says."""
    doubt: str = ""
    """Why that is unknown, or only assumed."""
    depths: list[tuple[shapely.Geometry, float]] = field(default_factory=list)
    """How thick it is where, if the file says."""
    notes: list[str] = field(default_factory=list)
    picture: bool = False
    """Drawn to be looked at, not to be cut: what lies in a hole belongs to the animal."""


def solid(shape: shapely.Geometry) -> shapely.Geometry:
    """Without its holes."""
    return shapely.union_all([shapely.Polygon(part.exterior) for part in polygons(shape)])


def largest(shape: shapely.Geometry) -> shapely.Polygon:
    return max(polygons(shape), key=lambda part: part.area, default=shapely.Polygon())


def is_box(shape: shapely.Geometry) -> bool:
    return bool(shape.area > BOXY * shape.envelope.area)


def is_figure(shape: shapely.Geometry) -> bool:
    """Rather than an eye, or a plain hole."""
    return bool(shape.area < CONCAVE * shape.convex_hull.area)


def unframe(sketch: Sketch) -> None:
    """A box with an animal cut out of it is the sheet, and the hole is the piece."""
    sheet = largest(solid(sketch.wood))
    hole = solid(largest(holes := sheet - sketch.wood))
    # A sheet to cut from may be far larger than the animal. In a picture, a small hole is a mouth.
    if is_box(sheet) and is_figure(hole) and (not sketch.picture or hole.area > LARGE * sheet.area):
        sketch.wood = holes
        sketch.notes.append(BACKGROUND)


def enclosed(lines: Sequence[Floats]) -> tuple[shapely.Geometry, list[shapely.Geometry], list[str]]:
    """What is left standing when these lines are cut; the lines that cut nothing off; and notes.

    Shapes that overlap are one. A shape that lies within another is a hole, and one within that is wood again.
    """
    if not (strings := [string for line in lines if len(line) > 1 and (string := shapely.LineString(line)).length]):
        return shapely.Polygon(), [], []
    whole, net = size(strings), noded(strings)
    bridges = _bridges(shapely.get_parts(net), GAP * whole)
    if bridges:
        net = shapely.union_all([net, *bridges])
    parts = faces(net)
    holes = [shapely.Polygon(ring) for part in parts for ring in part.interiors]
    inside, _ = shapely.STRtree(holes).query(shapely.point_on_surface(parts), "within")
    wood = shapely.union_all(parts[np.bincount(inside, minlength=len(parts)) % 2 == 0])
    loose = list(shapely.get_parts(shapely.line_merge(net - wood.boundary.buffer(whole * 1e-9) if wood.area else net)))
    gaps = [bridge.length for bridge in bridges if bridge.length > whole * 1e-4]
    notes = (
        [f"Closed {len(gaps)} gap{'s' * (len(gaps) > 1)} of up to {max(gaps) / whole:.1%} of its size."] if gaps else []
    )
    return wood, loose, notes


def require_closed(wood: shapely.Geometry, loose: Sequence[shapely.Geometry], down: bool = False) -> None:
    """Or an open outline would silently give its eye for the animal. `down` is for files whose y points down."""
    bent = (line for line in loose if not line.is_closed and line.convex_hull.area > GAP * line.length**2)
    longest = max(bent, key=lambda line: line.length, default=None)
    if longest and longest.length > wood.length:
        ends = " and ".join(
            f"({x:.5g}, {(-y if down else y) + 0:.5g})" for x, y in (longest.coords[0], longest.coords[-1])
        )
        raise TeeterError(f"the outline is open between {ends}. Join its ends there.")


def _bridges(lines: np.ndarray, reach: float) -> list[shapely.Geometry]:
    """Short lines from each loose end to the nearest other, or else to the nearest line."""
    ends = shapely.get_coordinates(np.stack([shapely.get_point(lines, end) for end in (0, -1)], axis=1))
    _, first, count = np.unique(ends, axis=0, return_index=True, return_counts=True)
    points, owners = ends[first[count == 1]], first[count == 1] // 2
    bridges, free = [], set(range(len(points)))
    distances, nearest = KDTree(points).query(points, 6, distance_upper_bound=reach)
    for a, rank in zip(*np.unravel_index(distances.argsort(axis=None), distances.shape), strict=True):
        if (
            (b := nearest[a, rank]) != a
            and {a, b} <= free
            and (owners[a] != owners[b] or lines[owners[a]].length > 3 * reach)
        ):
            free -= {a, b}
            bridges.append(shapely.LineString(points[[a, b]]))
    tree = shapely.STRtree(lines)
    for a in sorted(free):
        end = shapely.Point(points[a])
        if near := [lines[n] for n in tree.query(end, "dwithin", reach) if n != owners[a]]:
            start, stop = shapely.get_coordinates(shapely.shortest_line(end, min(near, key=end.distance)))
            bridges.append(shapely.LineString([start, stop + (stop - start) * 1e-3]))  # A little too far, to be sure.
    return bridges
