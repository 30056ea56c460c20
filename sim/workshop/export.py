"""Pieces as files to print, to show and to cut. Several are laid out side by side."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import shapely
import trimesh
from PIL import Image
from shapely.affinity import translate

from sim.errors import TeeterError
from sim.files.writing import write_atomically
from sim.pieces.coat import coat
from sim.pieces.cutout import Cutout
from sim.pieces.extrusion import lying
from sim.pieces.piece import BEECH

SPACING = 5.0
"""Between pieces, and round the sheet (mm)."""

HAIRLINE = 0.025
"""Laser cutters cut along lines no wider (mm), and engrave the others."""

TEXTURE = 512
"""Pixels across a piece's paint."""

TEXTURE_SPAN = 2.2
"""The texture is this many times as wide as the piece reaches from its centre, which leaves a border."""

BARE_CORNER = 16
"""Pixels across the texture's lower left corner, which no face reaches. The sides take their bare wood from it."""


class _Laid(NamedTuple):
    """A piece, and where its centre of mass is from the sheet's lower left corner (mm)."""

    piece: Cutout
    x: float
    y: float

    @property
    def outline(self) -> shapely.Polygon:
        return translate(self.piece.outline, self.x, self.y)


def export(pieces: Sequence[Cutout], path: Path) -> None:
    writers = {".stl": _stl, ".glb": _glb, ".svg": _cutting_sheet}
    writer = writers.get(path.suffix.lower())
    if writer is None:
        raise TeeterError(f"{path}: cannot export under this name. End it in .stl, .glb or .svg.")
    write_atomically(path, writer(_lay_out(pieces)))


def _lay_out(pieces: Sequence[Cutout]) -> list[_Laid]:
    """In rows that make a roughly square sheet."""
    columns = math.ceil(math.sqrt(len(pieces)))
    sheet = []
    highest = 0.0
    for first in range(0, len(pieces), columns):
        x = SPACING
        y = highest + SPACING
        for piece in pieces[first : first + columns]:
            left, bottom, right, top = piece.outline.bounds
            sheet.append(_Laid(piece, x - left, y - bottom))
            x = x + right - left + SPACING
            highest = max(highest, y + top - bottom)
    return sheet


def _stl(sheet: list[_Laid]) -> bytes:
    """In millimetres, flat on the printer's bed."""
    meshes = [lying(piece.outline, piece.thickness).apply_translation((x, y, 0)) for piece, x, y in sheet]
    return trimesh.exchange.stl.export_stl(trimesh.util.concatenate(meshes))


def _glb(sheet: list[_Laid]) -> bytes:
    """In metres, standing with y up, as glTF asks."""
    scene = trimesh.Scene()
    for piece, x, y in sheet:
        mesh = lying(piece.outline, piece.thickness)
        # No two triangles share a corner, for a face and a side take different parts of the texture.
        corners = mesh.triangles.reshape(-1, 3)
        faces = np.arange(len(corners)).reshape(-1, 3)
        shift = np.array([x, y - SPACING, -piece.thickness / 2])
        in_metres = (corners + shift) / 1000
        painted = trimesh.Trimesh(in_metres, faces, visual=_paintwork(piece, mesh), process=False)
        scene.add_geometry(painted, geom_name=piece.name)
    return bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=True))


def _paintwork(piece: Cutout, mesh: trimesh.Trimesh) -> trimesh.visual.TextureVisuals:
    """The texture, and the place in it of each triangle's corners."""
    span = TEXTURE_SPAN * max(abs(bound) for bound in piece.outline.bounds)
    oversized = coat(piece, 2 * TEXTURE, 2 * TEXTURE / span)
    texture = oversized.resize((TEXTURE, TEXTURE), Image.Resampling.LANCZOS)
    texture.paste(BEECH, (0, TEXTURE - BARE_CORNER, BARE_CORNER, TEXTURE))
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=texture, metallicFactor=0, roughnessFactor=0.7)

    corners = mesh.triangles.reshape(-1, 3)
    on_face = np.repeat(abs(mesh.face_normals[:, 2]) > 0.5, 3)  # [corner]
    in_paint = 0.5 + corners[:, :2] / span
    in_bare_corner = BARE_CORNER / 2 / TEXTURE
    return trimesh.visual.TextureVisuals(np.where(on_face[:, None], in_paint, in_bare_corner), material)


def _cutting_sheet(sheet: list[_Laid]) -> bytes:
    """As SVG, at true size."""
    _, _, right, top = shapely.total_bounds([laid.outline for laid in sheet]).tolist()
    width = round(right + SPACING, 3)
    height = round(top + SPACING, 3)
    size = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
        f'  <g fill="none" stroke="#ff0000" stroke-width="{HAIRLINE}">',
        *(f"    {_svg_path(laid, height)}" for laid in sheet),
        "  </g>",
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _svg_path(laid: _Laid, sheet_height: float) -> str:
    """Holes come before the outline, so that no piece drops out before it is finished."""
    outline = laid.outline
    rings = []
    for ring in (*outline.interiors, outline.exterior):
        points = [f"{x:.3f} {sheet_height - y:.3f}" for x, y in ring.coords[:-1]]
        rings.append(f"M{' L'.join(points)} Z")
    title = f"{escape(laid.piece.name)}, {laid.piece.thickness:g} mm thick"
    return f'<path d="{" ".join(rings)}"><title>{title}</title></path>'
