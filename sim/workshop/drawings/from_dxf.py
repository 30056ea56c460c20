"""Telling the wood of a DXF drawing from its engraving."""

from dataclasses import replace
from pathlib import Path

import shapely

from sim.pieces.areas import Layer, size
from sim.workshop.drawings.background import without_backgrounds
from sim.workshop.drawings.cutting import LINE_WIDTH, chosen, cut_along, engraving
from sim.workshop.drawings.dxf_file import read_dxf
from sim.workshop.options import ImportOptions
from sim.workshop.shapes import welded, without_holes
from sim.workshop.sketch import Sketch

ENGRAVED = "#5a3d22"
"""The colour of hatches, and of lines that cut nothing off."""


def from_dxf(path: Path, data: bytes, options: ImportOptions) -> Sketch:
    marks, blank = read_dxf(path, data)
    if options.keep_background is False:
        marks = without_backgrounds(marks, None, blank.unit, blank.notes, every=True)
    lines = [mark for mark in marks if not mark.fill]
    hatches = [mark.area for mark in marks if mark.fill]
    cuts = chosen(lines, options.cut) if options.cut else lines
    cut = cut_along(cuts, blank, options)
    hatched = welded(shapely.union_all(hatches))
    enclosed = without_holes(cut.wood)
    if (enclosed.area < hatched.area / 2 and without_holes(hatched).covers(enclosed)) or not enclosed.area:
        return replace(cut, wood=hatched - enclosed, paint=[])  # The hatch is the animal, and any lines are holes.
    # A hatch over most of the wood only shows that it is solid.
    shapes = [hatch for hatch in hatches if hatch.area < cut.wood.area / 2]
    width = LINE_WIDTH * size(cut.wood)
    scored = [layer for mark in lines if options.cut and mark not in cuts for layer in engraving(mark, width)]
    shapes += [layer.shape for layer in (*cut.paint, *scored)]
    return replace(cut, paint=[Layer(ENGRAVED, shape) for shape in shapes])
