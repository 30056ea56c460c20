"""How near a tower is to tipping, from either side of that limit."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.pieces.piece import Floats
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material
from sim.statics.plane import is_planar
from sim.statics.structure import planar_structure, spatial_structure

NARROW = 0.5
"""A support that is nowhere broader (mm) is a point or an edge, on which a piece rocks."""


def support(tower: Layout, placed: Placed) -> Floats | None:
    """The points on which a piece rests. None unless it touches the top of the tower, and nothing else."""
    try:
        points = _touches(tower[-1:], placed)
        touches_more = bool(tower) and len(_touches(tower[:-1], placed)) > 0
    except TeeterError:
        return None  # It is inside another.
    return points if len(points) and not touches_more else None


def _touches(others: Layout, placed: Placed) -> Floats:
    """With those and the table. They are taken as fixed, so that their own joints are not sought again."""
    layout = (*(replace(other, fixed=True) for other in others), placed)
    structure_of = planar_structure if is_planar(layout) else spatial_structure
    return structure_of(layout, Material()).contacts.points


def is_broad(points: Floats) -> bool:
    return not _from_above(points).buffer(-NARROW / 2).is_empty


def tipping_margin(layout: Layout, supports: Sequence[Floats]) -> float:
    """The least tilt at which the weight above a joint passes its edge (degrees). Negative if it has already."""
    centres = np.array([placed.pose.position for placed in layout])
    masses = [placed.piece.mass(Material().density) for placed in layout]
    loads = (np.average(centres[level:], axis=0, weights=masses[level:]) for level in range(len(layout)))
    return min(map(_of_joint, loads, supports))


def _of_joint(load: Floats, points: Floats) -> float:
    area = _from_above(points)
    plumb = shapely.Point(load[:2])
    is_over_it = isinstance(area, shapely.Polygon) and area.contains(plumb)
    line = shapely.shortest_line(area.boundary if is_over_it else area, plumb)
    pivot = points[np.linalg.norm(points[:, :2] - line.coords[0], axis=1).argmin()]
    angle = math.degrees(math.atan2(line.length, load[2] - pivot[2]))
    return angle if is_over_it else -angle


def _from_above(points: Floats) -> shapely.Geometry:
    return shapely.multipoints(points[:, :2]).convex_hull
