"""A solid as a mesh to print or to show. It stands as it was modelled."""

import io

import numpy as np
import trimesh
from PIL import Image, ImageColor

from sim.pieces.cutout import Cutout
from sim.pieces.extrusion import lying
from sim.pieces.meshes.looks import to_light
from sim.pieces.piece import Piece, Surface
from sim.pieces.solid import Sphere
from sim.pieces.triangles import corner_normals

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
        return Surface.of(trimesh.creation.icosphere(BALL_DETAIL, piece.radius))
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
