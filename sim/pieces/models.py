"""A piece as painted wood, for OpenGL: its surface with the edges sanded and the grain showing."""

import io
import math
from collections.abc import Hashable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import mapbox_earcut
import numpy as np
from PIL import Image, ImageColor
from shapely import LinearRing

from sim.numbers import clamp
from sim.pieces import triangles
from sim.pieces.cutout import Cutout
from sim.pieces.paint import SKIN, skin, skin_uv
from sim.pieces.piece import BEECH, Floats, Piece
from sim.pieces.solid import SIDES, Box, Cylinder, Sphere
from sim.pieces.triangles import Mesh, Model, corner_normals, grained

TABLE_WOOD = "#a87546"
"""Of a piece that is fixed to the table: a shade darker than the top, or it would be lost against it."""

MOST_MODELS = 512
"""More than a table and a tray can hold, or some would be made anew in every frame."""

MOST_CUT_OUTS = 64
"""Each takes about 5 MB."""


def model_of(piece: Piece, *, fixed: bool = False, wood: str = BEECH) -> Model:
    """A fixed piece has only its plain colour, or else is of the table's wood. `wood` is for a sawn edge."""
    cached = _cached_cut_out if isinstance(piece, Cutout) else _cached_solid
    return cached(piece, piece.looks, fixed, wood)


def _build(piece: Piece, looks: Hashable, fixed: bool, wood: str) -> Model:
    if fixed and piece.colour == BEECH:
        piece = replace(piece, colour=TABLE_WOOD)
    if not isinstance(piece, Cutout):
        return _solid_model(piece, fixed=fixed)
    return _cut_out_model(replace(piece, paint=()), piece.colour) if fixed else _cut_out_model(piece, wood)


_cached_solid = lru_cache(MOST_MODELS)(_build)
_cached_cut_out = lru_cache(MOST_CUT_OUTS)(_build)


def _from_the_top(uv: Floats) -> Floats:
    """As a skin's rows run."""
    return np.asarray(uv * (1, -1) + (0, 1))


# Cut-outs. Points of an outline are complex numbers, x + iz.

SAWN_BEVEL = 0.6
"""Sawn edges are sanded round by this (mm). It is only a look, and stays inside the outline."""

ROUGH = 0.8
"""A shadow's outline strays this far (mm): less than it is blurred."""

SMOOTH_CORNER = 0.75
"""Sides that meet at a sharper cosine than this keep a crisp edge."""

LONGEST_MITRE = 2.0
"""At a spike, the bevel's inner corner lies at most this many bevels in, or it would cross the piece."""

TINY = 1e-9
"""Added to a length of about 1, so that a hairpin does not divide by zero."""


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


def _cut_out_model(piece: Cutout, wood: str) -> Model:
    """Painted faces, rounded edges and bare sides."""
    plain = skin(piece.colour, piece.paint, piece.skin_span, wood)
    image = plain.copy()
    image.paste(grained(plain.crop((0, 0, SKIN, SKIN)), rings=22, depth=0.09))
    image.paste(grained(plain.crop((0, SKIN, SKIN, 2 * SKIN)), rings=26, depth=0.22, seed=3), (0, SKIN))
    rough = replace(piece, outline=piece.outline.simplify(ROUGH))
    shadow_caster = Model(_sanded(rough, bevel=0), image.resize((1, 1)))
    return Model(_sanded(piece, min(SAWN_BEVEL, piece.thickness / 6)), image, shadow_caster)


def _sanded(piece: Cutout, bevel: float) -> Mesh:
    span = piece.skin_span
    rings = [_ring(loop) for loop in (piece.outline.exterior, *piece.outline.interiors)]
    sides = [_side(ring, piece.thickness, span, bevel) for ring in rings]
    return triangles.join(sides + _faces(piece, rings, span, bevel))


def _ring(loop: LinearRing) -> _Ring:
    corners = np.asarray(loop.coords[:-1]) @ (1, 1j)
    edges = np.roll(corners, -1) - corners
    edge_normals = edges * -1j / abs(edges)
    corner_normals = edge_normals + np.roll(edge_normals, 1)
    corner_normals /= abs(corner_normals) + TINY
    cos_half_turn = (corner_normals * edge_normals.conj()).real
    cos_turn = 2 * cos_half_turn**2 - 1
    mitres = corner_normals / np.maximum(cos_half_turn, 1 / LONGEST_MITRE)
    return _Ring(corners, edge_normals, corner_normals, mitres, smooth=cos_turn > SMOOTH_CORNER)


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

    grid = triangles.vertices(positions, normals, _from_the_top(skin_uv(positions, span, bare=True)))
    return triangles.triangulate(grid[:, :, ::-1])  # Wound to face outwards.


def _faces(piece: Cutout, rings: list[_Ring], span: float, bevel: float) -> list[Floats]:
    """The painted front and back."""
    corners = np.concatenate([ring.corners - bevel * ring.mitres for ring in rings])
    ring_ends = np.cumsum([len(ring.corners) for ring in rings], dtype=np.uint32)
    front = corners[mapbox_earcut.triangulate_float64(piece.edges[:, 0].copy(), ring_ends)]
    faces = []
    for side, points in ((-1, front), (1, front[::-1])):
        positions = _in_space(points, side * piece.thickness / 2)
        normal = np.array([0.0, side, 0])
        faces.append(triangles.vertices(positions, normal, _from_the_top(skin_uv(positions, span, bare=False))))
    return faces


def _at_both_ends(values: np.ndarray) -> np.ndarray:
    """From [corner] to [edge, 1, end of the edge]."""
    return np.stack([values, np.roll(values, -1)], axis=1)[:, None]


def _in_space(points: np.ndarray, y: np.ndarray | float) -> Floats:
    return np.stack(np.broadcast_arrays(points.real, y, points.imag), axis=-1)


# Solids: painted wood, unless they have a texture of their own

BEVEL = 0.8
"""A box's and a cylinder's edges are sanded round by this (mm), so that the joints between blocks show."""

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

FINE_SURFACE = 3000
"""With more triangles, a piece casts the shadow of something rougher."""

HULL_DIRECTIONS = np.array(list(product((-1, -0.4, 0, 0.4, 1), repeat=3)))[::2]

EDGE_SHADE = 0.72
"""A box's very edge is this much as bright as its faces, for the same reason as it is bevelled."""


def _solid_model(piece: Piece, *, fixed: bool) -> Model:
    surface = piece.surface
    positions, normals = _shape(piece)
    if surface.uv is not None and surface.texture is not None and not fixed:
        image = Image.open(io.BytesIO(surface.texture)).convert("RGB")
        image.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
        uvs = _from_the_top(surface.uv.reshape(-1, 2))
        paint = "#ffffff"
    else:
        paint = piece.colour
        image = _grain(piece, bare=paint in (BEECH, TABLE_WOOD))
        uvs = _along_the_grain(piece, positions)
    if surface.colours is not None and not fixed:
        colours = surface.colours.reshape(-1, 3) / 255
    else:
        colours = np.array(ImageColor.getrgb(paint)[:3]) / 255
    if isinstance(piece, Box):
        on_an_edge = abs(normals).max(axis=1, keepdims=True) < math.cos(math.radians(40))
        colours = colours * np.where(on_an_edge, EDGE_SHADE, 1)
    mesh = triangles.join([triangles.vertices(positions, normals, uvs, colours)])
    return Model(mesh, image, _hulls(piece) if len(surface.faces) > FINE_SURFACE else None, repeats=True)


def _hulls(piece: Piece) -> Model:
    """Its convex parts, with few corners, which will do for its shadow."""
    from manifold3d import Manifold

    parts = []
    for part in piece.parts():
        hull = Manifold.hull_points(part[(part @ HULL_DIRECTIONS.T).argmax(axis=0)]).to_mesh64()
        corners = np.array(hull.vert_properties)[np.ravel(hull.tri_verts)]
        parts.append(triangles.vertices(corners, np.zeros(3), corners[:, :2]))
    return Model(triangles.join(parts), Image.new("L", (1, 1)))


def _shape(piece: Piece) -> tuple[Floats, Floats]:
    """Positions and normals, each as [corner, 3] with three corners to a triangle."""
    bevel = min(BEVEL, piece.thinnest / 8)
    if isinstance(piece, Box):
        faces = triangles.rounded_box(np.array(piece.sides) / 2, bevel)
        positions = np.array([face.positions for face in faces])
        normals = np.array([face.normals for face in faces])
        return triangles.triangulate(positions) + piece.middle, triangles.triangulate(normals)
    if isinstance(piece, Cylinder):
        slopes = np.radians([-90, -90, -45, 0, 0, 45, 90, 90])
        radii = (piece.radius - bevel) * np.array([0, 1, 1, 1, 1, 1, 1, 0]) + bevel * np.cos(slopes)
        heights = (piece.height / 2 - bevel) * np.repeat([-1, 1], 4) + bevel * np.sin(slopes)
        return _turned(radii, heights) + piece.middle, _turned(np.cos(slopes), np.sin(slopes))
    surface = piece.surface
    return surface.vertices[surface.faces].reshape(-1, 3), corner_normals(surface).reshape(-1, 3)


def _turned(radii: Floats, heights: Floats) -> Floats:
    """A profile that runs from the bottom up, turned about z as on a lathe."""
    turns = np.linspace(0, 2 * np.pi, SIDES + 1)
    x = np.outer(radii, np.cos(turns))
    y = np.outer(radii, np.sin(turns))
    z = np.outer(heights, np.ones_like(turns))
    return triangles.triangulate(np.stack([x, y, z], axis=-1))


def _grain(piece: Piece, *, bare: bool) -> Image.Image:
    """On white, for paint to multiply. It spans the piece's greatest diameter."""
    if isinstance(piece, Sphere):
        return _white_wood(BALL_SKIN, BALL_RINGS, BALL_GRAIN)
    rings = round(clamp(2 * piece.reach / RING_WIDTH, *RINGS_RANGE))
    return _white_wood(SKIN, rings, BARE_GRAIN if bare else PAINTED_GRAIN)


@cache
def _white_wood(size: int, rings: int, depth: float) -> Image.Image:
    return grained(Image.new("RGB", (size, size), "#ffffff"), rings=rings, depth=depth, seed=3)


def _along_the_grain(piece: Piece, positions: Floats) -> Floats:
    """The uvs. Fibres run along its longest side. Years lie askew, so that every face and every turn shows them."""
    shortest, middle, longest = np.argsort(np.ptp(piece.corners, axis=0).round(1), kind="stable")
    along = 0.96 * positions[:, longest] + 0.2 * positions[:, middle]
    across = 0.8 * positions[:, shortest] + 0.59 * positions[:, middle] + 0.05 * positions[:, longest]
    return np.column_stack([along, across]) / (2 * piece.reach) + 0.5
