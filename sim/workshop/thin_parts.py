"""Where a piece is too thin to cut."""

from itertools import combinations

import shapely
from shapely import Polygon

from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons

THINNEST = 3.0
"""Narrower wood snaps along the grain, or burns through (mm). An assumption, and a flag."""

# These are in radii of the disc that is rolled round inside the outline.

SHRUNK = 0.995
"""The disc is a little too small, so that wood of exactly the thinnest width will do."""

SWOLLEN = 1.01
"""What it covers is taken a little too large, so that rounding leaves no slivers along the outline."""

TIP = 1.5
"""The tip of an ordinary corner reaches no further beyond what it covers."""

MOST_PAIRED = 50
"""Necks are looked for among this many sturdy parts, for every pair is tried."""


def thin_parts(piece: Cutout, thinnest: float = THINNEST) -> list[Polygon]:
    """Where a disc as wide as the thinnest wood cannot go, but for the tips of ordinary corners."""
    outline = piece.outline
    radius = thinnest / 2 * SHRUNK
    disc_centres = polygons(outline.buffer(-radius))
    sturdy_parts = [centres.buffer(radius * SWOLLEN) for centres in disc_centres]
    thin = _beyond_reach(outline, shapely.union_all(sturdy_parts), radius)
    necks = _short_necks(outline, sturdy_parts, radius)
    return polygons(shapely.union_all([*thin, *necks]))


def _beyond_reach(outline: Polygon, sturdy: shapely.Geometry, radius: float) -> list[Polygon]:
    """The parts that are not sturdy, and either stick out far or join sturdy ones."""
    with_tips = sturdy.buffer(TIP * radius)
    touch = radius / 50

    def joins_two(part: Polygon) -> bool:
        return len(polygons(part.buffer(touch) & sturdy)) > 1

    return [part for part in polygons(outline - sturdy) if not with_tips.contains(part) or joins_two(part)]


def _short_necks(outline: Polygon, sturdy_parts: list[Polygon], radius: float) -> list[shapely.Geometry]:
    """Discs reach into a short neck from both sides, and overlap in it."""
    necks = []
    for one, other in combinations(sturdy_parts[:MOST_PAIRED], 2):
        if one.intersects(other):
            overlap = one & other
            necks.append(overlap.buffer(radius / 3) & outline)
    return necks
