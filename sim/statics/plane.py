"""Upright pieces seen from the front. A point (x, z) of that plane is the complex number x + iz."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import affine_transform

from sim.errors import TeeterError
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Layout, Placed
from sim.stack.pose import Pose

Points = NDArray[np.complex128]
Ints = NDArray[np.intp]

MOST_ASKEW = 2.0
"""A piece counts as upright, and as facing the player, within this (degrees): its outline then errs by 0.06%."""

TABLE_TOP = Placed(TABLE, Piece.cut(TABLE, shapely.box(0, 0, TABLE_WIDTH, 20), TABLE_DEPTH), Pose(z=-10))


class Frames(NamedTuple):
    """Many poses in the plane."""

    kind: Ints
    """Which piece, out of some list."""
    centre: Points
    right: Points
    """Where the piece's own x axis points."""
    up: Points
    """Where its own z axis points."""

    def take(self, index: NDArray[np.intp] | NDArray[np.bool]) -> "Frames":
        return Frames(self.kind[index], self.centre[index], self.right[index], self.up[index])


def frames(kind: Ints, poses: Floats) -> Frames:
    """From rows of (x, y, z, angle, lean, yaw)."""
    angle, lean, yaw = np.radians(poses[:, 3:]).T
    turn = np.exp(1j * angle)
    right, up = (
        axis.real * np.cos(yaw) + axis.imag * (np.sin(lean) * np.sin(yaw) + 1j * np.cos(lean))
        for axis in (turn, 1j * turn)
    )
    return Frames(kind, poses[:, 0] + 1j * poses[:, 2], right, up)


def frames_of(placed: Sequence[Placed]) -> tuple[tuple[Piece, ...], Frames]:
    """The different pieces among these, and a frame for each of these."""
    kinds: dict[Piece, int] = {}
    kind = np.array([kinds.setdefault(each.piece, len(kinds)) for each in placed])
    return tuple(kinds), frames(
        kind, np.array([number for each in placed for number in each.pose], dtype=float).reshape(-1, 6)
    )


def flat(points: Floats) -> Points:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def dot(a: Points, b: Points) -> Floats:
    return a.real * b.real + a.imag * b.imag


def cross(a: Points, b: Points) -> Floats:
    return a.real * b.imag - a.imag * b.real


def require_plane(layout: Layout) -> None:
    """Refuse a layout that statics could only guess at."""
    mend = "Statics covers only upright pieces in one plane. Use `teeter run` to simulate this."
    for placed in layout:
        lean, yaw = (abs(math.remainder(turn, 180)) for turn in (placed.pose.lean, placed.pose.yaw))
        if max(lean, yaw) > MOST_ASKEW:
            how = f"leans by {lean:.0f}°" if lean > MOST_ASKEW else f"is turned by {yaw:.0f}° out of the plane"
            raise TeeterError(f"'{placed.id}' {how}. {mend}")
    if layout:
        behind = max(layout, key=lambda placed: placed.pose.y - placed.piece.thickness / 2)
        ahead = min(layout, key=lambda placed: placed.pose.y + placed.piece.thickness / 2)
        if behind.pose.y - ahead.pose.y >= (behind.piece.thickness + ahead.piece.thickness) / 2:
            raise TeeterError(f"'{behind.id}' stands behind '{ahead.id}'. {mend}")


def require_apart(layout: Layout) -> None:
    """Refuse pieces that are inside one another, or in the table."""
    edge = TABLE_WIDTH / 2 - TOUCH_GAP  # Beyond it, a piece may hang down.
    for placed in layout:
        under = shapely.box(-edge, placed.bottom, edge, -TOUCH_GAP)
        if placed.bottom < -TOUCH_GAP and _posed(placed.piece.outline, placed.pose).intersects(under):
            raise TeeterError(f"'{placed.id}' is inside the table. Raise its z to {placed.pose.z - placed.bottom:.2f}.")
    cores = list(map(core, layout))
    for first, second in shapely.STRtree(cores).query(cores, "intersects").T:
        if first < second:
            raise TeeterError(
                f"'{layout[second].id}' is inside '{layout[first].id}'. Move them apart, or use a place step."
            )


def core(placed: Placed) -> shapely.Geometry:
    """Its outline on the table, shrunk so that the cores of pieces that only touch do not meet."""
    return _posed(_core(placed.piece), placed.pose)


def _posed(shape: shapely.Geometry, pose: Pose) -> shapely.Geometry:
    return affine_transform(shape, [*pose.rotation[::2, ::2].ravel(), pose.x, pose.z])


@lru_cache(maxsize=64)
def _core(piece: Piece) -> shapely.Geometry:
    return piece.outline.buffer(-TOUCH_GAP / 2, join_style="mitre")
