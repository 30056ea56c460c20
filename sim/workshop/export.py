"""Pieces as files to print, to show and to cut. Several are laid out side by side."""

import io
import math
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import trimesh
from PIL import Image, ImageColor

from sim.errors import TeeterError, TeeterWarning, at
from sim.files.writing import well_formed, write_atomically
from sim.pieces.cutout import Cutout
from sim.pieces.extrusion import lying
from sim.pieces.meshes.looks import to_light
from sim.pieces.meshes.shaping import Model
from sim.pieces.piece import Piece, Surface
from sim.pieces.solid import Sculpture, Sphere
from sim.pieces.triangles import corner_normals
from sim.stack.layout import Layout, free_id
from sim.workshop import cutting_sheet
from sim.workshop.cutting_sheet import SPACING, lay_out

# One piece as a mesh. A solid stands as it was modelled.

BALL_DETAIL = 5
"""A ball's 20 faces are quartered so often. It then lacks 0.05% of its volume."""

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
"""From our axes to glTF's."""


def to_print(piece: Piece) -> trimesh.Trimesh:
    """Watertight, and on z = 0. A cut-out lies flat."""
    if isinstance(piece, Cutout):
        return lying(piece.outline, piece.thickness)
    surface = _surface(piece)
    _, _, bottom = surface.vertices.min(axis=0)
    return trimesh.Trimesh(surface.vertices - (0, 0, bottom), surface.faces, process=False)


def to_show(piece: Piece) -> trimesh.Trimesh:
    """With y up. No two triangles share a corner, for each corner has its own colour and place in the texture."""
    surface = _surface(piece)
    corners = surface.vertices[surface.faces].reshape(-1, 3) @ Y_UP.T
    normals = corner_normals(surface).reshape(-1, 3) @ Y_UP.T
    faces = np.arange(len(corners)).reshape(-1, 3)
    return trimesh.Trimesh(corners, faces, vertex_normals=normals, visual=_looks(surface, piece.colour), process=False)


def _surface(piece: Piece) -> Surface:
    if isinstance(piece, Sphere):
        return Surface.of(trimesh.creation.icosphere(BALL_DETAIL, piece.radius)).moved(piece.middle)
    return piece.surface


def _looks(surface: Surface, colour: str) -> trimesh.visual.TextureVisuals:
    material = trimesh.visual.material.PBRMaterial(metallicFactor=0, roughnessFactor=0.7)
    visual = trimesh.visual.TextureVisuals(material=material)
    if surface.uv is not None and surface.texture is not None:
        material.baseColorTexture = Image.open(io.BytesIO(surface.texture))
        visual.uv = surface.uv.reshape(-1, 2)
    elif surface.colours is None:
        material.baseColorFactor = to_light(np.array(ImageColor.getrgb(colour)))
    if surface.colours is not None:
        visual.vertex_attributes["color"] = trimesh.visual.color.to_rgba(to_light(surface.colours.reshape(-1, 3)))
    return visual


# glTF, which is in metres and has y up


def scene(layout: Layout) -> bytes:
    """Each piece is a node that has its id, and its origin at its centre of mass."""
    nodes = trimesh.Scene(base_frame=free_id("scene", [placed.id for placed in layout]))
    for placed in layout:
        mesh = to_show(placed.piece)
        mesh.apply_scale(1 / 1000)
        transform = np.eye(4)
        transform[:3, :3] = Y_UP @ placed.pose.rotation @ Y_UP.T
        transform[:3, 3] = Y_UP @ placed.pose.position / 1000
        nodes.add_geometry(mesh, node_name=placed.id, geom_name=placed.id, transform=transform)
    return glb(nodes)


def glb(nodes: trimesh.Scene) -> bytes:
    return bytes(trimesh.exchange.gltf.export_glb(nodes, include_normals=True, tree_postprocessor=_sign))


def _sign(gltf: dict[str, Any]) -> None:
    """A file that trimesh has signed is not trusted to have y up."""
    gltf["asset"]["generator"] = "Teeter"


# The files

PACKAGE = Path(__file__).with_name("3mf")
PACKAGE_FILES = {"[Content_Types].xml": "types.xml", "_rels/.rels": "links.xml", "3D/3dmodel.model": "model.xml"}
"""The files in a 3MF, and their templates."""


SAME_VOLUME = 2e-6
"""Packing a surface changes its volume by a smaller share, and simplifying it by a larger."""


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
            detailed = {piece: _in_full(piece) for piece in dict.fromkeys(pieces)}  # Copies are worked out once.
            data = meshes[suffix]([detailed[piece] for piece in pieces])
    write_atomically(path, data)


def _in_full(piece: Piece) -> Piece:
    """A sculpture is drawn with a simpler surface than its mesh may have."""
    if not isinstance(piece, Sculpture):
        return piece
    if piece.source:
        path, recipe = piece.source
        return replace(piece, form=replace(piece.form, surface=Model(path).whole_surface(recipe)))
    if not math.isclose(to_print(piece).volume, piece.volume, rel_tol=SAME_VOLUME):
        advice = "For every triangle, export it from a set that names its mesh file."
        warnings.warn(
            f"Only a simplified surface of '{piece.name}' is stored here. {advice}", TeeterWarning, stacklevel=1
        )
    return piece


def _spread(meshes: list[trimesh.Trimesh]) -> list[trimesh.Trimesh]:
    shifts = lay_out([mesh.bounds[:, :2].ravel().tolist() for mesh in meshes])
    return [mesh.apply_translation((x, y, 0)) for mesh, (x, y) in zip(meshes, shifts, strict=True)]


def _on_the_bed(pieces: Sequence[Piece]) -> list[trimesh.Trimesh]:
    """In millimetres. Cut-outs lie flat."""
    return _spread([to_print(piece) for piece in pieces])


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
            archive.writestr(zipfile.ZipInfo(name), well_formed(text.encode()), zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _glb(pieces: Sequence[Piece]) -> bytes:
    """In metres, standing with y up, as glTF asks."""
    meshes = _spread([to_show(piece) for piece in pieces])
    scene = trimesh.Scene()
    for piece, mesh in zip(pieces, meshes, strict=True):
        mesh.apply_translation((0, -SPACING, 0))
        mesh.apply_scale(1 / 1000)
        scene.add_geometry(mesh, geom_name=piece.name)
    return glb(scene)
