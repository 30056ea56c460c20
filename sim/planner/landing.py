"""How high a piece lands, for every facing, angle and position at once. It is coarse: it says where to look."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TABLE, Placed
from sim.statics.plane import Ints, Points, flat, frames_of

TURN = 3.0
"""Between the angles tried (degrees). Rest poses between two of them are interpolated."""

ANGLES = np.arange(0, 360, TURN)

COLUMNS = 60
"""From a piece's centre to its furthest point: half a millimetre each for an animal. Every second one is tried."""

TOE = 3
"""Supports within this many columns of the centre of mass are too narrow to count as left or right."""

CLEARANCE = 3
"""A piece keeps this many columns above all but the piece that it lands on."""

FAR = 1e6
"""Stands for a column with no wood in it (mm)."""


class Landing:
    """Heights of the centre of mass at first touch, as [facing, angle, position]."""

    def __init__(self, piece: Piece, base: Placed, others: Sequence[Placed], around: float) -> None:
        column = piece.reach / COLUMNS
        # One place on the table is as good as any other.
        half = 6 if base.id == TABLE else 2 * min(COLUMNS // 3, int(base.piece.reach / column / 2) + 2)
        self.stride = 2 * column
        self.xs = around + column * np.arange(-half, half + 1, 2)
        skyline = np.full(2 * (half + COLUMNS) + 1, -FAR, np.float32)
        for placed in (base, *others):
            _, frame = frames_of([placed])
            rim = _rim(placed.piece, column)
            rim = frame.centre + rim.real * frame.right + rim.imag * frame.up
            index = np.rint((rim.real - around) / column).astype(int) + half + COLUMNS
            seen = (index >= 0) & (index < len(skyline))
            np.maximum.at(skyline, index[seen], rim.imag[seen] + (0 if placed is base else CLEARANCE * column))
        below, underside = sliding_window_view(skyline, 2 * COLUMNS + 1)[::2].T, _underside(piece)
        self._left, middle, self._right = (
            (below[part, None, None, :] - underside[part, :, :, None]).max(axis=0)
            for part in (slice(COLUMNS - TOE), slice(COLUMNS - TOE, COLUMNS + TOE + 1), slice(COLUMNS + TOE + 1, None))
        )
        self.heights = np.maximum(middle, np.maximum(self._left, self._right))
        self._middle = middle - column

    def troughs(self) -> tuple[Ints, Floats, Ints, Floats]:
        """The facing, angle, position and height wherever the piece touches on both sides of its centre."""
        lift = (self._left - self._right) * np.reshape([1, -1], (2, 1, 1))  # A mirror image turns the other way.
        after = np.roll(lift, -1, axis=1)
        facing, turn, spot = np.nonzero((lift <= 0) & (after > 0))
        here, there = (facing, turn, spot), (facing, (turn + 1) % len(ANGLES), spot)
        share = lift[here] / (lift[here] - lift[there])
        height = self._left[here] + share * (self._left[there] - self._left[here])
        # Where a side jumps, the piece has slipped off a ledge.
        smooth = np.maximum(*(abs(side[there] - side[here]) for side in (self._left, self._right))) < 3 * self.stride
        good = smooth & (height > np.minimum(self._middle[here], self._middle[there])) & (height > -FAR / 2)
        return facing[good], (turn + share)[good] * TURN, spot[good], height[good].astype(float)


@lru_cache(maxsize=64)
def _rim(piece: Piece, column: float) -> Points:
    return flat(shapely.get_coordinates(piece.outline.exterior.segmentize(0.8 * column)))


@lru_cache(maxsize=64)
def _underside(piece: Piece) -> np.ndarray:
    """The lowest wood in each column, as [column, facing, angle]."""
    column = piece.reach / COLUMNS
    rim = _rim(piece, column) * np.exp(1j * np.radians(ANGLES))[:, None]
    lowest = np.full((2 * COLUMNS + 1, len(ANGLES)), FAR, np.float32)
    index = np.rint(rim.real / column).astype(int) + COLUMNS
    np.minimum.at(lowest, (index, np.arange(len(ANGLES))[:, None]), rim.imag.astype(np.float32))
    return np.stack([lowest, lowest[::-1]], axis=1)
