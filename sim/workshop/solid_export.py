"""A solid as a mesh to print or to show. It stands as it was modelled."""

import io

import numpy as np
import trimesh
from PIL import Image, ImageColor

from sim.pieces.meshes.looks import to_light
from sim.pieces.normals import corner_normals
from sim.pieces.solid import Solid, Sphere, Surface

BALL_DETAIL = 5
"""A ball's 20 faces are quartered so often. It then lacks 0.05% of its volume."""

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
"""From our axes to glTF's."""


def to_print(solid: Solid) -> trimesh.Trimesh:
    """Watertight, and standing on z = 0."""
    surface = _surface(solid)
    _, _, bottom = surface.vertices.min(axis=0)
    return trimesh.Trimesh(surface.vertices - (0, 0, bottom), surface.faces, process=False)


def to_show(solid: Solid) -> trimesh.Trimesh:
    """With y up. No two triangles share a corner, for each corner has its own colour and place in the texture."""
    surface = _surface(solid)
    corners = surface.vertices[surface.faces].reshape(-1, 3) @ Y_UP.T
    normals = corner_normals(surface).reshape(-1, 3) @ Y_UP.T
    faces = np.arange(len(corners)).reshape(-1, 3)
    return trimesh.Trimesh(corners, faces, vertex_normals=normals, visual=_looks(surface, solid.colour), process=False)


def _surface(solid: Solid) -> Surface:
    if isinstance(solid, Sphere):
        return Surface.of(trimesh.creation.icosphere(BALL_DETAIL, solid.radius))
    return solid.surface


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
