"""Carrying a piece to where it is aimed without ploughing through others.

It goes straight if it can, even under an overhang. Otherwise it goes over the top, and waits above its aim.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
import shapely

from sim.games.assists.silhouette import depths, silhouette, silhouette_in_place
from sim.pieces.piece import Floats
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.statics.plane import Bools

MARGIN = 0.6
"""A carried piece keeps this far from others (mm)."""

SPACING = 1.5
"""A way is tried at points this far apart (mm). Twice the margin and the thinnest wood are more."""

SLACK = 4.0
"""An aim that is no deeper in another piece (mm) means "beside it", and not "over it"."""

STRIDE = 9.0
"""The hand is sent no further ahead (mm), which is enough for its top speed."""

CAREFUL_STRIDE = 4.0
ELBOW_ROOM = 10.0
"""And only so far with another piece this near (mm), or it would swing wide at a corner."""

TURN_STRIDE = 12.0
"""Likewise for turning (degrees)."""

HEADROOM = 3.0
"""It crosses over others with this much to spare (mm)."""

UP = np.array([0.0, 1.0])

WAYS_OUT = [np.array([math.cos(angle), math.sin(angle)]) for angle in np.radians([0, 30, 60, 120, 150, 180])]

NUDGES = np.array(
    sorted(
        (nudge for nudge in product(np.arange(-SLACK, SLACK + 1), repeat=2) if math.hypot(*nudge) <= SLACK),
        key=lambda nudge: (abs(nudge[0]), abs(nudge[1])),
    )
)
"""As [nudge, (x, z)]. Those that keep the x come first, for that decides where a piece comes down."""


def next_pose(held: Placed, aim: Pose, others: Iterable[Placed]) -> Pose:
    """Where to send the hand in this tick."""
    pose = held.pose
    here = np.array([pose.x, pose.z])
    target = np.array([aim.x, aim.z])
    neighbours = [other for other in others if _may_be_in_the_way(other, held, aim)]
    if not neighbours:
        return aim

    turned = _turned_towards(pose, aim)
    room = _Room(held, turned, neighbours)
    if room.is_empty:
        return turned._replace(x=aim.x, z=aim.z)
    waypoint = None if room.is_cramped(here) else room.waypoint(here, target)
    if waypoint is None:
        if math.dist(here, target) < SLACK and room.is_covered(here):
            return pose  # Merely to take hold of a piece must not pull it out of a pile.
        # It must come out as it is. If it is wedged, only force will do.
        turned = pose
        room = _Room(held, pose, neighbours)
        waypoint = room.way_out(here, target)
        if waypoint is None:
            turned = _turned_towards(pose, aim)
            waypoint = target

    stride = CAREFUL_STRIDE if room.is_near(here) else STRIDE
    distance = math.dist(here, waypoint)
    x, z = (here + (waypoint - here) * stride / max(stride, distance)).tolist()
    return turned._replace(x=x, z=z)


def _may_be_in_the_way(other: Placed, held: Placed, aim: Pose) -> bool:
    within = other.piece.reach + held.piece.reach + ELBOW_ROOM
    left, right = sorted((held.pose.x, aim.x))
    is_between = left - within < other.pose.x < right + within
    return is_between and other.pose.z + within > min(held.pose.z, aim.z)


def _turned_towards(pose: Pose, aim: Pose) -> Pose:
    """With the aim's position, and its turns as far as one stride goes."""
    start = np.array(pose.quaternion)
    end = np.array(aim.quaternion)
    cosine = float(start @ end)
    half_turn = math.acos(min(1, abs(cosine)))
    half_stride = math.radians(TURN_STRIDE) / 2
    if half_turn <= half_stride:
        return aim
    between = math.sin(half_turn - half_stride) * start + math.copysign(math.sin(half_stride), cosine) * end
    return Pose.of(aim.position, (between / math.sin(half_turn)).tolist())


class _Room:
    """Where the centre of a held piece can be, as it goes from its present turns and depth to those of `then`."""

    def __init__(self, held: Placed, then: Pose, others: Iterable[Placed]) -> None:
        own_depths = (*depths(held), *depths(replace(held, pose=then)))
        in_line = [other for other in others if _overlap(depths(other), (min(own_depths), max(own_depths)))]
        self.is_empty = not in_line
        self._others = np.array([silhouette_in_place(other) for other in in_line], object)
        shapely.prepare(self._others)
        self._now = silhouette(held.piece, held.pose)
        self._then = silhouette(held.piece, then)
        self._is_new_depth = [not _overlap(depths(other), depths(held)) for other in in_line]
        swept = self._now if self._now is self._then else shapely.union(self._now, self._then)
        self._shape = swept.buffer(MARGIN, quad_segs=1)
        _, lowest, _, _ = self._shape.bounds
        self._floor = -lowest - MARGIN
        self._ceiling = max((other.top for other in in_line), default=0) - lowest + SPACING
        self._reach = held.piece.reach

    def is_cramped(self, here: Floats) -> bool:
        """Whether the turn, or the change of depth, would take it into another piece."""
        if self._now is self._then and not any(self._is_new_depth):
            return False
        return bool(self._meets(self._then.buffer(-MARGIN / 2, quad_segs=1), here[None]).any())

    def is_near(self, here: Floats) -> bool:
        (shape,) = _copies(self._now, here[None])
        return bool(shapely.dwithin(self._others, shape, ELBOW_ROOM).any())

    def is_covered(self, here: Floats) -> bool:
        return not self._is_open(self._grazing, here)

    def waypoint(self, here: Floats, target: Floats) -> Floats | None:
        """The end of the first straight stretch of the way. None if it must first get out into the open."""
        beside = self._free_point_near(target)
        if beside is not None and self._is_clear(self._shape, here, beside):
            return beside
        above = self._lowest_from_above(target)
        if self._is_clear(self._shape, here, above):
            return above
        across = np.array([target[0], here[1]])
        if here[1] >= above[1] and self._is_clear(self._shape, here - HEADROOM * UP, across - HEADROOM * UP):
            return across
        return np.asarray(here + STRIDE * UP) if self._is_open(self._shape, here) else None

    def way_out(self, here: Floats, target: Floats) -> Floats | None:
        """Upwards, or else towards the nearest point from which it can go up. If it must, it brushes past others."""
        for shape in (self._shape, self._grazing):
            if self._is_open(shape, here):
                return np.asarray(here + STRIDE * UP)
            ways = sorted(WAYS_OUT, key=lambda way: way @ (here - target))
            for distance in (2 * SPACING, *(self._reach * np.array([0.2, 0.5, 1, 2]))):
                ways = [way for way in ways if self._is_clear(shape, here, here + distance * way)]
                for way in ways:
                    if self._is_open(shape, here + distance * way):
                        return np.asarray(here + (distance + SPACING) * way)
        return None

    @cached_property
    def _grazing(self) -> shapely.Geometry:
        return self._now.buffer(-MARGIN, quad_segs=1)

    def _free_point_near(self, target: Floats) -> Floats | None:
        if not self._meets(self._shape, target[None]).any():
            return target
        points = target + NUDGES
        points = points[points[:, 1] >= min(self._floor, target[1])]
        free = points[~self._meets(self._shape, points)]
        return free[0] if len(free) else None

    def _lowest_from_above(self, target: Floats) -> Floats:
        heights = np.arange(target[1], max(self._ceiling, target[1]) + SPACING, SPACING)
        column = np.column_stack([np.full_like(heights, target[0]), heights])
        blocked = column[self._meets(self._shape, column)]
        return blocked[-1] + SPACING * UP if len(blocked) else target

    def _is_open(self, shape: shapely.Geometry, point: Floats) -> bool:
        """To the sky."""
        return self._is_clear(shape, point, np.array([point[0], max(self._ceiling, point[1])]))

    def _is_clear(self, shape: shapely.Geometry, start: Floats, end: Floats) -> bool:
        """The start is not tried, for a piece that has just been taken still touches what it stood on."""
        length = math.dist(start, end)
        shares = np.arange(SPACING, length, SPACING) / length
        return not self._meets(shape, start + np.outer(shares, end - start)).any()

    def _meets(self, shape: shapely.Geometry, centres: Floats) -> Bools:
        """For each of these centres."""
        return np.asarray(shapely.intersects(self._others[:, None], _copies(shape, centres)).any(axis=0))


def _copies(shape: shapely.Geometry, centres: Floats) -> np.ndarray:
    shifts = np.repeat(centres, shapely.get_num_coordinates(shape), axis=0)
    return np.asarray(shapely.transform(np.full(len(centres), shape), lambda points: points + shifts))


def _overlap(first: tuple[float, float], second: tuple[float, float]) -> bool:
    return first[0] < second[1] and second[0] < first[1]
