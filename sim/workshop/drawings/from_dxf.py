"""Telling the wood of a DXF drawing from its engraving."""

import numpy as np
import shapely

from sim.pieces.areas import Layer, filled, size
from sim.pieces.notes import Note
from sim.pieces.piece import Floats
from sim.workshop.drawings.cut_lines import cut_along, require_closed
from sim.workshop.drawings.dxf_file import DxfDrawing
from sim.workshop.sketch import Sketch

ENGRAVED = "#5a3d22"
"""The colour of hatches, and of lines that cut nothing off."""

LINE_WIDTH = 0.008
"""Of such lines, as a share of the size."""

SHORTEST_LINE = 4
"""In its own widths. A shorter one is the stub of a cut that went too far."""


def from_dxf(drawing: DxfDrawing) -> Sketch:
    cut = cut_along(_in_their_plane(drawing.lines))
    require_closed(cut.wood, cut.loose)
    wood = cut.wood
    hatches = [filled(boundaries, "evenodd") for boundaries in drawing.hatches]
    if wood.is_empty:
        wood = shapely.union_all(hatches)
        hatches = []

    # A hatch over most of the wood only shows that it is solid.
    engraving = [hatch for hatch in hatches if hatch.area < wood.area / 2]
    width = LINE_WIDTH * size(wood)
    engraving += [line.buffer(width / 2) for line in cut.loose if line.length > SHORTEST_LINE * width]

    notes = list(cut.notes)
    if drawing.unread:
        counts = [f"{count} {kind}" for kind, count in drawing.unread.items()]
        notes.append(Note(f"Left out {', '.join(counts)}."))
    return Sketch(wood, [Layer(ENGRAVED, shape) for shape in engraving], drawing.unit, notes)


def _in_their_plane(lines: list[Floats]) -> list[Floats]:
    """Without the axis along which they spread least, for they may have been drawn standing up."""
    points = np.vstack([np.empty((0, 3)), *lines])
    if not len(points):
        return []
    spread = np.ptp(points, axis=0)
    flat_axis = min((2, 1, 0), key=lambda axis: spread[axis])  # In a tie, z.
    return [np.delete(line, flat_axis, axis=1) for line in lines]
