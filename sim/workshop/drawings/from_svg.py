"""Telling the wood of an SVG drawing from its paint and its background."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely

from sim.pieces.areas import Layer, filled, size
from sim.pieces.notes import Note
from sim.pieces.outlines import polygons
from sim.pieces.piece import BEECH
from sim.pieces.svg import Mark, read_svg
from sim.pieces.svg_page import Page
from sim.pieces.units import MILLIMETRES, Unit
from sim.workshop.drawings.background import LARGE, LEFT_OUT
from sim.workshop.drawings.cut_lines import Cut, cut_along, require_closed
from sim.workshop.paint import WHITE
from sim.workshop.shapes import is_box, is_figure, largest, without_holes
from sim.workshop.sketch import Sketch

HAIRLINE = 0.006
"""A line no wider than this share of the drawing's size is a cut."""

LIMB = 0.027
"""A line as wide as this share of the drawing's size, such as an icon's, is wood."""

NEARLY_ALL = 0.9
"""A background covers this share of the page, and an outline this share of the fills."""

WITHIN_CUT = 0.5
"""An outline of hairlines need cover only this share: an engraving may bleed well over a cut."""

FAINT = 0.35
"""What is less opaque is a shadow or a gleam, unless it is most of the drawing."""

HEADER = 2000
"""The program that wrote a file names itself within this many bytes."""


@dataclass(frozen=True)
class _Artwork:
    """The marks of a drawing, sorted by what they may mean."""

    marks: list[Mark]
    across: float
    """The size of them all."""
    thin_lines: list[Mark]
    """Those with no fill that are too thin to be wood."""
    fills: shapely.Geometry
    limbs: shapely.Geometry
    """What the thick lines cover."""
    ink: shapely.Geometry
    """The fills and the limbs."""

    @property
    def has_only_hairlines(self) -> bool:
        return all(mark.width <= HAIRLINE * self.across for mark in self.thin_lines)


def from_svg(data: bytes, *, keep_background: bool) -> Sketch:
    drawing = read_svg(data)
    notes = []
    if drawing.unread:
        notes.append(Note(f"Left out {', '.join(drawing.unread)}."))
    marks = drawing.marks
    if not keep_background:
        marks = _without_backgrounds(marks, drawing.page, notes)
    artwork = _sort_marks(_without_shadows(marks, notes))
    unit = _unit(drawing.page, from_illustrator=b"Adobe Illustrator" in data[:HEADER])

    cut = cut_along([line for mark in artwork.thin_lines for line in mark.lines])
    if _is_outlined(artwork, cut):
        require_closed(cut.wood, cut.loose, y_down=True)
        return Sketch(cut.wood, _paint_within_outline(artwork, cut), unit, notes + cut.notes)
    wood, paint = _read_as_picture(artwork, cut)
    require_closed(wood, cut.loose, y_down=True)
    return Sketch(wood, paint, unit, notes, is_picture=True)


def _sort_marks(marks: list[Mark]) -> _Artwork:
    lines = [shapely.LineString(line) for mark in marks for line in mark.lines]
    across = size(lines) if lines else 0
    thin_lines = [mark for mark in marks if _is_thin_line(mark, across)]
    thick_lines = [mark for mark in marks if not mark.fill and not _is_thin_line(mark, across)]
    fills = _fills(marks)
    limbs = shapely.union_all([layer.shape for layer in _layers(thick_lines)])
    return _Artwork(marks, across, thin_lines, fills, limbs, fills | limbs)


def _is_thin_line(mark: Mark, across: float) -> bool:
    return not mark.fill and mark.width < LIMB * across


def _is_outlined(artwork: _Artwork, cut: Cut) -> bool:
    """Whether the thin lines go round the rest, and so give the outline."""
    if not artwork.thin_lines:
        return False
    share = WITHIN_CUT if artwork.has_only_hairlines else NEARLY_ALL
    ink_within = without_holes(cut.wood) & artwork.ink
    return bool(ink_within.area >= artwork.ink.area * share)


def _paint_within_outline(artwork: _Artwork, cut: Cut) -> list[Layer]:
    """The fills and the thick lines; and the thin lines that cut nothing off, unless they are mere dots."""
    paint = _layers(mark for mark in artwork.marks if not _is_thin_line(mark, artwork.across))
    pen = artwork.thin_lines[0]
    width = max(HAIRLINE * artwork.across, pen.width)
    for line in cut.loose:
        if line.length > LIMB * artwork.across:
            paint.append(Layer(pen.stroke or "", line.buffer(width / 2)))
    return paint


def _read_as_picture(artwork: _Artwork, cut: Cut) -> tuple[shapely.Geometry, list[Layer]]:
    """The wood is all the ink, with what its lines enclose. Only a hairline cuts a hole in a fill."""
    ink = artwork.ink
    paint = _layers(artwork.marks)
    enclosed = _enclosed_by_limbs(artwork)
    is_line_icon = (enclosed - artwork.limbs).area > 2 * artwork.fills.area
    if is_line_icon:
        ink = ink | enclosed
        paint.insert(0, Layer(BEECH, ink))
    holes = []
    if artwork.has_only_hairlines:
        holes = [part for part in polygons(cut.wood) if artwork.fills.contains(part)]
    return (ink | cut.wood) - shapely.union_all(holes), paint


def _enclosed_by_limbs(artwork: _Artwork) -> shapely.Geometry:
    """With the limbs themselves. Thick lines seldom quite meet, so gaps of up to twice their width are closed."""
    width = max((mark.width for mark in artwork.marks if not mark.fill), default=0)
    swollen = artwork.limbs.buffer(width)
    pockets = without_holes(swollen) - swollen
    # The pockets grow back to the middle of the lines round them.
    return without_holes(artwork.limbs | pockets.buffer(1.5 * width))


def _layers(marks: Iterable[Mark]) -> list[Layer]:
    return [layer for mark in marks for layer in mark.painted()]


def _fills(marks: list[Mark]) -> shapely.Geometry:
    return shapely.union_all([mark.area for mark in marks])


def _without_shadows(marks: list[Mark], notes: list[Note]) -> list[Mark]:
    firm = [mark for mark in marks if mark.opacity >= FAINT or not mark.fill]
    if len(firm) < len(marks) and _fills(firm).area > _fills(marks).area / 2:
        notes.append(Note("Left out faint shapes, such as shadows."))
        return firm
    return marks


def _without_backgrounds(marks: list[Mark], page: Page, notes: list[Note]) -> list[Mark]:
    marks = list(marks)
    while (index := _find_background(marks, page)) is not None:
        del marks[index]
        notes.append(LEFT_OUT)
    return marks


def _find_background(marks: list[Mark], page: Page) -> int | None:
    """The index of a box behind all else, or of a frame round it."""
    if len(marks) < 2:
        return None
    bounds = [shapely.multipoints(np.vstack(mark.lines)).envelope for mark in marks]
    everything = shapely.geometrycollections(bounds).envelope
    for index, mark in enumerate(marks):
        covers_others = index > 0 and mark.fill
        if covers_others or bounds[index].area < everything.area / 2:
            continue
        others = [other for other in marks if other is not mark]
        if _is_background(mark, others, page):
            return index
    return None


def _is_background(mark: Mark, others: list[Mark], page: Page) -> bool:
    """Whether it is a box, and yet no brick with eyes."""
    box = without_holes(mark.area if mark.fill else filled(mark.lines))
    if not is_box(box):
        return False
    if mark.fill == WHITE:
        return True
    shapes = [filled([line]) for other in others for line in other.lines]
    subject = largest(without_holes(shapely.union_all(shapes)))
    fills_page = page.area is not None and (box & page.area).area > NEARLY_ALL * page.area.area
    subject_is_large = subject.area > LARGE * box.area
    if is_figure(subject):
        return bool(fills_page or subject_is_large)
    return bool(fills_page and subject_is_large and mark.fill)


def _unit(page: Page, *, from_illustrator: bool) -> Unit:
    stated = page.unit
    if stated and stated.unit != "px":
        return Unit(stated.number * MILLIMETRES[stated.unit])
    pixels = stated.number if stated else 1
    if from_illustrator:
        doubt = "the drawing is in pixels, of which Illustrator counts 72 to the inch"
        return Unit(pixels * MILLIMETRES["pt"], doubt, for_screen=True)
    if stated:
        doubt = "the drawing is in pixels, which count as 96 to the inch"
        return Unit(pixels * MILLIMETRES["px"], doubt, for_screen=True)
    return Unit(None, "the drawing states no width or height", for_screen=True)
