"""Painted pieces as glTF: in metres, and with y up."""

from typing import Any

import numpy as np
import trimesh
from PIL import Image

from sim.pieces.coat import coat
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.extrusion import lying
from sim.pieces.piece import BEECH, Piece
from sim.pieces.solid import Solid
from sim.stack.layout import Layout, free_id
from sim.workshop.solid_export import Y_UP, to_show

TEXTURE = 512
"""Pixels across a piece's paint."""

TEXTURE_SPAN = 2.2
"""The texture is this many times as wide as the piece reaches from its centre, which leaves a border."""

BARE_CORNER = 16
"""Pixels across the texture's lower left corner, which no face reaches. The sides take their bare wood from it."""


def scene(layout: Layout) -> bytes:
    """Each piece is a node that has its id, and its origin at its centre of mass."""
    nodes = trimesh.Scene(base_frame=free_id("scene", [placed.id for placed in layout]))
    for placed in layout:
        mesh = painted(placed.piece)
        mesh.apply_scale(1 / 1000)
        transform = np.eye(4)
        transform[:3, :3] = Y_UP @ placed.pose.rotation @ Y_UP.T
        transform[:3, 3] = Y_UP @ placed.pose.position / 1000
        nodes.add_geometry(mesh, node_name=placed.id, geom_name=placed.id, transform=transform)
    return glb(nodes)


def painted(piece: Piece) -> trimesh.Trimesh:
    """Still in millimetres."""
    return to_show(piece) if isinstance(piece, Solid) else _painted(cutout(piece))


def glb(nodes: trimesh.Scene) -> bytes:
    return bytes(trimesh.exchange.gltf.export_glb(nodes, include_normals=True, tree_postprocessor=_sign))


def _sign(gltf: dict[str, Any]) -> None:
    """A file that trimesh has signed is not trusted to have y up."""
    gltf["asset"]["generator"] = "Teeter"


def _painted(piece: Cutout) -> trimesh.Trimesh:
    """No two triangles share a corner, for a face and a side take different parts of the texture."""
    mesh = lying(piece.outline, piece.thickness)
    corners = mesh.triangles.reshape(-1, 3) - (0, 0, piece.thickness / 2)
    faces = np.arange(len(corners)).reshape(-1, 3)
    return trimesh.Trimesh(corners, faces, visual=_paintwork(piece, mesh), process=False)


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
