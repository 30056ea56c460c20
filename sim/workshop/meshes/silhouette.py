"""The area that triangles cover, seen along z."""

import numpy as np
import shapely
from manifold3d import CrossSection

from sim.pieces.meshes.triangles import areas_of
from sim.pieces.piece import Floats

EDGE_ON = 1e-6
"""A triangle that shows less than this share of its area adds nothing but rounding."""

FACING = 0.5
"""On a square cut-out, a triangle that shows more than this share of its area belongs to a face."""


def silhouette(triangles: Floats, *, faces_only: bool) -> shapely.Geometry:
    """`faces_only` is for a square cut-out, whose sides add nothing."""
    flat = triangles[..., :2]
    first_x, first_y = (flat[:, 1] - flat[:, 0]).T
    second_x, second_y = (flat[:, 2] - flat[:, 0]).T
    seen_areas = (first_x * second_y - first_y * second_x) / 2
    anticlockwise = np.where(seen_areas[:, None, None] > 0, flat, flat[:, ::-1])
    least_share = FACING if faces_only else EDGE_ON
    covered = CrossSection(list(anticlockwise[abs(seen_areas) > areas_of(triangles) * least_share]))
    parts = [part.to_polygons() for part in covered.decompose()]
    return shapely.union_all([shapely.Polygon(outer, holes).buffer(0) for outer, *holes in parts])
