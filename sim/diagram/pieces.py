"""Pieces in their poses, drawn from the front or from the side."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from shapely.affinity import affine_transform

from sim.diagram.colours import INK
from sim.pieces.outlines import polygons
from sim.pieces.piece import BEECH, Floats
from sim.stack.layout import Layout, Placed

FRONT = 0
SIDE = 1
"""A view is named by the axis that runs across it: x from the front, and y from the right."""

UP = 2
"""The axis that runs up both views."""

SWELL = 0.01
"""This closes the cracks that rounding leaves between the sides of a silhouette (mm)."""


def draw_layout(axes: Axes, layout: Layout, view: int) -> None:
    def nearness(placed: Placed) -> float:
        return -placed.pose.y if view == FRONT else placed.pose.x

    for placed in sorted(layout, key=nearness):
        draw_piece(axes, placed, view)


def draw_piece(axes: Axes, placed: Placed, view: int = FRONT) -> None:
    """Its bare sawn edge, and over that whichever painted face looks this way."""
    piece = placed.piece
    projection = _near_face_projection(placed, view)
    face = affine_transform(piece.outline, projection)
    fill(axes, silhouette(placed, view), facecolor=BEECH, edgecolor=INK, linewidth=0.8)
    fill(axes, face, facecolor=piece.colour, linewidth=0)
    for patch in piece.paint:
        fill(axes, affine_transform(patch.shape, projection), facecolor=patch.colour, linewidth=0)
    fill(axes, face, fill=False, edgecolor=INK, linewidth=0.8)


def _near_face_projection(placed: Placed, view: int) -> list[float]:
    """From a piece's own x and z, on the face that looks this way, to the view; as `affine_transform` takes it."""
    rotation = placed.pose.rotation
    x_axis, y_axis, z_axis = rotation.T
    towards_viewer = -y_axis[SIDE] if view == FRONT else y_axis[FRONT]
    face_y = np.copysign(placed.piece.thickness / 2, towards_viewer)
    centre = placed.pose.carry(np.array([0, face_y, 0]))
    return [x_axis[view], z_axis[view], x_axis[UP], z_axis[UP], centre[view], centre[UP]]


def silhouette(placed: Placed, view: int) -> shapely.Geometry:
    piece = placed.piece
    half = piece.thickness / 2

    def seen(points: Floats, y: float) -> Floats:
        in_piece = np.insert(points, 1, y, axis=-1)
        return placed.pose.carry(in_piece)[..., [view, UP]]

    side_corners = np.concatenate([seen(piece.edges, -half), seen(piece.edges, half)], axis=1)  # [side, 4, 2]
    sides = shapely.convex_hull(shapely.multipoints(side_corners))
    face = shapely.make_valid(shapely.transform(piece.outline, lambda points: seen(points, half)))
    return shapely.union_all(shapely.buffer([face, *sides], SWELL, quad_segs=1))


def fill(axes: Axes, shape: shapely.Geometry, **style: Any) -> None:
    """Draw any area, with its holes."""
    rings = shapely.get_rings(shapely.orient_polygons(polygons(shape)))
    paths = [Path(np.asarray(ring.coords), closed=True) for ring in rings]
    if paths:
        axes.add_artist(PathPatch(Path.make_compound_path(*paths), joinstyle="round", **style))
