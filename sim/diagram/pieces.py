"""Any pieces in their poses, drawn on axes whose unit is the millimetre."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from shapely.affinity import affine_transform

from sim.diagram.colours import FIXED, INK
from sim.diagram.shading import shade
from sim.diagram.views import ABOVE, ANGLED, DIRECTIONS, FRONT, SIDE, UP, project
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.outlines import polygons
from sim.pieces.piece import BEECH, Floats
from sim.pieces.solid import Solid
from sim.stack.layout import TOUCH_GAP, Layout, Placed

__all__ = ["ABOVE", "ANGLED", "FRONT", "SIDE", "UP", "draw_layout", "draw_piece", "fill", "project", "silhouette"]

SWELL = 0.01
"""This closes the cracks that rounding leaves between the sides of a silhouette (mm)."""

FINENESS = 2
"""Solids are shaded with this many pixels for each of the figure's, so that their edges are smooth."""

HIDDEN = 0.4
"""A piece inside another, such as a ball in a cup, gets a dashed outline if a smaller share of it is seen."""

INSIDE = 0.25
"""It is inside if more than this share of its corners are."""


def draw_layout(axes: Axes, layout: Layout, view: int) -> None:
    """Cut-outs and solids alike, from the FRONT, the SIDE, ABOVE or ANGLED. `project` tells where a point is then.

    Set the axes' limits first, for they say how finely to draw.
    """
    all_flat = all(isinstance(placed.piece, Cutout) for placed in layout)
    if all_flat and view in (FRONT, SIDE):
        for placed in sorted(layout, key=lambda placed: DIRECTIONS[view][-1] @ placed.pose.position):
            _draw_cutout(axes, placed, view)
    elif layout:
        _draw_shaded(axes, layout, view)


def draw_piece(axes: Axes, placed: Placed, view: int = FRONT) -> None:
    draw_layout(axes, (placed,), view)


def _draw_shaded(axes: Axes, layout: Layout, view: int) -> None:
    seen = project(np.vstack([placed.corners for placed in layout]), view)
    pixels_per_mm = np.divide(axes.bbox.size, axes.viewLim.size).min()
    pixels = np.clip(pixels_per_mm * np.ptp(seen, axis=0).max(), 1, max(axes.bbox.size))
    shaded = shade(layout, view, round(FINENESS * pixels), line_width=FINENESS)
    image = AxesImage(axes, extent=shaded.extent, origin="upper", zorder=1)
    image.set_data(np.asarray(shaded.image))
    image.set_clip_path(axes.patch)
    axes.add_image(image)
    for placed, share in zip(layout, shaded.shares_seen, strict=True):
        if share < HIDDEN and any(_holds(other, placed) for other in layout if other is not placed):
            fill(axes, silhouette(placed, view), fill=False, edgecolor=INK, linewidth=0.8, linestyle=(0, (4, 3)))


def _holds(outer: Placed, inner: Placed) -> bool:
    """Whether a good part of the inner piece is within the outer one's convex hull."""
    from scipy.spatial import ConvexHull

    if math.dist(outer.pose.position, inner.pose.position) > outer.piece.reach:
        return False
    planes = ConvexHull(outer.corners).equations
    heights = inner.corners @ planes[:, :3].T + planes[:, 3]  # [corner, plane]
    return bool((heights < -TOUCH_GAP).all(axis=1).mean() > INSIDE)


def _draw_cutout(axes: Axes, placed: Placed, view: int) -> None:
    """Its bare sawn edge, and over that whichever painted face looks this way."""
    piece = cutout(placed.piece)
    if placed.fixed:
        piece = replace(piece, colour=FIXED, paint=())
    projection = _near_face_projection(placed, view)
    face = affine_transform(piece.outline, projection)
    fill(axes, silhouette(placed, view), facecolor=FIXED if placed.fixed else BEECH, edgecolor=INK, linewidth=0.8)
    fill(axes, face, facecolor=piece.colour, linewidth=0)
    for patch in piece.paint:
        fill(axes, affine_transform(patch.shape, projection), facecolor=patch.colour, linewidth=0)
    fill(axes, face, fill=False, edgecolor=INK, linewidth=0.8)


def _near_face_projection(placed: Placed, view: int) -> list[float]:
    """From a piece's own x and z, on the face that looks this way, to the view; as `affine_transform` takes it."""
    rotation = placed.pose.rotation
    x_axis, y_axis, z_axis = rotation.T
    towards_viewer = -y_axis[SIDE] if view == FRONT else y_axis[FRONT]
    face_y = np.copysign(cutout(placed.piece).thickness / 2, towards_viewer)
    centre = placed.pose.carry(np.array([0, face_y, 0]))
    return [x_axis[view], z_axis[view], x_axis[UP], z_axis[UP], centre[view], centre[UP]]


def silhouette(placed: Placed, view: int) -> shapely.Geometry:
    if isinstance(placed.piece, Solid):
        surface = placed.piece.surface
        triangles = shapely.polygons(project(placed.pose.carry(surface.vertices), view)[surface.faces])
        facing = shapely.is_ccw(shapely.get_exterior_ring(triangles)) & (shapely.area(triangles) > SWELL**2)
        return shapely.union_all(triangles[facing]).buffer(SWELL, quad_segs=1)

    piece = cutout(placed.piece)
    half = piece.thickness / 2

    def seen(points: Floats, y: float) -> Floats:
        in_piece = np.insert(points, 1, y, axis=-1)
        return project(placed.pose.carry(in_piece), view)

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
