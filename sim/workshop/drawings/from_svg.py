"""Telling an SVG drawing to cut from a picture."""

import math
import re
from dataclasses import replace

import shapely

from sim.pieces.areas import Layer, Mark, size
from sim.pieces.outlines import polygons
from sim.pieces.svg import read_svg
from sim.pieces.svg_document import Page
from sim.pieces.units import MILLIMETRES, SMALLEST_TOY, Note, Unit
from sim.workshop.drawings.cutting import chosen, cut_along, engraving
from sim.workshop.drawings.picture import (
    fills_of,
    knocked_out,
    limbs_of,
    line_icon,
    paint_of,
    without_backgrounds,
    without_shadows,
)
from sim.workshop.finishing import WHITE
from sim.workshop.sketch import RED, ImportOptions, Sketch, welded, without_holes

HAIRLINE = 0.006
"""A line no wider than this share of the drawing's size is a cut."""

LIMB = 0.027
"""A line as wide as this share of the drawing's size, such as an icon's, is wood."""

PEN = 1.5
"""But in a drawing of true size that has no fills, lines up to this wide (mm) are cuts."""

NEARLY_ALL = 0.9
WITHIN_CUT = 0.5
"""An outline covers the first share of the ink. One of hairlines need cover only the second, for engraving bleeds."""

PAINTED = 0.2
"""If fills cover this share of the size squared, shapes that touch are parts of one animal, and no slots."""

BLANK = re.compile(r"#(f[89a-f]){3}")
DARK = re.compile(r"#([0-3].){3}")
"""These take in the white and the black of programs that work in CMYK."""

HEADER = 5000
"""The program that wrote a file names itself within this many bytes."""

DOTS_PER_INCH = {"Illustrator": (rb"Adobe Illustrator", 72), "Inkscape before 0.92": (rb'scape:version="0\.(4|91)', 90)}


def from_svg(data: bytes, options: ImportOptions) -> Sketch:
    drawing = read_svg(data)
    notes = [Note(f"Left out {', '.join(drawing.unread)}.")] if drawing.unread else []
    unit = _unit(drawing.page, data[:HEADER].replace(b"\0", b""))
    marks = drawing.marks
    if options.cut and options.cut != ("none",):
        cuts = chosen(marks, options.cut)
        width = HAIRLINE * _size(cuts)
        paint = [layer for mark in marks for layer in _as_paint(mark, mark in cuts, width)]
        return cut_along(cuts, Sketch(shapely.Polygon(), paint, unit, notes), options, y_down=True)

    marks = marks if options.cut else _with_cuts_apart(marks, notes)
    may_have_background = not options.keep_background and not any(mark.thickness for mark in marks)
    if may_have_background:
        marks = without_backgrounds(marks, drawing.page.area, unit, notes, every=options.keep_background is False)
    sketch = _read(without_shadows(marks, notes), unit, notes, options)
    if sketch.is_picture and may_have_background:
        return replace(sketch, wood=knocked_out(sketch.wood, sketch.notes))
    return sketch


def _read(marks: list[Mark], unit: Unit, notes: list[Note], options: ImportOptions) -> Sketch:
    """It is cut along its thin lines if they go round the rest. Otherwise the wood is all its ink."""
    across = _size(marks)
    cuts = [] if options.cut else _thin_lines(marks, across, unit, notes)
    inked = [mark for mark in marks if mark not in cuts]
    fills = fills_of(inked)
    ink = fills | limbs_of(inked)
    if not options.touching and fills.area > PAINTED * across**2:
        options = replace(options, touching="join")
    cut = cut_along(cuts, Sketch(shapely.Polygon(), paint_of(inked), unit, notes), options, y_down=True)
    are_hairlines = all(mark.width <= HAIRLINE * across for mark in cuts)
    if cuts and (without_holes(cut.wood) & ink).area >= ink.area * (WITHIN_CUT if are_hairlines else NEARLY_ALL):
        return cut

    paint = paint_of(marks)
    if icon := line_icon(inked):
        ink = icon.shape
        paint.insert(0, icon)
    if icon and not options.cut:
        notes.append(Note("Treated its thick lines as wood. To cut along them, give --cut all."))
    enclosed = polygons(cut.wood)
    holes = [part for part in enclosed if are_hairlines and fills.contains(part)]
    wood = welded((ink | shapely.union_all(enclosed)) - shapely.union_all(holes))
    thin_lines = shapely.MultiLineString([line for mark in cuts for line in mark.visible_lines()])
    if (thin_lines - wood.buffer(HAIRLINE * across)).length > LIMB * across:
        notes.append(Note("Left out thin lines beside it. To make wood of them, give --cut none."))
    return Sketch(wood, paint, unit, notes, is_picture=True)


def _as_paint(mark: Mark, is_cut: bool, width: float) -> list[Layer]:
    fill = [Layer(mark.fill, mark.area)] if mark.fill else []
    return fill if is_cut else fill + engraving(mark, width)


def _with_cuts_apart(marks: list[Mark], notes: list[Note]) -> list[Mark]:
    """The hairline round a filled shape is a cut if it is red, or if the shape is white and the rest white or black."""
    widest = HAIRLINE * _size(marks)
    outlined = [mark for mark in marks if mark.fill and mark.stroke and mark.width <= widest]
    blank = {mark for mark in marks if BLANK.match(mark.fill or WHITE)}
    is_colourless = all(mark in blank or DARK.match(mark.fill or "") for mark in marks)
    cuts = {mark for mark in outlined if (is_colourless and mark in blank) or RED.match(mark.stroke or "")}
    if cuts:
        notes.append(Note("Cut along the hairlines round its filled shapes. If it is a picture, give --cut none."))
    elif len(outlined) > 1:
        notes.append(Note(f"Treated it as a picture. To cut along its hairlines, give --cut '{outlined[0].stroke}'."))
    lines = [replace(mark, fill=None, area=shapely.Polygon()) for mark in marks if mark in cuts]
    inked = [mark for mark in marks if mark not in cuts or mark not in blank]
    return [replace(mark, stroke=None) if mark in cuts else mark for mark in inked] + lines


def _thin_lines(marks: list[Mark], across: float, unit: Unit, notes: list[Note]) -> list[Mark]:
    lines = [mark for mark in marks if not mark.fill]
    thin = [mark for mark in lines if mark.width < LIMB * across]
    millimetres = 0 if unit.doubt else unit.millimetres or 0
    is_all_lines_at_true_size = lines == marks and millimetres * across >= SMALLEST_TOY
    # A width of 1 is what a program writes when it is told none.
    are_of_a_pen = all(math.isclose(mark.width, 1) or mark.width * millimetres <= PEN for mark in lines)
    if thin != lines and is_all_lines_at_true_size and are_of_a_pen:
        notes.append(Note("Cut along the middle of its lines. If they are wood, give --cut none."))
        return lines
    return thin


def _size(marks: list[Mark]) -> float:
    return size([shapely.LineString(line) for mark in marks for line in mark.lines]) if marks else 0


def _unit(page: Page, header: bytes) -> Unit:
    stated = page.unit
    if stated and stated.unit != "px":
        return Unit(stated.number * MILLIMETRES[stated.unit])
    pixels = stated.number if stated else 1
    for program, (sign, dots) in DOTS_PER_INCH.items():
        if re.search(sign, header):
            doubt = f"the drawing is in pixels, of which {program} counts {dots} to the inch"
            return Unit(pixels * MILLIMETRES["in"] / dots, doubt, for_screen=True)
    if stated:
        doubt = "the drawing is in pixels, which count as 96 to the inch"
        return Unit(pixels * MILLIMETRES["px"], doubt, for_screen=True)
    return Unit(None, "the drawing states no width or height", for_screen=True)
