"""The area that triangles cover, seen along z."""

from typing import Any

import contourpy
import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.pieces.meshes.triangles import areas_of
from sim.pieces.piece import Floats

EDGE_ON = 1e-6
"""A triangle that shows less than this share of its area adds nothing but rounding."""

FACING = 0.5
"""On a square cut-out, a triangle that shows more than this share of its area belongs to a face."""

MOST_UNITED = 20_000
"""More triangles than this are too slow to unite, so they are drawn and traced."""

PIXELS = 3000
"""Across that picture: 0.02 mm on a toy."""

MARGIN = 2
"""Blank pixels round it, so that every contour closes."""

INKED = 0.9
"""Contours are traced at this level: nearer a drawn pixel's 1 than a blank one's 0, for drawing spreads a shape."""


def silhouette(triangles: Floats, *, faces_only: bool) -> shapely.Geometry:
    """`faces_only` is for a square cut-out, whose sides add nothing."""
    flat = triangles[..., :2]
    first_x, first_y = (flat[:, 1] - flat[:, 0]).T
    second_x, second_y = (flat[:, 2] - flat[:, 0]).T
    seen_areas = abs(first_x * second_y - first_y * second_x) / 2
    least_share = FACING if faces_only else EDGE_ON
    flat = flat[seen_areas > areas_of(triangles) * least_share]
    if len(flat) > MOST_UNITED:
        return _traced(flat)
    return shapely.union_all(shapely.polygons(flat))


def _traced(flat: Floats) -> shapely.Geometry:
    """The triangles are [triangle, corner, (x, y)]."""
    low = flat.min(axis=(0, 1))
    scale = (PIXELS - 1 - 2 * MARGIN) / np.ptp(flat, axis=(0, 1)).max()
    in_pixels = ((flat - low) * scale + MARGIN).round()
    picture = Image.new("L", (PIXELS, PIXELS))
    pen = ImageDraw.Draw(picture)
    for corners in in_pixels.reshape(-1, 6).tolist():
        pen.polygon(corners, 1)

    contours: Any = contourpy.contour_generator(z=np.asarray(picture), fill_type="OuterOffset")
    areas = []
    for pixels, ring_starts in zip(*contours.filled(INKED, 2), strict=True):
        points = (pixels - MARGIN) / scale + low
        outer, *holes = np.split(points, ring_starts[1:-1])
        areas.append(shapely.Polygon(outer, holes).simplify(1 / scale))
    return shapely.union_all(areas)
