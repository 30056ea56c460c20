"""Questions about flat shapes that shapely has no word for."""

import shapely

from sim.pieces.outlines import polygons

BOXY = 0.9
"""A box fills this share of its bounds, for its corners may be round."""

CONCAVE = 0.93
"""An animal fills less than this share of its convex hull."""


def without_holes(shape: shapely.Geometry) -> shapely.Geometry:
    return shapely.union_all([shapely.Polygon(part.exterior) for part in polygons(shape)])


def largest(shape: shapely.Geometry) -> shapely.Polygon:
    """Of its separate areas."""
    return max(polygons(shape), key=lambda part: part.area, default=shapely.Polygon())


def is_box(shape: shapely.Geometry) -> bool:
    return bool(shape.area > BOXY * shape.envelope.area)


def is_figure(shape: shapely.Geometry) -> bool:
    """Rather than an eye, or a plain hole."""
    return bool(shape.area < CONCAVE * shape.convex_hull.area)
