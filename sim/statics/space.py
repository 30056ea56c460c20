"""Where the pieces of any layout touch."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sphere
from sim.pieces.triangles import unit
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Layout, Placed
from sim.stack.pose import Pose
from sim.stack.silhouette import CACHED_PIECES
from sim.statics.contacts import FLUSH, OVERRUN, SHARP
from sim.statics.plane import Bools, inside_another, inside_table
from sim.statics.program import cross_3d, tangents
from sim.statics.touches import DIP, NO_TOUCHES, Hull, Meeting, OverlapError, Touches, dot_3d, joined, meet

# Balls and cylinders, exactly: a push on something round points at its middle, so it cannot keep it from rolling.

LEVEL = math.radians(0.1)
"""Under a round piece, a smaller slope counts as level. No simulated block comes to rest quite level."""

STEEP = math.sqrt(0.5)
"""A push whose direction has a smaller share along a cylinder's axis is on its round side, or on the rim near that."""


class Ball(NamedTuple):
    centre: Floats
    radius: float

    def nearest(self, point: Floats) -> Floats:
        return self.centre + _shortened(point - self.centre, self.radius)

    def touch(self, nearest: Floats) -> Touches:
        """With the part whose nearest point this is. The ball is the second of the two."""
        distance = math.dist(self.centre, nearest)
        gap = distance - self.radius
        if gap < -TOUCH_GAP - FLUSH:
            raise OverlapError
        if gap >= TOUCH_GAP:
            return NO_TOUCHES
        normals = _levelled((self.centre - nearest)[None] / distance)
        return Touches(self.centre - normals * (self.radius + gap / 2), normals, np.array([gap]))


class Drum(NamedTuple):
    """A cylinder. Its touches are found on a fine prism, and then moved to where they are on the true one."""

    centre: Floats
    axis: Floats
    radius: float
    height: float

    def nearest(self, point: Floats) -> Floats:
        across = self.from_axis(point)
        along = point - self.centre - across
        return self.centre + _shortened(across, self.radius) + _shortened(along, self.height / 2)

    def true_normals(self, touches: Touches, other: "Drum | None") -> Touches:
        """For corners on its prism's faces. Those of another's round side push from that one's axis."""
        sources = touches.points
        if other:
            on_other_side = abs(touches.normals @ other.axis) < 2 * DIP
            sources = sources - on_other_side[:, None] * other.from_axis(sources)
        on_side = abs(touches.normals @ self.axis) < STEEP
        normals = touches.normals.copy()
        senses = np.sign(dot_3d(normals[on_side], self.from_axis(sources[on_side])))
        normals[on_side] = senses[:, None] * unit(self.from_axis(sources[on_side]))
        return touches._replace(normals=normals)

    def true_points(self, touches: Touches) -> Touches:
        """Each on its round side moves round the axis, until its normal points at that."""
        on_side = abs(touches.normals @ self.axis) < STEEP
        normals = touches.normals.copy()
        normals[on_side] = _levelled(normals[on_side])
        tangents = unit(cross_3d(normals[on_side], self.axis))
        points = touches.points.copy()
        points[on_side] -= tangents * dot_3d(points[on_side] - self.centre, tangents)[:, None]
        return Touches(points, normals, touches.gaps)

    def from_axis(self, points: Floats) -> Floats:
        offsets = points - self.centre
        return np.asarray(offsets - (offsets @ self.axis)[..., None] * self.axis)


def _shortened(vector: Floats, longest: float) -> Floats:
    return vector * longest / max(longest, float(np.linalg.norm(vector)))


def _levelled(normals: Floats) -> Floats:
    is_level = np.linalg.norm(normals[:, :2], axis=1, keepdims=True) < LEVEL
    return np.where(is_level, np.sign(normals) * [0, 0, 1], normals)


# A placed piece as convex parts, and which of their touches are on its true surface

UNDER_TABLE = 4000.0
"""The table reaches this far down (mm), so that nothing can be under it."""

PRISM_SIDES = 256
"""A cylinder's touches are found on a prism of this many, which strays by under a ten-thousandth of the radius."""

PROBE_RADIUS = 0.05
"""The surface is felt this far around a touch (mm): more than a corner may be past the end of its face."""

PROBES = np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16)
"""The directions in which it is felt, in the plane of the touch."""

RIDGE_STEP = 3 * PROBE_RADIUS
"""A ridge is felt this far from a touch (mm), so that the probes are clear of the part that it runs into."""

LEAST_FLAT = 3
"""A face is in the open if so many probes are. An edge that lies in the plane has only two."""


class Part:
    """A convex part in its piece's own axes. Few are near another piece, so its hull is made on demand."""

    def __init__(self, corners: Floats) -> None:
        self.corners = corners

    @cached_property
    def hull(self) -> Hull:
        return Hull.around(self.corners)


class Shape:
    """A piece in its pose. `exact` is the true form of a round one."""

    def __init__(self, parts: Sequence[Part], pose: Pose, exact: Ball | Drum | None = None) -> None:
        self.exact = exact
        self._parts = parts
        self._pose = pose
        self._hulls: dict[int, Hull] = {}
        if isinstance(exact, Ball):
            corners = [np.array([exact.centre - exact.radius, exact.centre + exact.radius])]
        else:
            turn = pose.rotation.T
            corners = [part.corners @ turn + pose.position for part in parts]
        self.low = np.array([each.min(axis=0) for each in corners])
        self.high = np.array([each.max(axis=0) for each in corners])
        """Each part's bounding box, as [part, 3]."""

    def hull(self, part: int) -> Hull:
        if part not in self._hulls:
            self._hulls[part] = self._parts[part].hull.posed(self._pose)
        return self._hulls[part]

    def nearest(self, part: int, point: Floats) -> Floats:
        return (self.exact or self.hull(part)).nearest(point)

    def can_push(self, part: int, point: Floats, normal: Floats, slack: float) -> bool:
        """Whether the whole piece can, at a point and in a direction in which this part alone could.

        It cannot if another part stands in the way, as at a seam. In a nook the way is barred too, but there an open
        face has that normal. So it is in a saddle, where a ridge leads into the open. `slack` is how far the normal
        may be out (radians).
        """
        if self._is_open(part, point, normal, slack):
            return True
        hull = self.hull(part)
        at = dot_3d(point - hull.starts, hull.along)
        is_through = np.linalg.norm(hull.starts + at[:, None] * hull.along - point, axis=1) < PROBE_RADIUS
        is_ridge = is_through & (abs(hull.along @ normal) < slack)
        steps = at[:, None] + [-RIDGE_STEP, RIDGE_STEP]
        edge, way = np.nonzero(is_ridge[:, None] & (steps > 0) & (steps < hull.lengths[:, None]))
        further = hull.starts[edge] + steps[edge, way, None] * hull.along[edge]
        return any(self._is_open(part, each, normal, slack) for each in further)

    def _is_open(self, part: int, point: Floats, normal: Floats, slack: float) -> bool:
        is_near = ((self.low < point + 2 * PROBE_RADIUS) & (point - 2 * PROBE_RADIUS < self.high)).all(axis=1)
        others = set(np.flatnonzero(is_near).tolist()) - {part}
        if not others:
            return True
        along, across = tangents(normal[None])
        ring = point + PROBE_RADIUS * (PROBES.real[:, None] * along + PROBES.imag[:, None] * across)
        lift = 2 * slack * PROBE_RADIUS * normal
        barred = np.zeros(len(ring), bool)
        for other in others:
            barred |= self.hull(other).outside(ring + lift) < FLUSH
        on_own_face = self.hull(part).outside(ring - lift) < 0
        return not barred.any() or int(np.count_nonzero(on_own_face & ~barred)) >= LEAST_FLAT


def shape_of(placed: Placed) -> Shape:
    piece = placed.piece
    centre = placed.pose.carry(piece.middle)
    exact: Ball | Drum | None = None
    if isinstance(piece, Sphere):
        exact = Ball(centre, piece.radius)
    elif isinstance(piece, Cylinder):
        exact = Drum(centre, placed.pose.rotation[:, 2], piece.radius, piece.height)
    return Shape(_parts(piece), placed.pose, exact)


@lru_cache(maxsize=1)
def table_shape() -> Shape:
    corners = product((-TABLE_WIDTH / 2, TABLE_WIDTH / 2), (-TABLE_DEPTH / 2, TABLE_DEPTH / 2), (-UNDER_TABLE, 0))
    return Shape([Part(np.array(list(corners)))], Pose())


@lru_cache(maxsize=CACHED_PIECES)
def _parts(piece: Piece) -> list[Part]:
    if isinstance(piece, Cylinder):
        rim = piece.radius * np.exp(2j * np.pi * np.arange(PRISM_SIDES) / PRISM_SIDES)
        ends = (-piece.height / 2, piece.height / 2)
        return [Part(np.array([(point.real, point.imag, z) for z in ends for point in rim]) + piece.middle)]
    return [Part(corners) for corners in piece.parts()]


# The whole layout

SAME_PATCH = np.cos(2 * DIP)
"""Touches of two parts lie in one plane if their normals are this alike (a cosine)."""

TRIM = 0.002
"""A patch does without corners that stand out by less than this share of its breadth. A disc keeps 64."""


class Patch(NamedTuple):
    """A point, a line or a convex area in which two bodies touch. Body 0 is the table, and the pieces follow."""

    first: int
    second: int
    corners: Touches


def patches(layout: Layout) -> list[Patch]:
    """Refuses pieces that are inside one another, or in the table."""
    shapes = [table_shape(), *map(shape_of, layout)]
    low = np.array([shape.low.min(axis=0) for shape in shapes])
    high = np.array([shape.high.max(axis=0) for shape in shapes])
    fixed = np.array([True, *(placed.fixed for placed in layout)])
    worth_trying = np.triu(_boxes_touch(low, high, low, high) & ~np.outer(fixed, fixed), k=1)
    found = []
    for first, second in np.argwhere(worth_trying).tolist():
        try:
            found += [Patch(first, second, corners) for corners in _between(shapes[first], shapes[second])]
        except OverlapError:
            placed = layout[second - 1]
            if first == 0:
                raise inside_table(placed) from None
            raise inside_another(placed, layout[first - 1]) from None
    return found


def _boxes_touch(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> Bools:
    """Each of some boxes with each of some others."""
    overlap = (low[:, None] < other_high + TOUCH_GAP) & (other_low < high[:, None] + TOUCH_GAP)
    return np.asarray(overlap.all(axis=-1))


def _between(first: Shape, second: Shape) -> Iterator[Touches]:
    """The corners of each patch in which a part of the first meets a part of the second."""
    has_ball = isinstance(first.exact, Ball) or isinstance(second.exact, Ball)
    slack = LEVEL if has_ball else DIP
    for one, other in np.argwhere(_boxes_touch(first.low, first.high, second.low, second.high)).tolist():
        bearing = []
        for touches in _by_plane(_touches(first, one, second, other)):
            middle = touches.points.mean(axis=0)
            normal = touches.normals[0]
            half_gap = normal * touches.gaps.mean() / 2
            first_can = first.can_push(one, middle - half_gap, normal, slack)
            if first_can and second.can_push(other, middle + half_gap, -normal, slack):
                bearing.append(_corners(touches))
        yield from _with_round_tips(bearing)


def _with_round_tips(bearing: list[Touches]) -> list[Touches]:
    """Of two convex parts, which have no nooks. As in the plane, tips push halfway between their faces."""
    if len(bearing) < 2:
        return bearing
    normals = np.array([each.normals[0] for each in bearing])
    tip = joined(*bearing)
    is_in_every_plane = np.ptp(tip.points @ normals.T, axis=0).max() < OVERRUN * TOUCH_GAP
    if not is_in_every_plane or (normals @ normals.T).min() >= SHARP:
        return bearing
    halfway = np.tile(unit(normals.sum(axis=0)), (len(tip.gaps), 1))
    return [_corners(tip._replace(normals=halfway))]


def _touches(first: Shape, one: int, second: Shape, other: int) -> Touches:
    if isinstance(second.exact, Ball):
        return second.exact.touch(first.nearest(one, second.exact.centre))
    if isinstance(first.exact, Ball):
        return first.exact.touch(second.nearest(other, first.exact.centre)).flipped()
    return _rounded(meet(first.hull(one), second.hull(other)), first.exact, second.exact)


def _rounded(meeting: Meeting, first: Drum | None, second: Drum | None) -> Touches:
    """All its touches. Those on a cylinder's prism are moved to the true cylinder."""
    if first:
        meeting = meeting._replace(on_first_faces=first.true_normals(meeting.on_first_faces, second))
    if second:
        meeting = meeting._replace(on_second_faces=second.true_normals(meeting.on_second_faces, first))
    touches = joined(*meeting)
    for drum in filter(None, (first, second)):
        touches = drum.true_points(touches)
    return touches


def _by_plane(touches: Touches) -> Iterator[Touches]:
    """Mostly there is one. Where edge stands on edge, each of their faces gives another."""
    while len(touches.gaps):
        alike = touches.normals @ touches.normals[0] > SAME_PATCH
        yield touches.take(alike)
        touches = touches.take(~alike)


def _corners(touches: Touches) -> Touches:
    """Those on the rim of their patch. They can bear whatever all of them can."""
    if len(touches.gaps) == 1:
        return touches
    in_plane = touches.points @ np.concatenate(tangents(touches.normals[:1])).T
    patch = shapely.convex_hull(shapely.multipoints(in_plane))
    if patch.area:
        breadth = 4 * patch.area / patch.length  # A disc's diameter, or a square's side.
        patch = patch.simplify(TRIM * breadth)
    distances = np.linalg.norm(shapely.get_coordinates(patch)[:, None] - in_plane, axis=-1)
    return touches.take(np.unique(distances.argmin(axis=1)))
