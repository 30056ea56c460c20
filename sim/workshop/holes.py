"""Which holes of a drawing are cut, and which are only paint."""

from typing import NamedTuple

from shapely import Polygon

from sim.pieces.areas import Layer, size
from sim.pieces.notes import Note
from sim.pieces.paint import BRUSH_TOLERANCE
from sim.pieces.piece import BEECH
from sim.workshop.paint import WHITE
from sim.workshop.shapes import without_holes
from sim.workshop.thin_parts import THINNEST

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
