"""Pieces on matplotlib's axes, whose unit is the millimetre; and saving figures."""

import io
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline

from sim.draw.colours import INK, SKY, TABLE_TOP, WOOD
from sim.draw.painter import ABOVE, ANGLED, FRONT, Dye, project, shade
from sim.errors import TeeterError
from sim.files.writing import well_formed, write_atomically
from sim.pieces.outlines import polygons
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Layout, Placed

SWELL = 0.01
"""This closes the cracks that rounding leaves between the sides of a silhouette (mm)."""

FINENESS = 2
"""Pieces are shaded with this many pixels for each of the figure's, so that their edges are smooth."""

HIDDEN = 0.4
"""A piece inside another, such as a ball in a cup, gets a dashed outline if a smaller share of it is seen."""

INSIDE = 0.25
"""It is inside if more than this share of its corners are."""


def draw_layout(axes: Axes, layout: Layout, view: int = FRONT, opacity: float = 1, dye: Dye | None = None) -> None:
    """From the FRONT, the SIDE, ABOVE or ANGLED. Set the axes' limits first, for they say how finely to draw."""
    if not layout:
        return
    seen = project(np.vstack([placed.corners for placed in layout]), view)
    pixels_per_mm = np.divide(axes.bbox.size, axes.viewLim.size).min()
    pixels = np.clip(pixels_per_mm * np.ptp(seen, axis=0).max(), 1, max(axes.bbox.size))
    shaded = shade(layout, view, round(FINENESS * pixels), line_width=FINENESS, dye=dye)
    image = AxesImage(axes, extent=shaded.extent, origin="upper", alpha=opacity, zorder=1)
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


def silhouette(placed: Placed, view: int) -> shapely.Geometry:
    surface = placed.piece.surface
    triangles = shapely.polygons(project(placed.pose.carry(surface.vertices), view)[surface.faces])
    facing = shapely.is_ccw(shapely.get_exterior_ring(triangles)) & (shapely.area(triangles) > SWELL**2)
    return shapely.union_all(triangles[facing]).buffer(SWELL, quad_segs=1)


def fill(axes: Axes, shape: shapely.Geometry, **style: Any) -> None:
    """Draw any area, with its holes."""
    rings = shapely.get_rings(shapely.orient_polygons(polygons(shape)))
    paths = [Outline(np.asarray(ring.coords), closed=True) for ring in rings]
    if paths:
        axes.add_artist(PathPatch(Outline.make_compound_path(*paths), joinstyle="round", **style))


def draw_table(axes: Axes, view: int) -> None:
    """Its top from an angle or from above, or else its edge."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * (TABLE_WIDTH / 2, TABLE_DEPTH / 2, 0)
    if view in (ANGLED, ABOVE):
        fill(axes, shapely.Polygon(project(corners, view)), facecolor=TABLE_TOP, linewidth=0)
    else:
        half = corners[:, view].max()
        fill(axes, shapely.box(-half, -1000, half, 0), facecolor=WOOD, linewidth=0)


def frame(axes: Axes, middle: Sequence[float], half_size: Sequence[float]) -> None:
    """Show so much to either side of that point, on the sky, with no border and no ticks."""
    (across, up), (half_width, half_height) = middle, half_size
    axes.set(xlim=(across - half_width, across + half_width), ylim=(up - half_height, up + half_height))
    axes.set(aspect="equal", facecolor=SKY, xticks=[], yticks=[])
    axes.spines[:].set_visible(False)


# Saving


def picture_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in ("png", "svg", "pdf"):
        raise TeeterError(f"{path}: cannot save a picture under this name. End it in .png, .svg or .pdf.")
    return suffix


def rendered(figure: Figure, format: str) -> bytes:
    picture = io.BytesIO()
    metadata = {"Software": None} if format == "png" else None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A box stands in for it.
        figure.savefig(picture, format=format, metadata=metadata)
    return well_formed(picture.getvalue()) if format == "svg" else picture.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    write_atomically(path, rendered(figure, picture_format(path)))
