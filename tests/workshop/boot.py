"""A shape that shows up any mirroring or turning."""

from shapely import Polygon

BOOT = Polygon([(0, 0), (40, 0), (40, 10), (15, 10), (15, 30), (0, 30)])


def alike(outline, other=BOOT, within=0.02):
    return outline.hausdorff_distance(other) < within
