"""The ways to change an outline. Each takes a size (mm), and works on the underside of one centred at the origin."""

from collections.abc import Callable
from typing import NamedTuple

import shapely
from shapely import Polygon

from sim.workshop.thin_parts import THINNEST

SOLE = 1.1 * THINNEST
"""A new foot is this thick at its ends (mm), so that it can be cut."""

HOLLOW = 0.9
"""A notch is an arc with this share of the piece's height as its radius."""

ARC_SEGMENTS = 8
"""In a quarter of that circle."""


class Tool(NamedTuple):
    shape: Callable[[Polygon, float], shapely.Geometry]
    adds: bool
    """Whether that shape is added to the wood, or cut from it."""


def _slice(outline: Polygon, depth: float) -> shapely.Geometry:
    left, bottom, right, _ = outline.bounds
    return shapely.box(left - 1, bottom - 1, right + 1, bottom + depth)


def _disc(outline: Polygon, depth: float) -> shapely.Geometry:
    _, bottom, _, top = outline.bounds
    radius = HOLLOW * (top - bottom)
    return shapely.Point(0, bottom + depth - radius).buffer(radius, quad_segs=ARC_SEGMENTS)


def _plinth(outline: Polygon, half_width: float) -> shapely.Geometry:
    """A sole under the centre of mass, which tapers up into the wood above it."""
    _, bottom, _, _ = outline.bounds
    sole = shapely.box(-half_width, bottom, half_width, bottom + SOLE)
    ankle = outline & shapely.box(-half_width, bottom, half_width, bottom + 2 * SOLE)
    return (sole | ankle).convex_hull


CUT = Tool(_slice, adds=False)
HOLLOW_OUT = Tool(_disc, adds=False)
WIDEN = Tool(_plinth, adds=True)

KINDS = {
    "a flat": (CUT,),
    "a wider foot": (WIDEN,),
    "a widened flat": (CUT, WIDEN),
    "a notch": (HOLLOW_OUT,),
}
"""The tools for each kind of change, in turn."""
