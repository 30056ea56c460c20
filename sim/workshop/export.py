"""Pieces as files to print, to show and to cut. Several are laid out side by side."""

import math
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import shapely
import trimesh
from shapely.affinity import translate

from sim.errors import TeeterError, at
from sim.files.writing import write_atomically
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.extrusion import lying
from sim.pieces.piece import Piece
from sim.pieces.solid import Solid
from sim.workshop import gltf
from sim.workshop.solid_export import to_print

SPACING = 5.0
"""Between pieces, and round the sheet (mm)."""

HAIRLINE = 0.025
"""Laser cutters cut along lines no wider (mm), and engrave the others."""


def export(pieces: Sequence[Piece], path: Path) -> None:
    writers = {".stl": _stl, ".glb": _glb, ".svg": _cutting_sheet}
    writer = writers.get(path.suffix.lower())
    with at(path):
        if writer is None:
            raise TeeterError("cannot export under this name. End it in .stl, .glb or .svg.")
        data = writer(pieces)
    write_atomically(path, data)


def _lay_out(bounds: Sequence[Sequence[float]]) -> list[tuple[float, float]]:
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


def _spread(meshes: list[trimesh.Trimesh]) -> None:
    shifts = _lay_out([mesh.bounds[:, :2].ravel().tolist() for mesh in meshes])
    for mesh, (x, y) in zip(meshes, shifts, strict=True):
        mesh.apply_translation((x, y, 0))


def _stl(pieces: Sequence[Piece]) -> bytes:
    """In millimetres, on the printer's bed. Cut-outs lie flat."""
    meshes = [to_print(piece) if isinstance(piece, Solid) else _lying(cutout(piece)) for piece in pieces]
    _spread(meshes)
    return trimesh.exchange.stl.export_stl(trimesh.util.concatenate(meshes))


def _glb(pieces: Sequence[Piece]) -> bytes:
    """In metres, standing with y up, as glTF asks."""
    meshes = [gltf.painted(piece) for piece in pieces]
    _spread(meshes)
    scene = trimesh.Scene()
    for piece, mesh in zip(pieces, meshes, strict=True):
        mesh.apply_translation((0, -SPACING, 0))
        mesh.apply_scale(1 / 1000)
        scene.add_geometry(mesh, geom_name=piece.name)
    return gltf.glb(scene)


def _lying(piece: Cutout) -> trimesh.Trimesh:
    return lying(piece.outline, piece.thickness)


def _cutting_sheet(pieces: Sequence[Piece]) -> bytes:
    """As SVG, at true size."""
    for piece in pieces:
        if isinstance(piece, Solid):
            mend = "Export it as .stl or .glb, or name only the cut-outs."
            raise TeeterError(f"'{piece.name}' is a solid, and cannot be cut from a sheet. {mend}")
    cutouts = [cutout(piece) for piece in pieces]
    shifts = _lay_out([piece.outline.bounds for piece in cutouts])
    outlines = [translate(piece.outline, x, y) for piece, (x, y) in zip(cutouts, shifts, strict=True)]
    _, _, right, top = shapely.total_bounds(outlines).tolist()
    width = round(right + SPACING, 3)
    height = round(top + SPACING, 3)
    size = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
        f'  <g fill="none" stroke="#ff0000" stroke-width="{HAIRLINE}">',
        *(f"    {_svg_path(piece, outline, height)}" for piece, outline in zip(cutouts, outlines, strict=True)),
        "  </g>",
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _svg_path(piece: Cutout, outline: shapely.Polygon, sheet_height: float) -> str:
    """Holes come before the outline, so that no piece drops out before it is finished."""
    rings = []
    for ring in (*outline.interiors, outline.exterior):
        points = [f"{x:.3f} {sheet_height - y:.3f}" for x, y in ring.coords[:-1]]
        rings.append(f"M{' L'.join(points)} Z")
    title = f"{escape(piece.name)}, {piece.thickness:g} mm thick"
    return f'<path d="{" ".join(rings)}"><title>{title}</title></path>'
