"""Pieces as files to print, to show and to cut. Several are laid out side by side."""

import math
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import trimesh
from PIL import Image
from shapely import Polygon
from shapely.affinity import translate

from sim.errors import TeeterError
from sim.files.writing import write_atomically
from sim.pieces.coat import coat
from sim.pieces.cutout import Cutout
from sim.pieces.mesh import lying
from sim.pieces.piece import BEECH

SPACING = 5.0
"""Between pieces, and round the sheet (mm)."""

HAIRLINE = 0.025
"""Laser cutters cut along lines no wider (mm), and engrave the others."""

SKIN = 512
"""Pixels across a piece's paint."""


def export(pieces: Sequence[Cutout], path: Path) -> None:
    writers = {".stl": _stl, ".glb": _glb, ".svg": _sheet}
    if path.suffix.lower() not in writers:
        raise TeeterError(f"{path}: cannot export under this name. End it in .stl, .glb or .svg.")
    write_atomically(path, writers[path.suffix.lower()](list(zip(pieces, _centres(pieces), strict=True))))


Laid = Sequence[tuple[Cutout, tuple[float, float]]]


def _centres(pieces: Sequence[Cutout]) -> list[tuple[float, float]]:
    """In rows that make a roughly square sheet, from its lower left corner."""
    centres, x, z, above, columns = [], SPACING, SPACING, 0.0, math.ceil(math.sqrt(len(pieces)))
    for number, piece in enumerate(pieces):
        if number and not number % columns:
            x, z = SPACING, above + SPACING
        left, bottom, right, top = piece.outline.bounds
        centres.append((x - left, z - bottom))
        x, above = x + right - left + SPACING, max(above, z + top - bottom)
    return centres


def _stl(laid: Laid) -> bytes:
    """In millimetres, flat on the printer's bed."""
    meshes = [lying(piece.outline, piece.thickness).apply_translation((x, y, 0)) for piece, (x, y) in laid]
    return trimesh.exchange.stl.export_stl(trimesh.util.concatenate(meshes))


def _glb(laid: Laid) -> bytes:
    """In metres, standing with y up, as glTF asks."""
    scene = trimesh.Scene()
    for piece, (x, y) in laid:
        mesh, span = lying(piece.outline, piece.thickness), 2.2 * max(map(abs, piece.outline.bounds))
        skin = coat(piece, 2 * SKIN, 2 * SKIN / span).resize((SKIN, SKIN), Image.Resampling.LANCZOS)
        skin.paste(BEECH, (0, SKIN - 16, 16, SKIN))  # A corner that no face reaches, for the bare sides.
        faces = np.repeat(abs(mesh.face_normals[:, 2]) > 0.5, 3)[:, None]
        corners = mesh.triangles.reshape(-1, 3)
        material = trimesh.visual.material.PBRMaterial(baseColorTexture=skin, metallicFactor=0, roughnessFactor=0.7)
        visual = trimesh.visual.TextureVisuals(np.where(faces, 0.5 + corners[:, :2] / span, 8 / SKIN), material)
        corners = (corners + np.array([x, y - SPACING, -piece.thickness / 2])) / 1000
        painted = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), visual=visual, process=False)
        scene.add_geometry(painted, geom_name=piece.name)
    return bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=True))


def _sheet(laid: Laid) -> bytes:
    """At true size, with holes before outlines, so that no piece drops out before it is finished."""
    outlines = [translate(piece.outline, *centre) for piece, centre in laid]
    width, height = (round(max(outline.bounds[side] for outline in outlines) + SPACING, 3) for side in (2, 3))

    def path(piece: Cutout, outline: Polygon) -> str:
        rings = (
            " L".join(f"{x:.3f} {height - z:.3f}" for x, z in ring.coords[:-1])
            for ring in (*outline.interiors, outline.exterior)
        )
        title = f"<title>{escape(piece.name)}, {piece.thickness:g} mm thick</title>"
        return f'    <path d="{" ".join(f"M{ring} Z" for ring in rings)}">{title}</path>\n'

    paths = "".join(path(piece, outline) for (piece, _), outline in zip(laid, outlines, strict=True))
    size = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>\n'
        f'  <g fill="none" stroke="#ff0000" stroke-width="{HAIRLINE}">\n{paths}  </g>\n</svg>\n'
    ).encode()
