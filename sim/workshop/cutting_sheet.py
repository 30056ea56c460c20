"""Cut-outs as a sheet for a laser cutter, at true size."""

import io
import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

import shapely
from shapely import Polygon
from shapely.affinity import translate

from sim.errors import TeeterError, TeeterWarning
from sim.files.writing import well_formed
from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons
from sim.pieces.paint import Paint
from sim.pieces.piece import Piece
from sim.workshop.sketch import RED, welded

# Laying pieces out side by side, on a sheet or a printer's bed

SPACING = 5.0
"""Between pieces, and round the sheet (mm)."""


def lay_out(bounds: Sequence[Sequence[float]]) -> list[tuple[float, float]]:
    """How far to move things with these bounds in x and y, into rows that make a roughly square sheet."""
    columns = math.ceil(math.sqrt(len(bounds)))
    shifts = []
    highest = 0.0
    for first in range(0, len(bounds), columns):
        x = SPACING
        y = highest + SPACING
        for left, bottom, right, top in bounds[first : first + columns]:
            shifts.append((x - left, y - bottom))
            x = x + right - left + SPACING
            highest = max(highest, y + top - bottom)
    return shifts


# The sheet

HAIRLINE = 0.025
"""Laser cutters cut along lines no wider (mm), and engrave the others."""

CRUMB = 0.01
"""Less paint than this (mm²) is only rounding."""

ENGRAVED_RED = "#a00000"
"""Paint that a laser cutter could take for the red of the cuts is engraved in this."""


class Part(NamedTuple):
    """In its place on the sheet."""

    piece: Cutout
    path: Polygon
    """Of the middle of the beam."""
    engraving: list[Paint]


def parts_of(pieces: Sequence[Piece], kerf: float, *, engrave: bool) -> list[Part]:
    """The kerf is the width that the beam burns away (mm)."""
    cutouts = []
    for piece in pieces:
        if not isinstance(piece, Cutout):
            advice = "Export it as .stl, .3mf or .glb, or name only the cut-outs."
            raise TeeterError(f"'{piece.name}' is a solid, and cannot be cut from a sheet. {advice}")
        cutouts.append(piece)
    paths = [_beam_path(piece, kerf) for piece in cutouts]
    parts = []
    for piece, path, (x, y) in zip(cutouts, paths, lay_out([path.bounds for path in paths]), strict=True):
        paint = _visible_paint(piece) if engrave else []
        parts.append(Part(piece, translate(path, x, y), [patch.moved(x, y) for patch in paint]))
    return parts


def svg(parts: Sequence[Part]) -> bytes:
    """The engraving comes first, so that no piece has dropped out by then."""
    _, _, right, top = shapely.total_bounds([part.path for part in parts]).tolist()
    width = round(right + SPACING, 3)
    height = round(top + SPACING, 3)
    size = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>']
    if patches := [patch for part in parts for patch in part.engraving]:
        lines.append('  <g id="engrave" fill-rule="evenodd">')
        lines += [f'    <path fill="{patch.colour}" d="{_svg_path(patch.shape, height)}"/>' for patch in patches]
        lines.append("  </g>")
    lines.append(f'  <g id="cut" fill="none" stroke="#ff0000" stroke-width="{HAIRLINE}">')
    for piece, path, _ in parts:
        title = f"<title>{escape(piece.name)}, {piece.thickness:g} mm thick</title>"
        lines.append(f'    <path data-thickness="{piece.thickness:g}" d="{_svg_path(path, height)}">{title}</path>')
    return well_formed("\n".join([*lines, "  </g>", "</svg>\n"]).encode())


def dxf(parts: Sequence[Part]) -> bytes:
    from ezdxf import colors, filemanagement, units

    document = filemanagement.new("R2000", units=units.MM)
    document.layers.add("ENGRAVE", color=colors.BLUE)
    document.layers.add("CUT", color=colors.RED)
    space = document.modelspace()
    for piece, path, engraving in parts:
        for ring in (ring for patch in engraving for ring in _rings(patch.shape)):
            space.add_lwpolyline(ring, close=True, dxfattribs={"layer": "ENGRAVE"})
        for ring in _rings(path):
            space.add_lwpolyline(ring, close=True, dxfattribs={"layer": "CUT", "thickness": piece.thickness})
    text = io.StringIO()
    document.write(text)
    return text.getvalue().encode()


def _beam_path(piece: Cutout, kerf: float) -> Polygon:
    path = piece.outline.buffer(kerf / 2, join_style="mitre", mitre_limit=2) if kerf else piece.outline
    if len(path.interiors) != len(piece.outline.interiors):
        warnings.warn(
            f"'{piece.name}' has a hole or a gap that is narrower than the kerf.", TeeterWarning, stacklevel=1
        )
    return path


def _visible_paint(piece: Cutout) -> list[Paint]:
    """What differs from the base coat, as one area for each colour. So no hidden edge is marked, and nothing twice."""
    showing = defaultdict(list)
    uncovered = piece.outline
    for patch in reversed(piece.paint):
        if patch.colour.lower() != piece.colour.lower():
            showing[ENGRAVED_RED if RED.match(patch.colour.lower()) else patch.colour].append(patch.shape & uncovered)
        uncovered -= patch.shape
    areas = {colour: welded(shapely.union_all(shapes)) for colour, shapes in reversed(showing.items())}
    return [Paint(colour, part) for colour, area in areas.items() for part in polygons(area) if part.area > CRUMB]


def _rings(shape: Polygon) -> list[list[tuple[float, float]]]:
    """Holes come before the outline, so that no piece drops out before it is finished."""
    return [ring.coords[:-1] for ring in (*shape.interiors, shape.exterior)]


def _svg_path(shape: Polygon, sheet_height: float) -> str:
    loops = (" L".join(f"{x:.3f} {sheet_height - y:.3f}" for x, y in ring) for ring in _rings(shape))
    return " ".join(f"M{loop} Z" for loop in loops)
