"""Giving an outline few enough points to simulate well."""

import math

import shapely
from shapely import Polygon

from sim.pieces.areas import size
from sim.pieces.cutout import MOST_POINTS, SAW_TOLERANCE
from sim.pieces.notes import Note

FEW_POINTS = 150
"""An outline with no more simulates about as fast as our animals, which have up to 127."""

SHORT_SIDE = 1.2
"""Nor are its sides shorter on average (mm). A finely cut curve can roll by itself in the simulation."""

FINEST = 0.002
"""This tolerance (mm) removes only the points that lie on a straight side, but for their rounding."""

GROWTH = 1.25
"""While there are too many points, the tolerance grows by this factor."""

COARSEST = 0.01
"""It grows only to this share of the size."""

MOST_LOST = 0.005
"""And only until round holes have shrunk by this share of the wood."""


def simplify(body: Polygon, tolerance: float | None, notes: list[Note]) -> Polygon:
    """Within the tolerance (mm), or within one that suits it."""
    if tolerance:
        worth_a_note = True
    else:
        tolerance = _choose_tolerance(body)
        worth_a_note = tolerance > FINEST
    outline = _within(body, tolerance)
    if worth_a_note:
        text = f"Simplified the outline from {_points(body):,} points to {_points(outline)}, within {tolerance:g} mm."
        notes.append(Note(text, routine=True))
    if _points(outline) > FEW_POINTS:
        notes.append(Note("So many points simulate slowly. A larger --tolerance, or --fill-holes, gives fewer."))
    return outline


def _choose_tolerance(body: Polygon) -> float:
    # What is simple already is not made coarser each time that it is imported.
    if _points(_within(body, FINEST)) <= min(FEW_POINTS, body.length / SHORT_SIDE):
        return FINEST
    tolerance = SAW_TOLERANCE
    while (points := _points(_within(body, tolerance))) > FEW_POINTS and GROWTH * tolerance <= COARSEST * size(body):
        coarser = math.ceil(100 * GROWTH * tolerance) / 100
        holes_lost = _in_holes(body) - _in_holes(_within(body, coarser))
        if holes_lost > MOST_LOST * body.area and points < MOST_POINTS / 2:
            break
        tolerance = coarser
    return tolerance


def _within(body: Polygon, tolerance: float) -> Polygon:
    """Rounded to micrometres too, unless that would make it cross itself."""
    simple = body.simplify(tolerance)
    rounded = shapely.transform(simple, lambda corners: corners.round(3))
    return rounded if rounded.is_valid else simple


def _in_holes(outline: Polygon) -> float:
    return float(Polygon(outline.exterior).area - outline.area)


def _points(outline: Polygon) -> int:
    rings = 1 + len(outline.interiors)
    return int(shapely.get_num_coordinates(outline)) - rings  # Each ring repeats its first point.
