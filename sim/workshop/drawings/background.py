"""Telling an animal from the box that is drawn behind it or round it."""

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.areas import filled, size
from sim.pieces.marks import Mark
from sim.pieces.notes import Note
from sim.pieces.units import Unit
from sim.workshop.drawings.loops import GAP
from sim.workshop.options import ImportOptions
from sim.workshop.paint import WHITE
from sim.workshop.shapes import is_box, is_figure, largest, without_holes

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
