"""The model of a solid: painted wood, unless it has a texture of its own."""

import io
import math
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageColor

from sim.numbers import clamp
from sim.pieces.normals import corner_normals
from sim.pieces.piece import BEECH, Floats
from sim.pieces.solid import SIDES, Box, Cylinder, Solid, Sphere
from sim.window.render import mesh
from sim.window.render.colours import TABLE_WOOD, WHITE
from sim.window.render.mesh import Model
from sim.window.render.textures import grained

BEVEL = 0.8
"""A box's and a cylinder's edges are sanded round by this (mm), so that the joints between blocks show."""

SKIN = 512
"""Pixels across the grain."""

LARGEST_TEXTURE = 2048
"""Pixels along a side. Every driver takes that."""

RING_WIDTH = 3.2
"""Of a year in the wood (mm)."""

RINGS_RANGE = (7, 60)
"""Across a piece, however small or large it is."""

PAINTED_GRAIN = 0.11
BARE_GRAIN = 0.2
"""How much darker late wood is."""

BALL_GRAIN = 0.3
BALL_RINGS = 5
BALL_SKIN = 128
"""Nothing but its grain shows that a ball rolls, so that is bold and broad."""

EDGE_SHADE = 0.72
"""A box's very edge is this much as bright as its faces, for the same reason as it is bevelled."""

MOST_MODELS = 512
"""More than a table and a tray can hold, or some would be made anew in every frame."""


def solid_model(piece: Solid, *, fixed: bool = False) -> Model:
    """A fixed one has only its plain colour, or else is of the table's wood."""
    surface = piece.surface
    corner_colours = None if surface.colours is None else id(surface.colours)
    return _model(piece, fixed, looks=(piece.colour, surface.texture, corner_colours))


@lru_cache(maxsize=MOST_MODELS)
def _model(piece: Solid, fixed: bool, looks: object) -> Model:
    """Pieces that differ only in their `looks` are equal, so the cache must be told those too."""
    surface = piece.surface
    positions, normals = _shape(piece)
    if surface.uv is not None and surface.texture is not None and not fixed:
        skin = Image.open(io.BytesIO(surface.texture)).convert("RGB")
        skin.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
        uvs = surface.uv.reshape(-1, 2) * (1, -1) + (0, 1)  # A skin's rows run from the top.
        paint = WHITE
    else:
        paint = TABLE_WOOD if fixed and piece.colour == BEECH else piece.colour
        skin = _grain(piece, bare=paint in (BEECH, TABLE_WOOD))
        uvs = _along_the_grain(piece, positions)
    if surface.colours is not None and not fixed:
        colours = surface.colours.reshape(-1, 3) / 255
    else:
        colours = np.array(ImageColor.getrgb(paint)[:3]) / 255
    if isinstance(piece, Box):
        on_an_edge = abs(normals).max(axis=1, keepdims=True) < math.cos(math.radians(40))
        colours = colours * np.where(on_an_edge, EDGE_SHADE, 1)
    return Model(mesh.join([mesh.vertices(positions, normals, uvs, colours)]), skin, repeats=True)


def _shape(piece: Solid) -> tuple[Floats, Floats]:
    """Positions and normals, each as [corner, 3] with three corners to a triangle."""
    bevel = min(BEVEL, piece.thinnest / 8)
    if isinstance(piece, Box):
        faces = mesh.rounded_box(np.array(piece.sides) / 2, bevel)
        positions = np.array([face.positions for face in faces])
        normals = np.array([face.normals for face in faces])
        return mesh.triangulate(positions), mesh.triangulate(normals)
    if isinstance(piece, Cylinder):
        slopes = np.radians([-90, -90, -45, 0, 0, 45, 90, 90])
        radii = (piece.radius - bevel) * np.array([0, 1, 1, 1, 1, 1, 1, 0]) + bevel * np.cos(slopes)
        heights = (piece.height / 2 - bevel) * np.repeat([-1, 1], 4) + bevel * np.sin(slopes)
        return _turned(radii, heights), _turned(np.cos(slopes), np.sin(slopes))
    surface = piece.surface
    return surface.vertices[surface.faces].reshape(-1, 3), corner_normals(surface).reshape(-1, 3)


def _turned(radii: Floats, heights: Floats) -> Floats:
    """A profile that runs from the bottom up, turned about z as on a lathe."""
    turns = np.linspace(0, 2 * np.pi, SIDES + 1)
    x = np.outer(radii, np.cos(turns))
    y = np.outer(radii, np.sin(turns))
    z = np.outer(heights, np.ones_like(turns))
    return mesh.triangulate(np.stack([x, y, z], axis=-1))


def _grain(piece: Solid, *, bare: bool) -> Image.Image:
    """On white, for paint to multiply. It spans the piece's greatest diameter."""
    if isinstance(piece, Sphere):
        return _white_wood(BALL_SKIN, BALL_RINGS, BALL_GRAIN)
    rings = round(clamp(2 * piece.reach / RING_WIDTH, *RINGS_RANGE))
    return _white_wood(SKIN, rings, BARE_GRAIN if bare else PAINTED_GRAIN)


@cache
def _white_wood(size: int, rings: int, depth: float) -> Image.Image:
    return grained(Image.new("RGB", (size, size), WHITE), rings=rings, depth=depth, seed=3)


def _along_the_grain(piece: Solid, positions: Floats) -> Floats:
    """The uvs. Fibres run along its longest side. Years lie askew, so that every face and every turn shows them."""
    shortest, middle, longest = np.argsort(np.ptp(piece.corners, axis=0).round(1), kind="stable")
    along = 0.96 * positions[:, longest] + 0.2 * positions[:, middle]
    across = 0.8 * positions[:, shortest] + 0.59 * positions[:, middle] + 0.05 * positions[:, longest]
    return np.column_stack([along, across]) / (2 * piece.reach) + 0.5
