"""Carrying a piece to where it is aimed without ploughing through others.

It goes straight if it can, even under an overhang. Otherwise it goes over the top, and waits above its aim.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from sim.games.assists.room import MARGIN, SLACK, Room
from sim.games.assists.silhouette import Figure, figure
from sim.pieces.piece import Piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose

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
