"""How near a tower is to tipping, from either side of that limit."""

import math

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.pieces.piece import Floats
from sim.stack.layout import Layout
from sim.stack.material import Material
from sim.statics.plane import is_planar
from sim.statics.structure import planar_structure, spatial_structure

NARROW = 0.5
"""A support that is nowhere broader (mm) is a point or an edge, on which a piece rocks."""


def supports(layout: Layout) -> list[Floats] | None:
    """The points on which each piece rests. None unless each touches the one before it, and no other."""
    structure_of = planar_structure if is_planar(layout) else spatial_structure
    try:
        contacts = structure_of(layout, Material()).contacts
    except TeeterError:
        return None  # Two pieces are inside one another.
    joints = [(lower, lower + 1) for lower in range(len(layout))]
    if set(map(tuple, contacts.pairs.tolist())) != set(joints):
        return None
    return [contacts.points[contacts.pairs[:, 0] == lower] for lower, _ in joints]


def is_broad(support: Floats) -> bool:
    return not _from_above(support).buffer(-NARROW / 2).is_empty


def tipping_margin(layout: Layout, points: list[Floats]) -> float:
    """The least tilt at which the weight above a joint passes its edge (degrees). Negative if it has already."""
    centres = np.array([placed.pose.position for placed in layout])
    masses = [placed.piece.mass(Material().density) for placed in layout]
    loads = (np.average(centres[level:], axis=0, weights=masses[level:]) for level in range(len(layout)))
    return min(map(_of_joint, loads, points))


def _of_joint(load: Floats, support: Floats) -> float:
    area = _from_above(support)
    plumb = shapely.Point(load[:2])
    is_over_it = isinstance(area, shapely.Polygon) and area.contains(plumb)
    line = shapely.shortest_line(area.boundary if is_over_it else area, plumb)
    pivot = support[np.linalg.norm(support[:, :2] - line.coords[0], axis=1).argmin()]
    angle = math.degrees(math.atan2(line.length, load[2] - pivot[2]))
    return angle if is_over_it else -angle


def _from_above(support: Floats) -> shapely.Geometry:
    return shapely.multipoints(support[:, :2]).convex_hull
