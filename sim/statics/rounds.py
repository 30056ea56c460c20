"""Balls and cylinders, exactly: a push on something round points at its middle, so it cannot keep it from rolling."""

import math
from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.layout import TOUCH_GAP
from sim.statics.contacts import FLUSH
from sim.statics.hull import dot_3d, unit
from sim.statics.program import cross_3d
from sim.statics.touches import DIP, NO_TOUCHES, OverlapError, Touches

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
