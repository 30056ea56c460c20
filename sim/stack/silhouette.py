"""What a piece covers as it is seen from the front. Its points are (x, z)."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import MOST_PIECES, Placed
from sim.stack.pose import Pose, Vector

MOST_ASKEW = 2.0
"""A piece counts as upright, and as facing the player, within this (degrees): its outline then errs by 0.06%."""

CACHED_PIECES = 256
"""What is worked out from an outline is kept for this many pieces: more than a table holds."""

ROUGHNESS = 0.15
"""A silhouette leaves out corners that stand out by less (mm)."""

TURN_STEP = 0.5
"""Turns are rounded to this (degrees), so that a piece that only trembles is not worked out again."""


class Figure(NamedTuple):
    """Of a piece in its place."""

    shape: shapely.Geometry
    front: float
    back: float
    """Its least and greatest y (mm)."""

    def reaches_between(self, front: float, back: float) -> bool:
        return self.front < back and front < self.back


def silhouette(piece: Piece, pose: Pose) -> shapely.Geometry:
    """About the piece's own centre."""
    return _turned(piece, _rounded_turns(pose))


def front_outline(piece: Piece) -> shapely.Polygon:
    """A cut-out's own outline, or what an unturned solid covers. It runs anticlockwise."""
    if isinstance(piece, Cutout):
        return piece.outline
    return shapely.orient_polygons(max(polygons(silhouette(piece, Pose())), key=lambda area: area.area))


def figure(placed: Placed) -> Figure:
    x, y, z = placed.pose.position
    return _figure(placed.piece, _rounded_turns(placed.pose), (round(x, 1), round(y, 1), round(z, 1)))


def _rounded_turns(pose: Pose) -> Pose:
    angle, lean, yaw = (TURN_STEP * round(turn / TURN_STEP) for turn in (pose.angle, pose.lean, pose.yaw))
    return Pose(angle=angle, lean=lean, yaw=yaw)


@lru_cache(maxsize=MOST_PIECES)
def _figure(piece: Piece, turns: Pose, position: Vector) -> Figure:
    x, y, z = position
    shape = shapely.transform(_turned(piece, turns), lambda points: points + np.array([x, z]))
    shapely.prepare(shape)
    _, backwards, _ = turns.rotation
    return Figure(shape, y - piece.furthest(-backwards), y + piece.furthest(backwards))


def faces_the_player(pose: Pose) -> bool:
    """Whether a cut-out is upright and square on, whichever way it looks."""
    return max(abs(pose.lean), abs(math.remainder(pose.yaw, 180))) <= MOST_ASKEW


@lru_cache(maxsize=2 * CACHED_PIECES)
def _turned(piece: Piece, turns: Pose) -> shapely.Geometry:
    seen = turns.rotation[::2]  # [(x, z) on the table, the piece's own axes]
    if isinstance(piece, Cutout) and faces_the_player(turns):
        return shapely.transform(_rough_outline(piece), lambda points: points @ seen[:, ::2].T)
    corners, part = _parts(piece)
    hulls = shapely.convex_hull(shapely.linestrings(corners @ seen.T, indices=part))
    return shapely.union_all(hulls).simplify(ROUGHNESS)


@lru_cache(maxsize=CACHED_PIECES)
def _rough_outline(piece: Cutout) -> shapely.Geometry:
    return piece.outline.simplify(ROUGHNESS)


@lru_cache(maxsize=CACHED_PIECES)
def _parts(piece: Piece) -> tuple[Floats, list[int]]:
    """The corners of all its convex parts, and which part each belongs to."""
    parts = piece.parts()
    return np.vstack(parts), [number for number, corners in enumerate(parts) for _ in corners]
