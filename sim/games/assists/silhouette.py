"""What a piece covers as it is seen from the front. Its points are (x, z)."""

import math
from functools import lru_cache

import numpy as np
import shapely

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.statics.plane import CACHED_PIECES, MOST_ASKEW

TURN_STEP = 0.5
"""Turns are rounded to this (degrees), so that a piece that only trembles is not worked out again."""


def silhouette(piece: Piece, pose: Pose) -> shapely.Geometry:
    """About the piece's own centre."""
    angle, lean, yaw = (TURN_STEP * round(turn / TURN_STEP) for turn in (pose.angle, pose.lean, pose.yaw))
    return _turned(piece, Pose(angle=angle, lean=lean, yaw=yaw))


def silhouette_in_place(placed: Placed) -> shapely.Geometry:
    centre = (placed.pose.x, placed.pose.z)
    return shapely.transform(silhouette(placed.piece, placed.pose), lambda points: points + centre)


def depths(placed: Placed) -> tuple[float, float]:
    """The y of its front, and of its back."""
    _, backwards, _ = placed.pose.rotation
    return placed.pose.y - placed.piece.furthest(-backwards), placed.pose.y + placed.piece.furthest(backwards)


def faces_the_player(pose: Pose) -> bool:
    """Whether a cut-out is upright and square on, whichever way it looks."""
    return max(abs(pose.lean), abs(math.remainder(pose.yaw, 180))) <= MOST_ASKEW


@lru_cache(maxsize=2 * CACHED_PIECES)
def _turned(piece: Piece, turns: Pose) -> shapely.Geometry:
    seen = turns.rotation[::2]  # [(x, z) on the table, the piece's own axes]
    if isinstance(piece, Cutout) and faces_the_player(turns):
        return shapely.transform(piece.outline, lambda points: points @ seen[:, ::2].T)
    corners, part = _parts(piece)
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(corners @ seen.T, indices=part)))


@lru_cache(maxsize=CACHED_PIECES)
def _parts(piece: Piece) -> tuple[Floats, list[int]]:
    """The corners of all its convex parts, and which part each belongs to."""
    parts = piece.parts()
    return np.vstack(parts), [number for number, corners in enumerate(parts) for _ in corners]
