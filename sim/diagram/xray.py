"""Pieces seen from any direction, as if of coloured glass, so that what is between them shows."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import trimesh
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path

from sim.diagram.colours import INK, WOOD
from sim.pieces.cutout import cutout
from sim.pieces.extrusion import upright
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Solid
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Layout, Placed

OPACITY = 0.6
FIXED_OPACITY = 0.25
"""Walls are fainter, or they would veil what they hold."""

LIGHT = np.array([-0.4, -0.5, 0.77])
"""It comes from this direction."""

SHADE = 0.3
"""A face that looks away from the light is darker by this share."""

SHADES = 16
"""The faces of each shade are drawn as one area, or the seams between them would show."""

CREASE = math.radians(40)
"""Faces that meet at a greater angle have a line between them."""

EDGE_ON = 1e-6
"""A face whose normal has a smaller share towards the viewer does not show."""

BORDER = 0.12
"""Round the pieces, as a share of their greatest extent in the view."""


class Camera(NamedTuple):
    """Three directions in the table's space."""

    right: Floats
    up: Floats
    towards_viewer: Floats

    @classmethod
    def at(cls, heading: float, elevation: float) -> "Camera":
        """It stands in that direction from the pieces, and that high (degrees)."""
        turn = math.radians(heading)
        rise = math.radians(elevation)
        right = np.array([-math.sin(turn), math.cos(turn), 0])
        towards_viewer = np.array([math.cos(turn) * math.cos(rise), math.sin(turn) * math.cos(rise), math.sin(rise)])
        return cls(right, np.cross(towards_viewer, right), towards_viewer)

    def project(self, points: Floats) -> Floats:
        """From [..., (x, y, z)] to [..., (across, up)]."""
        return np.stack([points @ self.right, points @ self.up], axis=-1)


def draw_xray(axes: Axes, camera: Camera, layout: Layout, also_shown: Floats) -> None:
    """The view takes in all the pieces and these points."""
    seen = camera.project(np.vstack([also_shown, *(placed.corners for placed in layout)]))
    border = BORDER * np.ptp(seen, axis=0).max()
    _fit_view(axes, seen.min(axis=0) - border, seen.max(axis=0) + border)
    table = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [TABLE_WIDTH / 2, TABLE_DEPTH / 2, 0]
    axes.add_artist(Polygon(camera.project(table), facecolor=WOOD, alpha=0.3, linewidth=0, zorder=0))
    for placed in sorted(layout, key=lambda placed: float(camera.towards_viewer @ placed.pose.position)):
        _draw_piece(axes, camera, placed)


def _fit_view(axes: Axes, low: Floats, high: Floats) -> None:
    """The least that shows this much, at one scale across and up."""
    shape = axes.get_window_extent().size
    half = shape * ((high - low) / shape).max() / 2
    left, bottom = (low + high) / 2 - half
    right, top = (low + high) / 2 + half
    axes.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)


def _draw_piece(axes: Axes, camera: Camera, placed: Placed) -> None:
    mesh = _mesh(placed.piece)
    corners = placed.pose.carry(np.asarray(mesh.vertices))
    normals = mesh.face_normals @ placed.pose.rotation.T
    shows = normals @ camera.towards_viewer > EDGE_ON

    triangles = camera.project(corners[mesh.faces[shows]])  # [face, corner, (across, up)]
    darkness = np.rint(SHADES * (1 - normals[shows] @ LIGHT) / 2) / SHADES
    colour = np.array(to_rgb(WOOD if placed.fixed else placed.piece.colour))
    opacity = FIXED_OPACITY if placed.fixed else OPACITY
    for level in np.unique(darkness):
        area = Path.make_compound_path_from_polys(triangles[darkness == level])
        axes.add_artist(PathPatch(area, facecolor=colour * (1 - SHADE * level), alpha=opacity, linewidth=0))

    showing_sides = shows[mesh.face_adjacency].sum(axis=1)
    is_line = (showing_sides == 1) | ((showing_sides == 2) & (mesh.face_adjacency_angles > CREASE))
    lines = list(camera.project(corners[mesh.face_adjacency_edges[is_line]]))
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=0.7, zorder=1))
    # And faintly over all the pieces, for those that are deep inside others.
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=0.7, alpha=0.25, zorder=2))


@lru_cache(maxsize=16)
def _mesh(piece: Piece) -> trimesh.Trimesh:
    if isinstance(piece, Solid):
        return trimesh.Trimesh(piece.surface.vertices, piece.surface.faces)
    return upright(cutout(piece).outline, cutout(piece).thickness)
