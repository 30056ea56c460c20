"""A shape that shows up any mirroring or turning."""

from shapely import Polygon

BOOT = Polygon([(0, 0), (40, 0), (40, 10), (15, 10), (15, 30), (0, 30)])

D = "M0 30 H40 V20 H15 V0 H0 Z"
PATH = f'<path d="{D}"/>'
HAIR = 'fill="none" stroke="red" stroke-width="0.01"'
MM = 'width="100mm" height="100mm" viewBox="0 0 100 100"'


def svg(body, frame=MM):
    return f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {frame}>{body}</svg>'


def alike(outline, other=BOOT, within=0.02):
    return outline.hausdorff_distance(other) < within
