"""What is left standing when closed shapes are cut out."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.areas import size
from sim.pieces.notes import Note
from sim.pieces.outlines import polygons
from sim.workshop.shapes import united, welded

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
