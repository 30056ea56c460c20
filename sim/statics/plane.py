"""Upright pieces seen from the front. A point (x, z) of that plane is the complex number x + iz."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.errors import TeeterError
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Layout, Placed
from sim.stack.pose import Pose
from sim.stack.silhouette import CACHED_PIECES, MOST_ASKEW

Points = NDArray[np.complex128]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool]

TABLE_TOP = Placed(TABLE, Cutout.cut(TABLE, shapely.box(0, 0, TABLE_WIDTH, 20), TABLE_DEPTH), Pose(z=-10))


class Placements(NamedTuple):
    """Many poses in the plane. Each array is [pose]."""

    kind: Ints
    """Which piece, out of some list."""
    centre: Points
    right: Points
    """Where the piece's own x axis points."""
    up: Points
    """Where its own z axis points."""

    def take(self, index: Ints | Bools) -> "Placements":
        return Placements(self.kind[index], self.centre[index], self.right[index], self.up[index])

    def followed_by(self, others: "Placements") -> "Placements":
        return Placements._make(np.concatenate(arrays) for arrays in zip(self, others, strict=True))

    def turn(self, index: Ints, vectors: Points) -> Points:
        """Each vector, given along the axes of the placement at its index."""
        return vectors.real * self.right[index] + vectors.imag * self.up[index]

    def carry(self, index: Ints, points: Points) -> Points:
        """Each point, given from the centre of the placement at its index."""
        return self.centre[index] + self.turn(index, points)


def placements(kind: Ints, poses: Floats) -> Placements:
    """From rows of (x, y, z, angle, lean, yaw)."""
    angle, lean, yaw = np.radians(poses[:, 3:]).T
    # What lean and yaw leave of a step to the right, and of a step up.
    across = np.cos(yaw)
    upward = np.sin(lean) * np.sin(yaw) + 1j * np.cos(lean)
    right = np.cos(angle) * across + np.sin(angle) * upward
    up = np.cos(angle) * upward - np.sin(angle) * across
    return Placements(kind, poses[:, 0] + 1j * poses[:, 2], right, up)


def placements_of(placed: Sequence[Placed]) -> tuple[tuple[Piece, ...], Placements]:
    """The different pieces among these, and a placement for each of these."""
    pieces, kinds = kinds_of(placed)
    return pieces, placements(kinds, poses_of(placed))


def kinds_of(placed: Sequence[Placed]) -> tuple[tuple[Piece, ...], Ints]:
    """The different pieces among these, and which of them each of these is."""
    numbers: dict[Piece, int] = {}
    kinds = [numbers.setdefault(each.piece, len(numbers)) for each in placed]
    return tuple(numbers), np.array(kinds, dtype=np.intp)


def poses_of(placed: Sequence[Placed]) -> Floats:
    return np.array([each.pose for each in placed], dtype=float).reshape(-1, 6)


def flat(points: Floats) -> Points:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def dot(a: Points, b: Points) -> Floats:
    return a.real * b.real + a.imag * b.imag


def cross(a: Points, b: Points) -> Floats:
    return a.real * b.imag - a.imag * b.real


def in_plane(poses: Floats, thickness: Floats) -> Bools:
    """Whether the cut-outs of each layout are upright, and one plane passes through them all.

    `poses` is [..., piece, 6], and `thickness` is [..., piece].
    """
    leans_and_yaws = poses[..., 4:]
    askew = abs(leans_and_yaws - 180 * np.rint(leans_and_yaws / 180))
    upright = (askew <= MOST_ASKEW).all(axis=(-2, -1))
    fronts = poses[..., 1] - thickness / 2
    backs = poses[..., 1] + thickness / 2
    return np.asarray(upright & (fronts.max(axis=-1) < backs.min(axis=-1)))


def is_planar(layout: Layout) -> bool:
    """Whether its outlines tell all that there is to know. It must have a piece."""
    thickness = [placed.piece.thickness for placed in layout if isinstance(placed.piece, Cutout)]
    return len(thickness) == len(layout) and bool(in_plane(poses_of(layout), np.array(thickness)))


def require_apart(layout: Layout) -> None:
    """Refuse pieces that are inside one another, or in the table. Those that are part of the table may be."""
    for placed in layout:
        if not placed.fixed and _is_in_table(placed):
            raise inside_table(placed)
    cores = _cores(layout)
    for first, second in shapely.STRtree(cores).query(cores, "intersects").T:
        if first < second and not (layout[first].fixed and layout[second].fixed):
            raise inside_another(layout[second], layout[first])


def inside_table(placed: Placed) -> TeeterError:
    return TeeterError(f"'{placed.id}' is inside the table. Raise its z to {placed.pose.z - placed.bottom:.2f}.")


def inside_another(placed: Placed, other: Placed) -> TeeterError:
    return TeeterError(f"'{placed.id}' is inside '{other.id}'. Move them apart, or use a place step.")


def _is_in_table(placed: Placed) -> bool:
    if placed.pose.z > placed.piece.reach or placed.bottom >= -TOUCH_GAP:
        return False
    edge = TABLE_WIDTH / 2 - TOUCH_GAP  # Beyond it, a piece may hang down.
    under = shapely.box(-edge, placed.bottom, edge, -TOUCH_GAP)
    return bool(_posed(cutout(placed.piece).outline, placed.pose).intersects(under))


def core(placed: Placed) -> shapely.Geometry:
    """Its piece's core, where it is on the table."""
    return _posed(own_core(placed.piece), placed.pose)


def _cores(layout: Layout) -> NDArray[np.object_]:
    """Each one's `core`. Moving them together takes a fraction of the time."""
    cores = np.array([own_core(placed.piece) for placed in layout])
    corners, owner = shapely.get_coordinates(cores, return_index=True)
    moved = placements(np.arange(len(layout)), poses_of(layout)).carry(owner, flat(corners))
    return np.asarray(shapely.set_coordinates(cores, np.column_stack([moved.real, moved.imag])))


@lru_cache(maxsize=CACHED_PIECES)
def own_core(piece: Piece) -> shapely.Geometry:
    """Its outline, shrunk so that the cores of pieces that only touch do not meet."""
    return cutout(piece).outline.buffer(-TOUCH_GAP / 2, join_style="mitre")


def _posed(shape: shapely.Geometry, pose: Pose) -> shapely.Geometry:
    turn = pose.rotation[::2, ::2]
    return shapely.transform(shape, lambda points: points @ turn.T + (pose.x, pose.z))
