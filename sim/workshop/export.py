"""Pieces as files to print, to show and to cut. Several are laid out side by side."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

import jinja2
import trimesh

from sim.errors import TeeterError, at
from sim.files.writing import write_atomically
from sim.pieces.piece import Piece
from sim.workshop import cutting_sheet, gltf
from sim.workshop.layout import SPACING, lay_out
from sim.workshop.solid_export import to_print, to_show

PACKAGE = Path(__file__).with_name("3mf")
PACKAGE_FILES = {"[Content_Types].xml": "types.xml", "_rels/.rels": "links.xml", "3D/3dmodel.model": "model.xml"}
"""The files in a 3MF, and their templates."""


def export(pieces: Sequence[Piece], path: Path, kerf: float = 0, *, engrave: bool = False) -> None:
    sheets = {".svg": cutting_sheet.svg, ".dxf": cutting_sheet.dxf}
    meshes = {".stl": _stl, ".3mf": _3mf, ".glb": _glb}
    suffix = path.suffix.lower()
    with at(path):
        if suffix in sheets:
            data = sheets[suffix](cutting_sheet.parts_of(pieces, kerf, engrave=engrave))
        elif suffix not in meshes:
            raise TeeterError(f"cannot export under this name. End it in one of: {', '.join([*meshes, *sheets])}.")
        elif kerf or engrave:
            raise TeeterError("--kerf and --engrave are for a cutting sheet. End its name in .svg or .dxf.")
        else:
            data = meshes[suffix](pieces)
    write_atomically(path, data)


def _spread(meshes: list[trimesh.Trimesh]) -> None:
    shifts = lay_out([mesh.bounds[:, :2].ravel().tolist() for mesh in meshes])
    for mesh, (x, y) in zip(meshes, shifts, strict=True):
        mesh.apply_translation((x, y, 0))


def _on_the_bed(pieces: Sequence[Piece]) -> list[trimesh.Trimesh]:
    """In millimetres. Cut-outs lie flat."""
    meshes = [to_print(piece) for piece in pieces]
    _spread(meshes)
    return meshes


def _stl(pieces: Sequence[Piece]) -> bytes:
    return trimesh.exchange.stl.export_stl(trimesh.util.concatenate(_on_the_bed(pieces)))


def _3mf(pieces: Sequence[Piece]) -> bytes:
    """trimesh would leave out the colours."""
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(PACKAGE), autoescape=True, trim_blocks=True)
    objects = list(zip(pieces, _on_the_bed(pieces), strict=True))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, template in PACKAGE_FILES.items():
            text = templates.get_template(template).render(objects=objects)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _glb(pieces: Sequence[Piece]) -> bytes:
    """In metres, standing with y up, as glTF asks."""
    meshes = [to_show(piece) for piece in pieces]
    _spread(meshes)
    scene = trimesh.Scene()
    for piece, mesh in zip(pieces, meshes, strict=True):
        mesh.apply_translation((0, -SPACING, 0))
        mesh.apply_scale(1 / 1000)
        scene.add_geometry(mesh, geom_name=piece.name)
    return gltf.glb(scene)
