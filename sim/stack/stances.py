"""The ways in which a piece stands alone on a table."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sphere
from sim.stack.pose import Pose

STEADY = 5.0
"""A stance that takes this much tilt (degrees) is steady enough to wait in."""

FLAT = 0.02
"""A solid's corners that are this close to the table (mm) are part of its base: a file's rounding, and no more."""

SAME = math.cos(math.radians(1))
"""Two bases whose normals meet at a blunter cosine are one."""


class Stance(NamedTuple):
    pose: Pose
    margin: float
    """The tilt to the left or right that tips it (degrees). For a solid, the least in any direction."""


def stances(piece: Piece) -> list[Stance]:
    """A cut-out's are all on its sawn edge. A ball has none, and nor has a cylinder on its side, for they roll."""
    if isinstance(piece, Cutout):
        return _on_edges(piece)
    if isinstance(piece, Sphere):
        return []
    if isinstance(piece, Cylinder):
        margin = math.degrees(math.atan2(piece.diameter, piece.height))
        return [Stance(Pose(z=piece.height / 2, angle=angle), margin) for angle in (0.0, 180.0)]
    return [_on_base(piece, down) for down in _base_normals(piece)]


def _on_edges(piece: Cutout) -> list[Stance]:
    """One for each edge of its convex hull that has the centre of mass above it."""
    found = []
    corners = piece.hull @ (1, 1j)  # As x + iz, so that a product turns them.
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        turn = abs(end - start) / (end - start)  # It lays this edge level, under the centre.
        left = start * turn
        right = end * turn
        if left.real < 0 < right.real:
            centre_height = float(-left.imag)
            to_nearer_end = min(-left.real, right.real)
            pose = Pose(z=centre_height, angle=math.degrees(np.angle(turn)))
            found.append(Stance(pose, math.degrees(math.atan2(to_nearer_end, centre_height))))
    return found


def _base_normals(piece: Piece) -> list[Floats]:
    """Of the faces of its convex hull that can have the centre of mass above them."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(piece.corners)
    normals = hull.equations[:, :3]
    triangles = piece.corners[hull.simplices]  # [face, corner, (x, y, z)]
    # Seen along the normal, the centre is in a triangle if it is on the same side of all three edges.
    sides = np.vecdot(np.cross(triangles, np.roll(triangles, 1, axis=1)), normals[:, None]).round(9)
    under_centre = (sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)
    found: list[Floats] = []
    for normal in normals[under_centre]:
        if all(normal @ other < SAME for other in found):
            found.append(normal)
    return found


def _on_base(piece: Piece, down: Floats) -> Stance:
    """With this direction of its own pointing at the table."""
    x, y, z = (down.round(12) + 0.0).tolist()  # Adding 0 turns -0 into 0, which atan2 tells apart.
    angle = math.degrees(math.atan2(0 - x, 0 - z))
    lean = math.degrees(math.atan2(y, math.hypot(x, z)))
    pose = Pose(z=piece.furthest(down), angle=angle, lean=0 - lean)
    corners = pose.carry(piece.corners)
    base = shapely.multipoints(corners[corners[:, 2] < FLAT, :2]).convex_hull
    to_nearest_edge = base.boundary.distance(shapely.Point(0, 0))
    return Stance(pose, math.degrees(math.atan2(to_nearest_edge, pose.z)))


def at_ease(piece: Piece) -> Pose:
    """The steady stance that is nearest to how the piece was drawn or modelled.

    Without one, a cut-out lies flat, a cylinder lies on its side, and any other solid takes its steadiest.
    """
    found = stances(piece)
    steady = [stance.pose for stance in found if stance.margin > STEADY]
    if isinstance(piece, Cutout):
        lying_flat = Pose(z=piece.thickness / 2, lean=90)
        return min(steady, key=lambda pose: abs(pose.angle), default=lying_flat)
    if steady:
        return max(steady, key=_uprightness)
    if isinstance(piece, Cylinder):
        return Pose(z=piece.radius, angle=90)
    if isinstance(piece, Sphere):
        return Pose(z=piece.radius)
    return max(found, key=lambda stance: stance.margin).pose


def _uprightness(pose: Pose) -> float:
    """The cosine between the piece's own z and the table's."""
    return math.cos(math.radians(pose.angle)) * math.cos(math.radians(pose.lean))
