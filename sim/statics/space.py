"""Where the pieces of any layout touch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.piece import Floats
from sim.stack.layout import TOUCH_GAP, Layout
from sim.statics.plane import Bools, inside_another, inside_table
from sim.statics.program import tangents
from sim.statics.rounds import LEVEL, Ball, Drum
from sim.statics.shapes import Shape, shape_of, table_shape
from sim.statics.touches import DIP, Meeting, OverlapError, Touches, joined, meet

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
        for touches in _by_plane(_touches(first, one, second, other)):
            middle = touches.points.mean(axis=0)
            normal = touches.normals[0]
            half_gap = normal * touches.gaps.mean() / 2
            first_can = first.can_push(one, middle - half_gap, normal, slack)
            if first_can and second.can_push(other, middle + half_gap, -normal, slack):
                yield _corners(touches)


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
