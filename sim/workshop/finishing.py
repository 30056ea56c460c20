"""Finishing an imported shape: its paint, its holes, and an outline that simulates well."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.areas import Layer, size
from sim.pieces.cutout import MOST_POINTS, SAW_TOLERANCE
from sim.pieces.paint import BRUSH_TOLERANCE, Paint, patches
from sim.pieces.piece import BEECH
from sim.pieces.units import Note
from sim.workshop.facts import THINNEST
from sim.workshop.sketch import without_holes

# From the colours of a file to a base coat and patches

BLACK = "#000000"
WHITE = "#ffffff"

MOST_PATCHES = 400


def base_coat(layers: list[Layer], body: Polygon) -> tuple[str, list[Layer]]:
    """The colour that covers half of the body, or else bare wood; and the paint that lies on it."""
    layers = [layer for layer in layers if layer.shape.intersects(body)]
    if not layers:
        return BEECH, []
    colours = {layer.colour for layer in layers}
    areas = [(layer.shape & body).area for layer in layers]
    half = body.area / 2

    if len(colours) == 1:
        [colour] = colours
        if sum(areas) < half:
            return BEECH, layers
        is_silhouette = colour in (BLACK, WHITE) and sum(areas) > half  # A plain one is bare too.
        return BEECH if is_silhouette else colour, []

    if max(areas) < half:
        return BEECH, layers
    index = int(np.argmax(areas))
    base = layers[index]
    # What was painted before it shows only where it does not reach.
    earlier = [Layer(layer.colour, layer.shape - base.shape) for layer in layers[:index]]
    return base.colour, earlier + layers[index + 1 :]


def paint_patches(layers: list[Layer], outline: Polygon, notes: list[Note]) -> list[Paint]:
    """As much of the paint as lies on the wood, and a piece set can hold."""
    paint = [patch for patch in patches(layers, outline) if shapely.get_num_coordinates(patch.shape) <= MOST_POINTS]
    if len(paint) > MOST_PATCHES:
        largest = np.argsort([-patch.shape.area for patch in paint], stable=True)[:MOST_PATCHES]
        paint = [paint[index] for index in sorted(largest)]
        notes.append(Note(f"Kept only the {len(paint)} largest patches of paint."))
    return paint


# Which holes are cut, and which are only paint

PINHOLE = 1.0
"""A hole that is nowhere this wide (mm) is a painted line or dot."""

EYE = 0.1
"""A hole under this share of the area, with an island in it, is an eye. Cut out, its pupil would drop."""

HOLLOW = 0.4
"""A picture with more than this share in holes is a line drawing."""

DARK = "#33261c"
"""Of the eyes on bare wood."""


class Filled(NamedTuple):
    body: Polygon
    """With only the holes that are cut."""
    others: list[Polygon]
    """The other bodies, but for those that lay in a filled hole."""
    paint: list[Layer]
    """For the filled holes, and the islands in them."""


def fill_holes(
    body: Polygon, others: list[Polygon], colour: str, notes: list[Note], *, is_picture: bool, every: bool
) -> Filled:
    """`others` are the drawing's other bodies, and `colour` is this one's base coat. All are in mm."""
    whole = without_holes(body)
    is_hollow = body.area < (1 - HOLLOW) * whole.area
    is_line_drawing = is_picture and is_hollow and _holds_any(whole, others)

    painted = []
    cut = []
    for ring in body.interiors:
        hole = Polygon(ring)
        may_be_eye = is_picture or hole.area < EYE * whole.area
        is_eye = may_be_eye and _holds_any(hole, others)
        if every or is_line_drawing or is_eye or _is_narrower(hole, PINHOLE):
            painted.append(hole)
        else:
            cut.append(hole)
    if sum(hole.area for hole in cut) > HOLLOW * whole.area:
        notes.append(Note("Much of it is holes. If it is a line drawing, give --fill-holes."))
    if slits := [hole for hole in cut if _is_narrower(hole, THINNEST) and size(hole) > 2 * THINNEST]:
        notes.append(Note(f"Of its holes, {len(slits)} may be only a narrow gap. If so, give --fill-holes."))
    visible = [hole for hole in painted if not _is_narrower(hole, 2 * BRUSH_TOLERANCE)]
    if visible:
        notes.append(Note(f"Filled {len(visible)} of its holes, and painted them."))

    body = Polygon(body.exterior, [hole.exterior for hole in cut])
    islands = [other for other in others if body.contains(other)]
    outside = [other for other in others if not body.contains(other)]
    return Filled(body, outside, _paint(visible, islands, colour))


def _paint(holes: list[Polygon], islands: list[Polygon], colour: str) -> list[Layer]:
    """Holes become the whites of eyes, and islands their pupils. On bare wood, an eye with no pupil is dark."""
    is_bare = colour == BEECH
    hole_colour = DARK if is_bare and not islands else WHITE
    island_colour = DARK if is_bare else colour
    return [Layer(hole_colour, hole) for hole in holes] + [Layer(island_colour, island) for island in islands]


def _holds_any(area: Polygon, bodies: list[Polygon]) -> bool:
    return any(area.contains(body) for body in bodies)


def _is_narrower(hole: Polygon, width: float) -> bool:
    return bool(hole.buffer(-width / 2).is_empty)


# Giving an outline few enough points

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
