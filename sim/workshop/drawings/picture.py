"""The wood and the paint of a drawing that is made to be looked at."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.areas import Layer, Mark, filled, size
from sim.pieces.piece import BEECH
from sim.pieces.units import Note, Unit
from sim.workshop.drawings.loops import GAP
from sim.workshop.finishing import WHITE
from sim.workshop.sketch import ImportOptions, is_box, is_figure, largest, without_holes

# Telling an animal from the box that is drawn behind it or round it

LARGE = 0.1
"""A shape that covers this share of a box is more than a brick's eye."""

ANIMAL_SIZE = 25
ANIMAL_SHARE = 1 / 3
"""A figure so large (mm), or so large beside its box, is an animal on a sheet. A smaller one is a hole in a plate."""

SHEET_SIZE = 200
"""A box so large (mm) is a sheet round any figure."""

DOUBLE = 0.7
"""A box that fills this share of another is the inner line of one border."""

WHOLE_PAGE = 0.9
"""A background covers this share of the page."""

LEFT_OUT = Note("Left out a background or a frame. If that is the piece, give --keep-background.")
KEPT = Note("Took the box round it for the piece. If that is only a frame, give --drop-background.")


def without_sheet(shapes: list[Polygon], unit: Unit, options: ImportOptions, notes: list[Note]) -> list[Polygon]:
    """Without the boxes round an animal, and those that lean on them, such as a title block."""
    boxes = [shape for shape in shapes if is_box(shape)]
    subject = max((shape for shape in shapes if not is_box(shape)), key=lambda shape: shape.area, default=None)
    frames = sorted((box for box in boxes if subject and box.contains_properly(subject)), key=lambda box: box.area)
    if not frames or options.keep_background:
        return shapes
    innermost, *outer = frames
    is_double_border = outer and innermost.area > DOUBLE * outer[0].area
    if options.keep_background is None and not is_double_border and not _is_animal(subject, innermost, unit):
        frames = outer
        if is_figure(subject) or _is_large(subject, innermost, unit):
            notes.append(KEPT)
    if frames:
        notes.append(LEFT_OUT)
    border = shapely.union_all(shapely.boundary(frames)).buffer(GAP * size(innermost) / 2)
    return [shape for shape in shapes if not (is_box(shape) and shape.exterior.intersects(border))]


def without_backgrounds(
    marks: list[Mark], page: Polygon | None, unit: Unit, notes: list[Note], *, every: bool
) -> list[Mark]:
    """Of a picture: boxes behind all else, and frames round it. Unless `every` one is to go, a brick stays."""
    bounds = [shapely.multipoints(np.vstack(mark.lines)).envelope for mark in marks]
    everything = shapely.GeometryCollection(bounds).envelope
    for index, mark in enumerate(marks):
        covers_others = index > 0 and mark.fill
        if len(marks) == 1 or covers_others or bounds[index].area < everything.area / 2:
            continue
        others = [other for other in marks if other is not mark]
        box = without_holes(mark.area if mark.fill else filled(mark.lines))
        if is_box(box) and (every or mark.fill == WHITE or _is_background(box, mark, others, page, unit)):
            notes.append(LEFT_OUT)
            return without_backgrounds(others, page, unit, notes, every=every)
        if is_box(box) and not mark.fill and any(other.fill for other in others):
            notes.append(KEPT)
    return marks


def _is_background(box: Polygon, mark: Mark, others: list[Mark], page: Polygon | None, unit: Unit) -> bool:
    subject = largest(without_holes(shapely.union_all([filled([line]) for other in others for line in other.lines])))
    fills_page = page is not None and (box & page).area > WHOLE_PAGE * page.area
    is_large = subject.area > LARGE * box.area
    if not any(each.fill for each in (mark, *others)):
        return _is_animal(subject, box, unit)
    if is_figure(subject):
        return bool(fills_page or is_large)
    return bool(fills_page and is_large and mark.fill)


def _is_animal(shape: Polygon, box: Polygon, unit: Unit) -> bool:
    return is_figure(shape) and (_is_large(shape, box, unit) or size(box) * (unit.millimetres or 1) >= SHEET_SIZE)


def _is_large(shape: Polygon, box: Polygon, unit: Unit) -> bool:
    return size(shape) >= min(ANIMAL_SHARE * size(box), ANIMAL_SIZE / (unit.millimetres or 1))


# Wood and paint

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
