"""Carrying a piece to where it is aimed without ploughing through others.

It goes straight if it can, even under an overhang. Otherwise it goes over the top, and waits above its aim.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.piece import Floats, Piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.stack.silhouette import Figure, figure, silhouette
from sim.statics.plane import Bools

# Where there is room for it, as seen from the front. Points are (x, z).

MARGIN = 0.7
"""A carried piece keeps this far from others (mm)."""

SPACING = 1.5
"""A way is tried at points this far apart (mm). Twice the margin and the thinnest wood are more."""

SLACK = 4.0
"""An aim that is no deeper in another piece (mm) means "beside it", and not "over it"."""

CLEARANCE = 3.0
"""It crosses over others with this much to spare (mm)."""

RISE = 20.0
"""Where it must go up, it goes this far before it looks again at the latest (mm)."""

UP = np.array([0.0, 1.0])

WAYS_OUT = [np.array([math.cos(angle), math.sin(angle)]) for angle in np.radians([0, 30, 60, 120, 150, 180])]

NUDGES = np.array(
    sorted(
        (nudge for nudge in product(np.arange(-SLACK, SLACK + 1), repeat=2) if math.hypot(*nudge) <= SLACK),
        key=lambda nudge: (abs(nudge[0]), abs(nudge[1])),
    )
)
"""As [nudge, (x, z)]. Those that keep the x come first, for that decides where a piece comes down."""


class Room:
    """Where the centre of a held piece can be, as it goes from its present turns and depth to those of `then`."""

    def __init__(self, held: Placed, then: Pose, others: Iterable[Figure]) -> None:
        own = figure(held)
        later = figure(replace(held, pose=then))
        front = min(own.front, later.front)
        back = max(own.back, later.back)
        in_line = [other for other in others if other.reaches_between(front, back)]
        self.is_empty = not in_line
        self._others = np.array([other.shape for other in in_line], object)
        self._boxes = shapely.bounds(self._others)  # [other, (left, bottom, right, top)]
        self._now = silhouette(held.piece, held.pose)
        self._then = silhouette(held.piece, then)
        self._is_new_depth = not all(other.reaches_between(own.front, own.back) for other in in_line)
        self._shape = _swept(self._now, self._then)
        _, lowest, _, _ = self._shape.bounds
        self._floor = -lowest - MARGIN
        self._ceiling = self._boxes[:, 3].max(initial=0) - lowest + SPACING
        self._reach = held.piece.reach

    def is_cramped(self, here: Floats) -> bool:
        """Whether the turn, or the change of depth, would take it into another piece."""
        if self._now is self._then and not self._is_new_depth:
            return False
        return bool(self._meets(self._then.buffer(-MARGIN / 2, quad_segs=1), here[None]).any())

    def is_near(self, here: Floats, distance: float) -> bool:
        (shape,) = _copies(self._now, here[None])
        return bool(shapely.dwithin(self._others, shape, distance).any())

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
        if here[1] >= above[1] and self._is_clear(self._shape, here - CLEARANCE * UP, across - CLEARANCE * UP):
            return across
        return np.asarray(here + RISE * UP) if self._is_open(self._shape, here) else None

    def way_out(self, here: Floats, target: Floats) -> Floats | None:
        """Upwards, or else towards the nearest point from which it can go up. If it must, it brushes past others."""
        for shape in (self._shape, self._grazing):
            if self._is_open(shape, here):
                return np.asarray(here + RISE * UP)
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
        """For each of these centres. Boxes round the shapes settle most of them, far sooner."""
        own = (shapely.bounds(shape) + np.tile(centres, 2))[:, None]  # [centre, 1, (left, bottom, right, top)]
        boxes_meet = (own[..., :2] < self._boxes[:, 2:]) & (self._boxes[:, :2] < own[..., 2:])
        meets = np.asarray(boxes_meet.all(axis=2).any(axis=1))
        if meets.any():
            meets[meets] = shapely.intersects(self._others[:, None], _copies(shape, centres[meets])).any(axis=0)
        return meets


@lru_cache(maxsize=2)
def _swept(now: shapely.Geometry, then: shapely.Geometry) -> shapely.Geometry:
    """With the margin, less the corners that add little to it."""
    both = now if now is then else shapely.union(now, then)
    return both.buffer(MARGIN, quad_segs=1).simplify(MARGIN / 4, preserve_topology=False)


def _copies(shape: shapely.Geometry, centres: Floats) -> np.ndarray:
    shifts = np.repeat(centres, shapely.get_num_coordinates(shape), axis=0)
    return np.asarray(shapely.transform(np.full(len(centres), shape), lambda points: points + shifts))


# The way there

ABOVE_TABLE = 1.0
"""A carried piece is never aimed lower than this (mm), so that it does not scrape."""

STRIDE = 9.0
"""The hand is sent no further ahead (mm), which is enough for its top speed."""

CAREFUL_STRIDE = 4.0
ELBOW_ROOM = 14.0
"""And only so far with another piece this near (mm), or it would swing wide at a corner."""

TURN_STRIDE = 18.0
"""Likewise for turning (degrees)."""

ON_THE_WAY = 2
WAITING = 10
"""A leg is kept for so many ticks, for finding one takes a good part of a tick. It is kept longer at its end."""

THERE = 0.1
"""A piece that has moved less in a tick (mm) is at the end of its leg."""


def lowest_aim(piece: Piece, pose: Pose) -> float:
    """The z at which it just clears the table, turned so."""
    return ABOVE_TABLE - Placed("", piece, pose._replace(z=0)).bottom


class _Leg(NamedTuple):
    """A straight stretch of the way."""

    end: Pose
    stride: float
    aim: Pose
    """That it was found for."""


class Route:
    """Of one piece, from when it is taken."""

    def __init__(self) -> None:
        self._leg: _Leg | None = None
        self._age = 0
        self._last_seen = Pose()

    def next_pose(self, held: Placed, aim: Pose, others: Iterable[Placed]) -> Pose:
        """Where to send the hand in this tick."""
        pose = held.pose
        aim = _with_room_to_turn(held, aim)
        is_still = math.dist(pose, self._last_seen) < THERE
        is_waiting = is_still and self._leg is not None and math.dist(aim, self._leg.aim) < THERE
        self._last_seen = pose
        self._age += 1
        if self._leg is None or self._age >= (WAITING if is_waiting else ON_THE_WAY):
            neighbours = [figure(other) for other in others if _may_be_in_the_way(other, held, aim)]
            self._leg = _find_leg(held, aim, neighbours) if neighbours else None
            self._age = 0
        if self._leg is None:
            return aim
        end, stride, _ = self._leg
        share = stride / max(stride, math.hypot(end.x - pose.x, end.z - pose.z))
        return end._replace(x=pose.x + share * (end.x - pose.x), z=pose.z + share * (end.z - pose.z))


def _with_room_to_turn(held: Placed, aim: Pose) -> Pose:
    """A piece may be taller half way through a turn than at either end, and would then jam on the table."""
    turned = _turned_towards(held.pose, aim)
    if turned == aim:
        return aim  # The turn ends within this stride.
    return aim._replace(z=max(aim.z, lowest_aim(held.piece, held.pose), lowest_aim(held.piece, turned)))


def _find_leg(held: Placed, aim: Pose, neighbours: Sequence[Figure]) -> _Leg:
    pose = held.pose
    here = np.array([pose.x, pose.z])
    target = np.array([aim.x, aim.z])
    turned = _turned_towards(pose, aim)
    room = Room(held, turned, neighbours)
    if room.is_empty:
        return _Leg(turned._replace(x=aim.x, z=aim.z), STRIDE, aim)
    stride = CAREFUL_STRIDE if room.is_near(here, ELBOW_ROOM) else STRIDE

    waypoint = None if room.is_cramped(here) else room.waypoint(here, target)
    if waypoint is None:
        room = Room(held, pose, [other for other in neighbours if not _one_hides_the_other(figure(held), other)])
        if math.dist(here, target) < SLACK and room.is_covered(here):
            return _Leg(pose, stride, aim)  # Merely to take hold of a piece must not pull it out of a pile.
        waypoint = room.way_out(here, target)
        if waypoint is None:
            waypoint = target  # It is wedged, and only force will do.
        else:
            turned = pose  # It comes out as it is.
    x, z = waypoint.tolist()
    return _Leg(turned._replace(x=x, z=z), stride, aim)


def _may_be_in_the_way(other: Placed, held: Placed, aim: Pose) -> bool:
    within = other.piece.reach + held.piece.reach + ELBOW_ROOM
    left, right = sorted((held.pose.x, aim.x))
    is_between = left - within < other.pose.x < right + within
    return is_between and other.pose.z + within > min(held.pose.z, aim.z)


def _one_hides_the_other(held: Figure, other: Figure) -> bool:
    """They are then one behind the other, or one inside the other, and the held one can go straight up."""
    overlap = shapely.intersection(held.shape, other.shape)
    return not overlap.buffer(-MARGIN, quad_segs=1).is_empty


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
