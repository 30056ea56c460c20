"""From the lines of any drawing to a sketch: which are cut, which engraved, and which only guides."""

import re
from collections.abc import Sequence
from dataclasses import replace

import shapely

from sim.errors import TeeterError, folded, suggest
from sim.pieces.areas import Layer, Mark, filled, size
from sim.pieces.outlines import polygons
from sim.pieces.svg_document import read_colour
from sim.pieces.units import Note
from sim.workshop.drawings.loops import UNSEEN, find_loops, nested
from sim.workshop.drawings.picture import without_sheet
from sim.workshop.finishing import EYE
from sim.workshop.sketch import ImportOptions, Sketch, Slab, is_box

ENGRAVING = re.compile(r"(?i)(?!.*cut).*(?<![a-z])(engrav|gravur|etch|scor(e|ing)|raster)")
GUIDE = re.compile(r"(?i)(?!.*cut).*(?<![a-z])(dim(ension)?s?\b|guide|construction|cent(er|re).?line|annotation)")
"""The names of layers that are not cut."""

UNNAMED = re.compile(r"g\d+")
"""What Inkscape calls a mere group."""

LINE_WIDTH = 0.007
"""An engraved line is painted at least so wide, as a share of the size."""

SHORTEST_LINE = 4
"""In its own widths. A shorter one is the stub of a cut that went too far."""

LOBE = 0.01
"""A smaller share of a shape that its line crosses off is a slip of the pen."""

MOST_NAMED = 8


def chosen(marks: Sequence[Mark], words: Sequence[str]) -> list[Mark]:
    """Those on the layers or of the colours that --cut names."""
    found = []
    for word in words:
        colour, _ = read_colour(word) or (None, 0)
        wanted = {folded(word), colour}
        named = [mark for mark in marks if word == "all" or wanted & set(map(folded, _pens([mark])))]
        if not named and word != "none":
            raise TeeterError(f"--cut: it has no layer or colour '{word}'. {suggest(word, _pens(marks)[:40])}")
        found += named
    return list(dict.fromkeys(found))


def cut_along(marks: Sequence[Mark], blank: Sketch, options: ImportOptions, *, y_down: bool = False) -> Sketch:
    """The blank has the unit and the notes so far. Its paint goes under the engraving."""
    notes = list(blank.notes)
    cut, engraved = (list(marks), []) if options.cut else _sort_by_purpose(marks, notes)
    loops, loose = find_loops([line for mark in cut for line in mark.visible_lines()], notes, options.touching)
    for loop in loops:
        _tell_of_crossing(loop, notes, y_down)
    shapes = [part for loop in loops for part in polygons(loop) if part.area > UNSEEN * loop.area]
    _require_closed([*shapes, *(layer.shape for layer in blank.paint)], loose, y_down)
    if not shapes:
        return replace(blank, notes=notes)
    layers = dict.fromkeys(layer for mark in cut for layer in mark.layers[-1:] if not UNNAMED.fullmatch(layer))
    pens = list(layers if len(layers) > 1 else dict.fromkeys(mark.stroke for mark in cut))
    if len(shapes) > 1 and len(pens) > 1 and not options.cut:
        names = ", ".join(f"'{pen:.40}'" for pen in pens[:MOST_NAMED])
        notes.append(Note(f"Cut the closed lines of {names} alike. To cut only some, name those with --cut."))

    slabs = [Slab(filled(mark.lines), mark.thickness) for mark in cut if mark.thickness]
    if not slabs:  # A sheet or a frame has no thickness.
        shapes = without_sheet(shapes, blank.unit, options, notes)
    wood = shapely.geometrycollections(nested(shapes, options.touching, notes))
    width = LINE_WIDTH * size(wood)
    scored = replace(cut[0], lines=[shapely.get_coordinates(line) for line in loose], clip=None)
    paint = [*blank.paint, *(layer for mark in (scored, *engraved) for layer in engraving(mark, width))]
    return Sketch(wood, paint, blank.unit, notes, slabs)


def engraving(mark: Mark, width: float) -> list[Layer]:
    """Its lines as paint, at least so wide."""
    lines = [line for line in mark.lines if shapely.LineString(line).length > SHORTEST_LINE * width]
    return list(replace(mark, lines=lines, fill=None, width=max(width, mark.width)).painted()) if lines else []


def _sort_by_purpose(marks: Sequence[Mark], notes: list[Note]) -> tuple[list[Mark], list[Mark]]:
    """Those to cut, and those to engrave. If that would leave nothing to cut, or only an eye, all are cut."""
    guides = {mark for mark in marks if mark.is_dashed or any(map(GUIDE.match, mark.layers))}
    engraved = {mark for mark in marks if any(map(ENGRAVING.match, mark.layers))} - guides
    cut = [mark for mark in marks if mark not in guides and mark not in engraved]
    loops = [filled(mark.lines) for mark in guides if mark.is_dashed]
    span = shapely.MultiLineString([line for mark in cut for line in mark.lines]).convex_hull
    if not cut or any(loop.contains(span) and span.area < EYE * loop.area and not is_box(loop) for loop in loops):
        return list(marks), []
    if guides:
        notes.append(Note(f"Left out guides and dashed lines: {len(guides)}. To cut them, give --cut all."))
    if engraved:
        notes.append(Note("Painted the lines of a layer for engraving. To cut them, give --cut all.", routine=True))
    return cut, [mark for mark in marks if mark in engraved]


def _pens(marks: Sequence[Mark]) -> list[str]:
    names = (name for mark in marks for name in (*mark.layers, mark.stroke or mark.fill))
    return list(dict.fromkeys(filter(None, names)))


def _tell_of_crossing(loop: shapely.Geometry, notes: list[Note], y_down: bool) -> None:
    lobes = sorted(polygons(loop), key=lambda lobe: -lobe.area)
    if len(lobes) > 1 and lobes[1].area > LOBE * loop.area:
        where = _place(shapely.shortest_line(lobes[0], lobes[1]).coords[0], y_down)
        notes.append(Note(f"The outline crosses itself near {where}, and so falls apart. Uncross it there."))


def _require_closed(shapes: Sequence[shapely.Geometry], loose: Sequence[shapely.LineString], y_down: bool) -> None:
    """Or an open outline would silently give its eye for the animal."""
    widest = max(loose, key=lambda line: line.convex_hull.area, default=None)
    if widest and widest.convex_hull.area > shapely.GeometryCollection(shapes).convex_hull.area:
        start = _place(widest.coords[0], y_down)
        raise TeeterError(
            f"the outline is open between {start} and {_place(widest.coords[-1], y_down)}. Join it there."
        )


def _place(point: Sequence[float], y_down: bool) -> str:
    """As the file counts."""
    x, y = point
    return f"({x:z.5g}, {-y if y_down else y:z.5g})"
