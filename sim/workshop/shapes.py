"""Questions about flat shapes that shapely has no word for."""

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from sim.pieces.areas import size
from sim.pieces.outlines import polygons

BOXY = 0.9
"""A box fills this share of its bounds, for its corners may be round."""

CONCAVE = 0.93
"""An animal fills less than this share of its convex hull."""

CRACK = 2e-4
"""Shapes this close are one, as a share of the size: rounding leaves such cracks between those that abut."""


def without_holes(shape: shapely.Geometry) -> shapely.Geometry:
    return shapely.union_all([shapely.Polygon(part.exterior) for part in polygons(shape)])


def welded(shape: shapely.Geometry) -> shapely.Geometry:
    crack = CRACK * size(shape) if shape.area else 0
    return shape.buffer(crack, join_style="mitre").buffer(-crack, join_style="mitre")


def united(shapes: np.ndarray, links: np.ndarray) -> list[shapely.Geometry]:
    """Each group of linked shapes as one. The links are two rows of indices."""
    groups = DisjointSet(range(len(shapes)))
    for one, other in links.T.tolist():
        groups.merge(one, other)
    return [shapely.union_all(shapes[sorted(group)]) for group in groups.subsets()]


def pockets(lines: shapely.Geometry, reach: float) -> shapely.Geometry:
    """What lines would enclose if they reached so much further."""
    swollen = lines.buffer(reach, join_style="mitre", cap_style="square")
    return without_holes((without_holes(swollen) - swollen).buffer(reach, join_style="mitre"))


def largest(shape: shapely.Geometry) -> shapely.Polygon:
    """Of its separate areas."""
    return max(polygons(shape), key=lambda part: part.area, default=shapely.Polygon())


def is_box(shape: shapely.Geometry) -> bool:
    return bool(shape.area > BOXY * shape.envelope.area)


def is_figure(shape: shapely.Geometry) -> bool:
    """Rather than an eye, or a plain hole."""
    return bool(shape.area < CONCAVE * shape.convex_hull.area)
