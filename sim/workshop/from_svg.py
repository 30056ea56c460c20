"""Telling the wood of an SVG drawing from its paint and its background."""

import shapely

from sim.pieces.areas import size
from sim.pieces.piece import polygons
from sim.pieces.svg import Drawing, Mark, read_svg
from sim.workshop.sketch import MILLIMETRES, Sketch, enclosed, require_closed

HAIRLINE, LIMB = 0.006, 0.03
"""As shares of the drawing's size: a closed line this thin is a cut, and an open one this thick is wood."""

PAGE = 0.9
"""A background covers this share of the page, and of its own bounding box: its corners may be round."""


def from_svg(data: bytes, *, keep_background: bool) -> Sketch:
    drawing = read_svg(data)
    marks, notes = list(drawing.marks), [f"Left out {', '.join(drawing.unread)}."] * bool(drawing.unread)
    while not keep_background and (behind := _background(marks, drawing)) is not None:
        del marks[behind]
        notes.append("Left out a background. If that is the piece, give --keep-background.")
    whole = size([line for mark in marks for line in map(shapely.LineString, mark.lines)]) if marks else 0
    fills, strokes = shapely.union_all([mark.area for mark in marks]), [mark for mark in marks if not mark.fill]
    wood, loose, repairs = enclosed([line for mark in strokes for line in mark.lines])
    solid = shapely.union_all([shapely.Polygon(part.exterior) for part in polygons(wood)])
    if (solid & fills).area >= fills.area / 2:
        # The lines are where to cut, and fills are only paint.
        if fills.is_empty:
            require_closed(wood, loose, down=True)
        paint = [layer for mark in marks if mark.fill for layer in mark.painted()]
        width = max([HAIRLINE * whole, *(min(mark.width, LIMB * whole) for mark in strokes[:1])])
        paint += [(strokes[0].stroke or "", line.buffer(width / 2)) for line in loose if line.length > LIMB * whole]
        notes += repairs
    else:
        cuts = [line for mark in strokes if mark.width <= HAIRLINE * whole for line in mark.lines if _closed(line)]
        limbs = [shape for mark in strokes if mark.width >= LIMB * whole for _, shape in mark.painted()]
        parts = polygons(enclosed(cuts)[0])
        wood = shapely.union_all([fills, *limbs, *parts]) - shapely.union_all([p for p in parts if fills.contains(p)])
        paint = [layer for mark in marks for layer in mark.painted()]
    return Sketch(wood, paint, *_unit(drawing, b"Adobe Illustrator" in data[:2000]), notes=notes)


def _closed(line: "shapely.Geometry") -> bool:
    return bool(shapely.LineString(line).is_closed)


def _background(marks: list[Mark], drawing: Drawing) -> int | None:
    """A box behind all else, or a frame round it, that fills the page, or else is white."""
    for index, mark in enumerate(marks):
        if len(marks) > 1 and (index == 0 or not mark.fill) and len(mark.lines) == 1 and len(mark.lines[0]) > 3:
            box = mark.area if mark.fill else shapely.make_valid(shapely.Polygon(mark.lines[0]))
            if box.area > PAGE * box.envelope.area and (
                mark.fill == "#ffffff" or (drawing.page and (box & drawing.page).area > PAGE * drawing.page.area)
            ):
                rest = [shapely.LineString(line) for other in marks if other is not mark for line in other.lines]
                figure = shapely.box(*shapely.total_bounds(rest))
                # Much less would be a brick's eye.
                if figure.area > 0.1 * box.area or (mark.fill == "#ffffff" or size(box) > 300):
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
