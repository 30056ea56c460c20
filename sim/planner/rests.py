"""The exact poses in which a cut-out rests on another, on two sides of its centre."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats
from sim.stack.layout import TABLE, TOUCH_GAP, Placed
from sim.statics.contacts import Contacts, Outlines
from sim.statics.plane import Bools, Ints, Points, cross, flat, placements, placements_of

# Where to look: how high it lands, for every facing, angle and position at once. Both are cut into upright columns.

TURN = 3.0
"""Between the angles tried (degrees). Rest poses between two of them are interpolated."""

ANGLES = np.arange(0, 360, TURN)

COLUMNS = 60
"""From a piece's centre to its furthest point: half a millimetre each for an animal."""

STRIDE = 2
"""Between the positions tried (columns)."""

MOST_STRIDES = 20
"""Positions tried to each side: two thirds of the piece's reach."""

STRIDES_ON_TABLE = 3
"""One place on the table is as good as any other. These only show what a slip of the hand would do."""

STRIDES_PAST_BASE = 2
"""Positions tried beyond the reach of a small base, for the same reason."""

TOE = 3
"""Supports within this many columns of the centre of mass are too narrow to count as left or right."""

CLEARANCE = 3
"""A piece keeps this many columns above all but the piece that it lands on."""

LEDGE = 3
"""A side whose height jumps by this many strides from one angle to the next has slipped off a ledge."""

RIM_SPACING = 0.8
"""Between the points that stand for an outline (columns): under one, so that no column is missed."""

FAR = 1e6
"""Stands for a column with no wood in it (mm)."""

Heights = NDArray[np.float32]
"""In mm. Single precision is plenty here, and quicker."""


class Troughs(NamedTuple):
    """Where a piece lands on both sides of its centre at once. Each array is [trough]."""

    facing: Ints
    """0 as drawn, and 1 the other way."""
    angle: Floats
    position: Ints
    """An index of `Landing.xs`."""
    height: Floats


class Landing:
    def __init__(self, piece: Cutout, base: Placed, others: Sequence[Placed], around: float) -> None:
        """For a piece that comes down on `base`, near x = `around`."""
        column = piece.reach / COLUMNS
        sweep = STRIDE * _strides(base, column)
        self.stride = STRIDE * column
        """Between positions (mm)."""
        self.xs = around + column * np.arange(-sweep, sweep + 1, STRIDE)

        skyline = _skyline(base, others, around, column, sweep + COLUMNS)
        below = sliding_window_view(skyline, 2 * COLUMNS + 1)[::STRIDE].T  # [column, position]
        underside = _underside(piece)  # [column, facing, angle]

        def first_touch(columns: slice) -> Heights:
            each_column = below[columns, None, None, :] - underside[columns, :, :, None]
            return np.asarray(each_column.max(axis=0))

        # How high the centre of mass is when each part of the piece lands, as [facing, angle, position].
        self._left = first_touch(slice(None, COLUMNS - TOE))
        self._right = first_touch(slice(COLUMNS + TOE + 1, None))
        middle = first_touch(slice(COLUMNS - TOE, COLUMNS + TOE + 1))
        self.heights = np.maximum(middle, np.maximum(self._left, self._right))
        """When any part does."""
        self._on_toe = middle - column
        """Sides that land no higher than this leave the piece standing on its middle alone."""

    def troughs(self) -> Troughs:
        """Each lies between an angle at which one side lands first, and the next, at which the other does."""
        turn_sense = np.reshape([1, -1], (2, 1, 1))  # A mirror image turns the other way.
        lift = (self._left - self._right) * turn_sense
        next_lift = np.roll(lift, -1, axis=1)
        facing, turn, position = np.nonzero((lift <= 0) & (next_lift > 0))
        before = (facing, turn, position)
        after = (facing, (turn + 1) % len(ANGLES), position)

        share = lift[before] / (lift[before] - lift[after])
        left_rise = self._left[after] - self._left[before]
        right_rise = self._right[after] - self._right[before]
        angle = (turn + share) * TURN
        height = self._left[before] + share * left_rise

        is_smooth = np.maximum(abs(left_rise), abs(right_rise)) < LEDGE * self.stride
        is_on_sides = height > np.minimum(self._on_toe[before], self._on_toe[after])
        is_on_wood = height > -FAR / 2
        good = is_smooth & is_on_sides & is_on_wood
        return Troughs(facing[good], angle[good], position[good], height[good].astype(float))


def _strides(base: Placed, column: float) -> int:
    """How many positions to try to each side."""
    if base.id == TABLE:
        return STRIDES_ON_TABLE
    over_base = int(base.piece.reach / column / STRIDE)
    return min(MOST_STRIDES, over_base + STRIDES_PAST_BASE)


def _skyline(base: Placed, others: Sequence[Placed], around: float, column: float, each_side: int) -> Heights:
    """The highest wood in the column at x = `around`, and in that many to each side of it."""
    skyline = np.full(2 * each_side + 1, -FAR, np.float32)
    for placed in (base, *others):
        _, placement = placements_of([placed])
        own_rim = _rim(placed.piece, column)
        rim = placement.centre + own_rim.real * placement.right + own_rim.imag * placement.up
        index = np.rint((rim.real - around) / column).astype(int) + each_side
        seen = (index >= 0) & (index < len(skyline))
        clearance = 0 if placed is base else CLEARANCE * column
        np.maximum.at(skyline, index[seen], rim.imag[seen] + clearance)
    return skyline


@lru_cache(maxsize=64)
def _underside(piece: Cutout) -> Heights:
    """The lowest wood in each column, from the centre of mass, as [column, facing, angle]."""
    column = piece.reach / COLUMNS
    turns = np.exp(1j * np.radians(ANGLES))
    rims = _rim(piece, column) * turns[:, None]  # [angle, point]
    column_index = np.rint(rims.real / column).astype(int) + COLUMNS
    angle_index = np.arange(len(ANGLES))[:, None]
    lowest = np.full((2 * COLUMNS + 1, len(ANGLES)), FAR, np.float32)
    np.minimum.at(lowest, (column_index, angle_index), rims.imag.astype(np.float32))
    mirrored = lowest[::-1]
    return np.stack([lowest, mirrored], axis=1)


@lru_cache(maxsize=64)
def _rim(piece: Cutout, column: float) -> Points:
    """Points all around the outline."""
    rim = piece.outline.exterior.segmentize(RIM_SPACING * column)
    return flat(shapely.get_coordinates(rim))


# From the coarse troughs of a landing to exact poses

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
