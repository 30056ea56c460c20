"""The ways in which a piece stands alone on a table."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sculpture, Sphere
from sim.stack.layout import TOUCH_GAP
from sim.stack.pose import Pose

STEADY = 5.0
"""A stance that takes this much tilt (degrees) is steady enough to wait in."""

FLAT = 0.02
"""A solid's corners that are this close to the table (mm) are part of its base: a file's rounding, and no more."""

SAME = math.cos(math.radians(1))
"""Two bases whose normals meet at a blunter cosine are one."""

TOPPLES = 15.0
"""A piece has toppled once it has turned this far (degrees) and is no higher. One that only rocks rises."""

GOES_OVER = 60.0
"""Or this far, however high it is."""

HEADINGS = 36
"""A solid is rocked in so many directions, and over each edge of its base."""

MOST_TRIES = 8
"""Of a solid's stances that are too narrow to be steady, so many are tried for whether they only rock."""


UP = np.array([0.0, 0.0, 1.0])


class Stance(NamedTuple):
    pose: Pose
    margin: float
    """The tilt to the left or right that first moves it (degrees). For a solid, the least in any direction."""


def stances(piece: Piece) -> list[Stance]:
    """A cut-out's are all on its sawn edge. A ball has none, and nor has a cylinder on its side, for they roll."""
    if isinstance(piece, Cutout):
        return _on_edges(piece)
    if isinstance(piece, Sphere):
        return []
    if isinstance(piece, Cylinder):
        to_rim = piece.radius - math.hypot(*piece.middle[:2])
        heights = {0.0: piece.furthest(-UP), 180.0: piece.furthest(UP)}
        return [Stance(Pose(z=z, angle=angle), math.degrees(math.atan2(to_rim, z))) for angle, z in heights.items()]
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
    return Stance(pose, _margin(_base(pose.carry(piece.corners)), pose))


def _base(corners: Floats) -> shapely.Geometry:
    return shapely.multipoints(corners[corners[:, 2] < corners[:, 2].min() + FLAT, :2]).convex_hull


def _margin(base: shapely.Geometry, pose: Pose) -> float:
    to_nearest_edge = base.boundary.distance(shapely.Point(pose.x, pose.y)) if base.area else 0
    return math.degrees(math.atan2(to_nearest_edge, pose.z))


def has_toppled(turn: float, rise: float) -> bool:
    """For a piece that has turned so far from where it rested (degrees), and whose centre has risen so far (mm)."""
    return turn > GOES_OVER or (turn > TOPPLES and rise < TOUCH_GAP)


def toppling_tilt(piece: Piece, pose: Pose) -> float:
    """The least tilt at which a piece that stands on the table goes over, and not only onto a next facet (degrees)."""
    return _margin(rocking_base(piece, pose), pose)


def rocking_base(piece: Piece, pose: Pose) -> shapely.Geometry:
    """The flat base on which it would tip at the tilts at which it really goes over, from above."""
    corners = pose.carry(piece.corners)
    base = _base(corners)
    if not base.area:
        return base
    sides = np.diff(shapely.get_coordinates(shapely.orient_polygons(base)) @ (1, 1j))
    headings = np.append(-1j * sides / abs(sides), np.exp(2j * np.pi * np.arange(HEADINGS) / HEADINGS))
    x, y, z = (corners - pose.position).T
    along = (headings.conj()[:, None] * (x + 1j * y)).real  # [heading, corner]
    profiles = shapely.convex_hull(shapely.linestrings(along, np.broadcast_to(z, along.shape)))
    axes = np.column_stack([-headings.imag, headings.real, np.zeros(len(headings))])
    inertia = piece.inertia_for(piece.mass())
    gyrations = (axes @ pose.rotation @ inertia.axes) ** 2 @ inertia.moments
    reaches = pose.z * np.tan(list(map(_goes_over, shapely.orient_polygons(profiles), gyrations)))
    # What is within its reach in every heading.
    far = 2 * max(reaches)
    boxes = [[reach - far * 1j, reach + far * 1j, -far + far * 1j, -far - far * 1j] for reach in reaches]
    turned = np.array(boxes) * headings[:, None] + complex(pose.x, pose.y)
    return shapely.intersection_all(shapely.polygons(np.stack([turned.real, turned.imag], axis=-1)))


class _Pivot(NamedTuple):
    """A corner over which a piece rocks. It comes onto it from the side before it."""

    corner: complex
    """From the centre."""
    rolled: float
    """How far along the table it then is (mm)."""
    tilt: float
    """That takes the centre over it (radians)."""


def _goes_over(profile: shapely.Polygon, gyration: float) -> float:
    """The tilt to the right at which a convex outline round the origin rolls on until it has toppled (radians).

    `gyration` is its inertia for a unit mass (mm²).
    """
    pivots = _pivots(profile)
    while _is_caught(pivots, gyration):
        steeper = next(number for number, pivot in enumerate(pivots) if pivot.tilt > pivots[0].tilt)
        pivots = pivots[steeper:]
    return max(0.0, pivots[0].tilt)


def _pivots(profile: shapely.Polygon) -> list[_Pivot]:
    """Those that it can rock over to the right before it has toppled."""
    ring = shapely.get_coordinates(profile)[:-1] @ (1, 1j)
    on_table = ring.imag < ring.imag.min() + FLAT
    corners = np.roll(ring, -np.where(on_table, ring.real, -np.inf).argmax())
    sides = np.diff(corners, prepend=corners[0] - 1)
    turns = np.degrees(np.unwrap(np.angle(sides)))
    seen = corners * sides.conj() / abs(sides)
    pivots = []
    for corner, rolled, turn, at in zip(corners, abs(sides).cumsum(), turns, seen, strict=True):
        if has_toppled(turn, rise=seen[0].imag - at.imag):
            break
        pivots.append(_Pivot(corner, rolled, math.atan2(at.real, -at.imag)))
    return pivots


def _is_caught(pivots: list[_Pivot], gyration: float) -> bool:
    """Whether a later one stops it, once a tilt has just taken it over the first. Energies are heights (mm)."""
    tilt = pivots[0].tilt
    energy = abs(pivots[0].corner) - pivots[0].rolled * math.sin(tilt)
    for last, pivot in pairwise(pivots):
        floor = -pivot.rolled * math.sin(tilt)
        landing = floor + abs(pivot.corner) * math.cos(pivot.tilt - tilt)
        # It keeps its angular momentum about the corner on which it lands.
        shared = gyration + (last.corner * pivot.corner.conjugate()).real
        kept = shared**2 / (gyration + abs(last.corner) ** 2) / (gyration + abs(pivot.corner) ** 2)
        energy = landing + kept * (energy - landing)
        if pivot.tilt > tilt and energy < floor + abs(pivot.corner):
            return True
    return False


def at_ease(piece: Piece) -> Pose:
    """The steady stance that is nearest to how the piece was drawn or modelled.

    Without one, a cut-out lies flat, a cylinder lies on its side, and any other solid takes its steadiest.
    """
    found = stances(piece)
    if isinstance(piece, Cutout):
        steady = [stance.pose for stance in found if stance.margin > STEADY]
        lying_flat = Pose(z=piece.thickness / 2, lean=90)
        return min(steady, key=lambda pose: abs(pose.angle), default=lying_flat)
    for number, (pose, margin) in enumerate(sorted(found, key=lambda stance: -_uprightness(stance.pose))):
        if margin > STEADY or (
            number < MOST_TRIES and isinstance(piece, Sculpture) and toppling_tilt(piece, pose) > STEADY
        ):
            return pose
    if isinstance(piece, Cylinder | Sphere):
        return rolled_to_rest(piece)
    return max(found, key=lambda stance: stance.margin).pose


def rolled_to_rest(piece: Cylinder | Sphere) -> Pose:
    """On its round side, with its centre of mass as low as it can be."""
    is_ball = isinstance(piece, Sphere)
    down = -piece.middle * (1, 1, is_ball)
    if not down.any():
        return Pose(z=piece.radius, angle=0 if is_ball else 90)
    return _on_base(piece, down / np.linalg.norm(down)).pose


def _uprightness(pose: Pose) -> float:
    """The cosine between the piece's own z and the table's."""
    return math.cos(math.radians(pose.angle)) * math.cos(math.radians(pose.lean))
