"""Any piece as coloured triangles."""

import io
from typing import NamedTuple

import mapbox_earcut
import numpy as np
import shapely
from PIL import Image, ImageColor

from sim.diagram.colours import FIXED
from sim.diagram.raster import Fragments
from sim.pieces.coat import coat
from sim.pieces.cutout import Cutout
from sim.pieces.normals import corner_normals
from sim.pieces.piece import BEECH, Floats
from sim.pieces.solid import Solid, Surface
from sim.stack.layout import Placed

COAT = 768
"""Pixels across a cut-out's paint."""


class Skin(NamedTuple):
    """Arrays are [face, corner, value], in the piece's own axes."""

    corners: Floats
    normals: Floats
    colours: Floats
    """From 0 to 1. A texture multiplies them."""
    uv: Floats | None = None
    texture: Image.Image | None = None

    def colours_at(self, fragments: Fragments) -> Floats:
        """[pixel, (red, green, blue)]"""
        colours = fragments.blend(self.colours)
        if self.uv is None or self.texture is None:
            return colours
        u, v = fragments.blend(self.uv).T
        width, height = self.texture.size
        columns = np.floor(u * width).astype(int) % width  # A texture repeats.
        rows = np.floor((1 - v) * height).astype(int) % height
        return np.asarray(colours * np.asarray(self.texture)[rows, columns] / 255)


def skins(placed: Placed) -> list[Skin]:
    """Together they cover it. A fixed piece is of the table's wood."""
    piece = placed.piece
    if isinstance(piece, Solid):
        found = [_solid(piece)]
    else:
        assert isinstance(piece, Cutout)
        found = [_painted_faces(piece), _sawn_edge(piece)]
    if placed.fixed:
        return [Skin(skin.corners, skin.normals, _all_over(FIXED, skin.corners)) for skin in found]
    return found


def _solid(piece: Solid) -> Skin:
    surface = piece.surface
    skin = _plain(surface, piece.colour)
    if surface.uv is not None and surface.texture is not None:
        texture = Image.open(io.BytesIO(surface.texture)).convert("RGB")
        skin = skin._replace(colours=np.ones_like(skin.corners), uv=surface.uv, texture=texture)
    if surface.colours is not None:
        skin = skin._replace(colours=surface.colours / 255)
    return skin


def _painted_faces(piece: Cutout) -> Skin:
    points = piece.edges[:, 0].copy()
    ring_ends = np.cumsum(shapely.get_num_coordinates(shapely.get_rings(piece.outline)) - 1, dtype=np.uint32)
    triangles = points[mapbox_earcut.triangulate_float64(points, ring_ends)].reshape(-1, 3, 2)
    front = np.insert(triangles, 1, -piece.thickness / 2, axis=-1)
    back = np.insert(triangles, 1, piece.thickness / 2, axis=-1)
    corners = np.concatenate([front, back[:, ::-1]])
    normals = np.sign(corners) * (0, 1, 0)
    span = 2.1 * max(map(abs, piece.outline.bounds))
    uv = 0.5 + corners[..., [0, 2]] / span
    return Skin(corners, normals, np.ones_like(corners), uv, coat(piece, COAT, COAT / span))


def _sawn_edge(piece: Cutout) -> Skin:
    front = np.insert(piece.edges, 1, -piece.thickness / 2, axis=-1)
    back = np.insert(piece.edges, 1, piece.thickness / 2, axis=-1)
    quads = np.concatenate([front[:, ::-1], back], axis=1)
    vertices = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    faces = np.arange(len(vertices), dtype=np.int32).reshape(-1, 3)
    return _plain(Surface(vertices, faces), BEECH)


def _plain(surface: Surface, colour: str) -> Skin:
    corners = surface.vertices[surface.faces]
    return Skin(corners, corner_normals(surface), _all_over(colour, corners))


def _all_over(colour: str, corners: Floats) -> Floats:
    return np.broadcast_to(np.array(ImageColor.getrgb(colour)[:3]) / 255, corners.shape)
