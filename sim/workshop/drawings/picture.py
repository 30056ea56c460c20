"""The wood and the paint of a drawing that is made to be looked at."""

from collections.abc import Sequence

import shapely

from sim.pieces.areas import Layer
from sim.pieces.marks import Mark
from sim.pieces.notes import Note
from sim.pieces.piece import BEECH
from sim.workshop.drawings.background import LARGE, LEFT_OUT
from sim.workshop.shapes import is_box, is_figure, largest, without_holes

FAINT = 0.35
"""What is less opaque is a shadow or a gleam, unless it is most of the drawing."""


def without_shadows(marks: list[Mark], notes: list[Note]) -> list[Mark]:
    firm = [mark for mark in marks if mark.opacity >= FAINT or not mark.fill]
    if len(firm) < len(marks) and fills_of(firm).area > fills_of(marks).area / 2:
        notes.append(Note("Left out faint shapes, such as shadows."))
        return firm
    return marks


def paint_of(marks: Sequence[Mark]) -> list[Layer]:
    return [layer for mark in marks for layer in mark.painted()]


def fills_of(marks: Sequence[Mark]) -> shapely.Geometry:
    return shapely.union_all([mark.area for mark in marks])


def limbs_of(marks: Sequence[Mark]) -> shapely.Geometry:
    """What the lines that have no fill cover."""
    return shapely.union_all([layer.shape for layer in paint_of([mark for mark in marks if not mark.fill])])


def line_icon(marks: Sequence[Mark]) -> Layer | None:
    """The bare wood of a drawing that is mostly what its thick lines enclose, with gaps of twice their width closed."""
    limbs = limbs_of(marks)
    fills = fills_of(marks)
    width = max((mark.width for mark in marks if not mark.fill), default=0)
    swollen = limbs.buffer(width)
    pockets = without_holes(swollen) - swollen
    enclosed = without_holes(limbs | pockets.buffer(1.5 * width))  # They grow back to the middle of the lines.
    return Layer(BEECH, fills | limbs | enclosed) if (enclosed - limbs).area > 2 * fills.area else None


def knocked_out(wood: shapely.Geometry, notes: list[Note]) -> shapely.Geometry:
    """A box with an animal cut out of it is the paper, and the hole is the piece. A small hole is a mouth."""
    paper = largest(without_holes(wood))
    hole = without_holes(largest(paper - wood))
    if is_box(paper) and is_figure(hole) and hole.area > LARGE * paper.area:
        notes.append(LEFT_OUT)
        return paper - wood
    return wood
