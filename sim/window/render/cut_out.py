"""The model of a flat wooden piece. Points of its outline are complex numbers, x + iz."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import mapbox_earcut
import numpy as np
from PIL import Image
from shapely import LinearRing

from sim.pieces.coat import coat
from sim.pieces.cutout import Cutout
from sim.pieces.piece import BEECH, Floats
from sim.window.render import mesh
from sim.window.render.colours import TABLE_WOOD
from sim.window.render.mesh import Mesh, Model
from sim.window.render.textures import grained

BEVEL = 0.6
"""Sawn edges are sanded round by this (mm). It is only a look, and stays inside the outline."""

ROUGH = 0.8
"""A shadow's outline strays this far (mm): less than it is blurred."""

CREASE = 0.75
"""Sides that meet at a sharper cosine than this keep a crisp edge."""

LONGEST_MITRE = 2.0
"""At a spike, the bevel's inner corner lies at most this many bevels in, or it would cross the piece."""

TINY = 1e-9
"""Added to a length of about 1, so that a hairpin does not divide by zero."""

SKIN = 512
"""Pixels across a piece's paint."""

MOST_MODELS = 64
"""Each takes about 5 MB."""


class _Ring(NamedTuple):
    """One loop of an outline. Each array has an entry for each corner."""

    corners: np.ndarray
    edge_normals: np.ndarray
    """Outwards from the edge that starts at the corner."""
    corner_normals: np.ndarray
    """Half-way between those of its two edges."""
    mitres: np.ndarray
    """How the corner moves as both edges move out by 1."""
    smooth: np.ndarray
    """Whether it is blunt enough to be shaded as a curve."""


def cut_out_model(piece: Cutout, wood: str = BEECH) -> Model:
    """Painted faces, rounded edges and bare sides."""
    return _model(piece, wood, looks=(piece.colour, id(piece.paint)))


@lru_cache(maxsize=MOST_MODELS)
def _model(piece: Cutout, wood: str, looks: object) -> Model:
    """Pieces that differ only in their `looks` are equal, so the cache must be told those too."""
    span = 2.1 * max(map(abs, piece.outline.bounds))
    skin = _skin(piece, span, wood)
    rough = replace(piece, outline=piece.outline.simplify(ROUGH))
    shadow_caster = Model(_mesh(rough, span, bevel=0), skin.resize((1, 1)))
    bevel = min(BEVEL, piece.thickness / 6)
    return Model(_mesh(piece, span, bevel), skin, shadow_caster)


@lru_cache(maxsize=32)
def fixed_cut_out_model(piece: Cutout, plain: str) -> Model:
    """All of its `plain` colour, or else of the table's wood. Pieces of any colour are equal to the cache."""
    span = 2.1 * max(map(abs, piece.outline.bounds))
    colour = TABLE_WOOD if plain == BEECH else plain
    bare = replace(piece, colour=colour, paint=())
    return Model(_mesh(piece, span, min(BEVEL, piece.thickness / 6)), _skin(bare, span, colour))


def _skin(piece: Cutout, span: float, wood: str) -> Image.Image:
    """The paint above and bare wood below, each `span` mm across."""
    paint = coat(piece, 2 * SKIN, 2 * SKIN / span).reduce(2)
    bare = Image.new("RGB", (SKIN, SKIN), wood)
    skin = Image.new("RGB", (SKIN, 2 * SKIN))
    skin.paste(grained(paint, rings=22, depth=0.09))
    skin.paste(grained(bare, rings=26, depth=0.22, seed=3), (0, SKIN))
    return skin


def _uvs(x: Floats, z: Floats, span: float, *, bare: bool) -> Floats:
    across = 0.5 + x / span
    down = 0.5 - np.clip(z / span, -0.49, 0.49)  # Never over the seam between paint and wood.
    if bare:
        down += 1
    return np.stack([across, down / 2], axis=-1)


def _mesh(piece: Cutout, span: float, bevel: float) -> Mesh:
    rings = [_ring(loop) for loop in (piece.outline.exterior, *piece.outline.interiors)]
    sides = [_side(ring, piece.thickness, span, bevel) for ring in rings]
    return mesh.join(sides + _faces(piece, rings, span, bevel))


def _ring(loop: LinearRing) -> _Ring:
    corners = np.asarray(loop.coords[:-1]) @ (1, 1j)
    edges = np.roll(corners, -1) - corners
    edge_normals = edges * -1j / abs(edges)
    corner_normals = edge_normals + np.roll(edge_normals, 1)
    corner_normals /= abs(corner_normals) + TINY
    cos_half_turn = (corner_normals * edge_normals.conj()).real
    cos_turn = 2 * cos_half_turn**2 - 1
    mitres = corner_normals / np.maximum(cos_half_turn, 1 / LONGEST_MITRE)
    return _Ring(corners, edge_normals, corner_normals, mitres, smooth=cos_turn > CREASE)


def _side(ring: _Ring, thickness: float, span: float, bevel: float) -> Floats:
    """The sawn wall along a ring. Arrays are [edge, row from front to back, end of the edge]."""
    if bevel:
        slope = np.radians([-90, 0, 0, 90])[:, None]
        front_or_back = np.array([-1, -1, 1, 1])[:, None]
    else:
        slope = np.radians([0, 0])[:, None]
        front_or_back = np.array([-1, 1])[:, None]
    depths = front_or_back * (thickness / 2 - bevel) + bevel * np.sin(slope)
    insets = bevel * (1 - np.cos(slope))
    positions = _in_space(_at_both_ends(ring.corners) - insets * _at_both_ends(ring.mitres), depths)

    flat_normals = ring.edge_normals[:, None, None]
    outwards = np.where(_at_both_ends(ring.smooth), _at_both_ends(ring.corner_normals), flat_normals)
    normals = _in_space(outwards * np.cos(slope), np.sin(slope))

    x, y, z = np.moveaxis(positions, -1, 0)
    uvs = _uvs(0.9 * x, 0.75 * y + 0.25 * z, span, bare=True)
    grid = mesh.vertices(positions, normals, uvs)
    return mesh.triangulate(grid[:, :, ::-1])  # Wound to face outwards.


def _faces(piece: Cutout, rings: list[_Ring], span: float, bevel: float) -> list[Floats]:
    """The painted front and back."""
    corners = np.concatenate([ring.corners - bevel * ring.mitres for ring in rings])
    ring_ends = np.cumsum([len(ring.corners) for ring in rings], dtype=np.uint32)
    front = corners[mapbox_earcut.triangulate_float64(piece.edges[:, 0].copy(), ring_ends)]
    faces = []
    for side, points in ((-1, front), (1, front[::-1])):
        positions = _in_space(points, side * piece.thickness / 2)
        normal = np.array([0.0, side, 0])
        faces.append(mesh.vertices(positions, normal, _uvs(points.real, points.imag, span, bare=False)))
    return faces


def _at_both_ends(values: np.ndarray) -> np.ndarray:
    """From [corner] to [edge, 1, end of the edge]."""
    return np.stack([values, np.roll(values, -1)], axis=1)[:, None]


def _in_space(points: np.ndarray, y: np.ndarray | float) -> Floats:
    return np.stack(np.broadcast_arrays(points.real, y, points.imag), axis=-1)
