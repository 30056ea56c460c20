"""From the coarse troughs of a landing to the exact poses in which a piece rests on two sides of its centre."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats
from sim.planner.landing import Landing
from sim.stack.layout import TOUCH_GAP, Placed
from sim.statics.contacts import Contacts, Outlines
from sim.statics.plane import Bools, Ints, Points, cross, placements, placements_of

X, Y, Z, ANGLE, LEAN, YAW = range(6)
"""The columns of an array of poses, which has a row for each."""

EXACT = 0.005
"""A rest pose touches on both sides of its centre within this (mm): well under the rounding of the engine's corners."""

NEAR = 1.2
"""A trough errs by about a stride of its landing, so contacts are looked for within this many strides."""

STEEPEST = 0.3
"""A contact whose normal rises less (a sine) is a wall, and holds nothing up."""

LEAST_SPAN = 1e-3
"""Two contacts with less leverage between them (mm) cannot fix an angle."""

MOST_SWINGS = 4
"""A trough that is not exact after this many steps of Newton's method is given up."""

NONE = -1
"""In place of an index."""


class Rests(NamedTuple):
    """Each array is [rest]."""

    poses: Floats
    facing: Ints
    position: Ints
    """With `facing`, where in its landing each was found."""


class Surroundings:
    """Finds the contacts of a piece, in many poses at once, with what stands. A contact's `pair` is its pose."""

    def __init__(self, piece: Cutout, base: Placed, others: Sequence[Placed], stride: float) -> None:
        self.y = base.pose.y
        """Of the plane in which the piece comes down."""
        # The piece is listed only to make it kind 0.
        pieces, self._placements = placements_of([Placed("", piece, base.pose), base, *others])
        self._base = 1
        self._others = range(2, 2 + len(others))
        self._near = Outlines(pieces, round(NEAR * stride, 6))
        self._touching = Outlines(pieces, TOUCH_GAP)

    def near_base(self, poses: Floats) -> Contacts:
        return self._contacts(self._near, self._base, poses)

    def on_base(self, poses: Floats) -> Contacts:
        """The contacts that bear weight, in rest poses."""
        touches = self._contacts(self._touching, self._base, poses)
        return touches.take(touches.gap < 2 * EXACT)

    def is_near_others(self, poses: Floats) -> Bools:
        is_near = np.zeros(len(poses), bool)
        for other in self._others:
            clear_so_far = np.flatnonzero(~is_near)
            contacts = self._contacts(self._near, other, poses[clear_so_far])
            is_near[clear_so_far[contacts.pair]] = True
        return is_near

    def _contacts(self, outlines: Outlines, standing: int, poses: Floats) -> Contacts:
        lower = self._placements.take(np.full(len(poses), standing))
        upper = placements(np.zeros(len(poses), int), poses)
        return outlines.contacts(lower, upper)


def centres_of(poses: Floats) -> Points:
    return poses[:, X] + 1j * poses[:, Z]


def find_rests(landing: Landing, surroundings: Surroundings) -> Rests:
    troughs = landing.troughs()
    poses = np.zeros((len(troughs.height), 6))
    poses[:, X] = landing.xs[troughs.position]
    poses[:, Y] = surroundings.y
    poses[:, Z] = troughs.height
    poses[:, ANGLE] = troughs.angle
    poses[:, YAW] = 180.0 * troughs.facing

    resting = np.zeros(len(poses), bool)
    unsure = np.arange(len(poses))
    for _ in range(MOST_SWINGS):
        contacts = surroundings.near_base(poses[unsure])
        poses[unsure], error = _swing(poses[unsure], contacts)
        resting[unsure] = error < EXACT
        overlapping = contacts.pair[contacts.gap < -TOUCH_GAP / 2]
        resting[unsure[overlapping]] = False
        unsure = unsure[(error >= EXACT) & (error < np.inf)]
    resting &= abs(poses[:, Z] - troughs.height) < landing.stride  # Any lower is under an overhang.
    return Rests(poses[resting], troughs.facing[resting], troughs.position[resting])


def _swing(poses: Floats, contacts: Contacts) -> tuple[Floats, Floats]:
    """One Newton step of lowering and turning each pose onto its nearest contact to the left and to the right.

    Also gives each pose's error: the greater of those two gaps before the step, or infinity where a side has none.
    """
    supports = contacts.take(contacts.normal.imag > STEEPEST)
    # For each support: how far the piece must fall to meet it, and how much a radian's turn adds to that.
    arm = supports.point - centres_of(poses)[supports.pair]
    fall = supports.gap / supports.normal.imag
    leverage = cross(arm, supports.normal) / supports.normal.imag

    # For each pose: the index of its nearest support on each side.
    side = (arm.real > 0).astype(int)
    nearest_last = np.argsort(-fall, kind="stable")
    nearest = np.full((len(poses), 2), NONE)
    nearest[supports.pair[nearest_last], side[nearest_last]] = nearest_last  # The last one written stays.
    left, right = nearest.T

    # For each pose that has both: the turn and the fall that close both gaps.
    held = np.flatnonzero((left != NONE) & (right != NONE))
    held = held[leverage[right[held]] - leverage[left[held]] > LEAST_SPAN]
    left = left[held]
    right = right[held]
    turn = (fall[left] - fall[right]) / (leverage[right] - leverage[left])
    turn_sense = np.cos(np.radians(poses[held, YAW]))  # A mirror image turns the other way.

    swung = poses.copy()
    swung[held, Z] -= fall[left] + leverage[left] * turn
    swung[held, ANGLE] += np.degrees(turn) * turn_sense
    error = np.full(len(poses), np.inf)
    error[held] = np.maximum(abs(fall[left]), abs(fall[right]))
    return swung, error
