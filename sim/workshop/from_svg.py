"""Telling the wood of an SVG drawing from its paint and its background."""

import numpy as np
import shapely

from sim.pieces.areas import filled, size
from sim.pieces.outlines import polygons
from sim.pieces.piece import BEECH
from sim.pieces.svg import Drawing, Mark, read_svg
from sim.workshop.sketch import (
    BACKGROUND,
    LARGE,
    MILLIMETRES,
    Sketch,
    enclosed,
    is_box,
    is_figure,
    largest,
    require_closed,
    solid,
)

HAIRLINE, LIMB = 0.006, 0.027
"""As shares of the drawing's size: a line this thin is a cut, and one this thick, such as an icon's, is wood."""

NEARLY_ALL = 0.9
"""A background covers this share of the page, and an outline this share of the fills."""

FAINT = 0.35
"""What is less opaque is a shadow or a gleam, unless it is most of the drawing."""


def from_svg(data: bytes, *, keep_background: bool) -> Sketch:
    drawing = read_svg(data)
    marks, notes = list(drawing.marks), [f"Left out {', '.join(drawing.unread)}."] * bool(drawing.unread)
    while not keep_background and (behind := _background(marks, drawing.page)) is not None:
        del marks[behind]
        notes.append(BACKGROUND)
    firm = [mark for mark in marks if mark.opacity >= FAINT or not mark.fill]
    if len(firm) < len(marks) and _fills(firm).area > _fills(marks).area / 2:
        marks = firm
        notes.append("Left out faint shapes, such as shadows.")
    unit, doubt = _unit(drawing, b"Adobe Illustrator" in data[:2000])
    whole = size([line for mark in marks for line in map(shapely.LineString, mark.lines)]) if marks else 0
    fills, strokes = _fills(marks), [mark for mark in marks if not mark.fill]
    thin = [mark for mark in strokes if mark.width < LIMB * whole]
    limbs = shapely.union_all([shape for mark in strokes if mark.width >= LIMB * whole for _, shape in mark.painted()])
    ink, hairlines = fills | limbs, all(mark.width <= HAIRLINE * whole for mark in thin)
    wood, loose, repairs = enclosed([line for mark in thin for line in mark.lines])
    # An engraving may bleed well over a cut, but a cartoon's colours stay within its outline.
    if thin and (solid(wood) & ink).area >= ink.area * (0.5 if hairlines else NEARLY_ALL):
        require_closed(wood, loose, down=True)
        paint = [layer for mark in marks if mark.fill or mark.width >= LIMB * whole for layer in mark.painted()]
        width = max(HAIRLINE * whole, thin[0].width)
        paint += [(thin[0].stroke or "", line.buffer(width / 2)) for line in loose if line.length > LIMB * whole]
        return Sketch(wood, paint, unit, doubt, notes=notes + repairs)
    paint = [layer for mark in marks for layer in mark.painted()]
    # Thick lines seldom quite meet, so gaps of up to twice their width are closed.
    reach = max((mark.width for mark in strokes), default=0)
    swollen = limbs.buffer(reach)
    within = solid(limbs | (solid(swollen) - swollen).buffer(1.5 * reach))
    if (within - limbs).area > 2 * fills.area:
        ink, paint = ink | within, [(BEECH, ink | within), *paint]
    holes = [part for part in polygons(wood) if hairlines and fills.contains(part)]
    wood = (ink | wood) - shapely.union_all(holes)
    require_closed(wood, loose, down=True)
    return Sketch(wood, paint, unit, doubt, notes=notes, picture=True)


def _fills(marks: list[Mark]) -> shapely.Geometry:
    return shapely.union_all([mark.area for mark in marks])


def _background(marks: list[Mark], page: shapely.Geometry | None) -> int | None:
    """A box behind all else, or a frame round it, unless it is a brick with eyes."""
    bounds = [shapely.multipoints(np.vstack(mark.lines)).envelope for mark in marks]
    everything = shapely.geometrycollections(bounds).envelope if marks else shapely.Polygon()
    for index, mark in enumerate(marks):
        if len(marks) == 1 or (index and mark.fill) or bounds[index].area < everything.area / 2:
            continue
        if is_box(box := solid(mark.area if mark.fill else filled(mark.lines, None))):
            rest = [filled([line], None) for other in marks if other is not mark for line in other.lines]
            figure = largest(solid(shapely.union_all(rest)))
            paged = page is not None and (box & page).area > NEARLY_ALL * page.area
            large = figure.area > LARGE * box.area
            if mark.fill == "#ffffff" or ((paged or large) if is_figure(figure) else (paged and large and mark.fill)):
                return index
    return None


def _unit(drawing: Drawing, illustrator: bool) -> tuple[float | None, str]:
    number, unit = drawing.size or (1, "")
    if unit not in ("", "px"):
        return number * MILLIMETRES[unit], ""
    if illustrator:
        return number * MILLIMETRES["pt"], "the drawing is in pixels, of which Illustrator counts 72 to the inch"
    if unit:
        return number * MILLIMETRES["px"], "the drawing is in pixels, which count as 96 to the inch"
    return None, "the drawing states no width or height"
