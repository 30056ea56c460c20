"""The things on the table, as triangles with a painted skin."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import mapbox_earcut
import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely import Polygon

from sim.pieces.coat import coat
from sim.pieces.cutout import Cutout, Paint
from sim.pieces.piece import BEECH, Floats, Piece
from sim.referee.roll import ANY
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH
from sim.stack.pose import Pose
from sim.window.render import art

BEVEL = 0.6
"""Sawn edges are sanded round by this (mm). It is only a look, and stays inside the outline."""

ROUGH = 0.8
"""A shadow's outline strays this far (mm): less than it is blurred."""

CREASE = 0.75
"""Sides that meet at a sharper cosine than this keep a crisp edge."""

SKIN = 512
"""Pixels across a piece's paint."""

TABLE_SKIN = TABLE_DEPTH + 100
"""The depth that the table's skin covers (mm), with its front and back edges."""

MATS = ("#5b9bc4", "#6fae6a")
"""The colours of the left and the right player."""

DIE_FACES = [Pose(yaw=yaw) for yaw in (0, 90, 180, 270)] + [Pose(lean=lean) for lean in (90, -90)]
"""The turns that take a die's front to each of its faces."""


class Mesh(NamedTuple):
    vertices: np.ndarray
    """Rows of a position, a normal and a place on the skin."""
    triangles: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    mesh: Mesh
    skin: Image.Image
    shade: "Model | None" = None
    """A rougher shape that is good enough for its shadow."""


def _mesh(parts: list[Floats]) -> Mesh:
    """From three rows for each triangle. Without a graphics card, every vertex that is shared saves time."""
    vertices, triangles = np.unique(np.concatenate(parts).astype(np.float32), axis=0, return_inverse=True)
    return Mesh(vertices, triangles.astype(np.uint32).ravel())


def _rows(positions: Floats, normals: Floats, places: Floats) -> Floats:
    return np.concatenate([positions, np.broadcast_to(normals, positions.shape), places], axis=-1)


def _quads(grid: Floats) -> Floats:
    """Triangles over a grid of vertices [..., row, column, values]."""
    a, b, c, d = grid[..., :-1, :-1, :], grid[..., :-1, 1:, :], grid[..., 1:, 1:, :], grid[..., 1:, :-1, :]
    return np.stack([a, b, c, a, c, d], axis=-2).reshape(-1, grid.shape[-1])


@lru_cache(maxsize=32)
def carved(piece: Piece, wood: str = BEECH) -> Model:
    """Painted faces, rounded edges and bare sides. The skin has the paint above and bare wood below."""
    span = 2.1 * max(map(abs, piece.outline.bounds))
    skin = Image.new("RGB", (SKIN, 2 * SKIN))
    skin.paste(art.grained(coat(piece, 2 * SKIN, 2 * SKIN / span).reduce(2), 22, 0.09))
    skin.paste(art.grained(Image.new("RGB", (SKIN, SKIN), wood), 26, 0.22, 3), (0, SKIN))
    rough = replace(piece, outline=piece.outline.simplify(ROUGH))
    return Model(
        _shaped(piece, span, min(BEVEL, piece.thickness / 6)), skin, Model(_shaped(rough, span, 0), skin.resize((1, 1)))
    )


def _shaped(piece: Piece, span: float, bevel: float) -> Mesh:
    half = piece.thickness / 2

    def place(x: Floats, z: Floats, bare: bool) -> Floats:
        return np.stack([0.5 + x / span, (0.5 - np.clip(z / span, -0.49, 0.49) + bare) / 2], axis=-1)

    def in_space(points: np.ndarray, y: np.ndarray | float) -> Floats:
        return np.stack(np.broadcast_arrays(points.real, y, points.imag), axis=-1)

    parts, inner = [], []
    turn = np.radians([-90, 0, 0, 90] if bevel else [0, 0])[:, None]
    y = np.repeat([-1, 1], len(turn) // 2)[:, None] * (half - bevel) + bevel * np.sin(turn)
    for ring in (piece.outline.exterior, *piece.outline.interiors):
        corners = np.asarray(ring.coords[:-1]) @ (1, 1j)
        outs = (np.roll(corners, -1) - corners) * -1j
        outs /= abs(outs)
        between = outs + np.roll(outs, 1)
        between /= abs(between) + 1e-9
        cosine = (between * outs.conj()).real
        mitre = between / np.maximum(cosine, 0.5)
        inner.append(corners - bevel * mitre)
        # For each edge: [row across the thickness, its two ends].
        ends, mitres, smooth, blunt = (
            np.stack([v, np.roll(v, -1)], axis=1)[:, None] for v in (corners, mitre, between, cosine)
        )
        positions = in_space(ends - bevel * (1 - np.cos(turn)) * mitres, y)
        normals = in_space(
            np.where(2 * blunt**2 - 1 > CREASE, smooth, outs[:, None, None]) * np.cos(turn), np.sin(turn)
        )
        x, depth, z = np.moveaxis(positions, -1, 0)
        parts.append(_quads(_rows(positions, normals, place(x * 0.9, 0.75 * depth + 0.25 * z, True))[:, :, ::-1]))
    face = np.concatenate(inner)
    rings = np.cumsum([len(ring) for ring in inner], dtype=np.uint32)
    face = face[mapbox_earcut.triangulate_float64(piece.edges[:, 0].copy(), rings)]
    for side in (-1, 1):
        points = face[::-side]
        parts.append(
            _rows(in_space(points, side * half), np.array([0.0, side, 0]), place(points.real, points.imag, False))
        )
    return _mesh(parts)


def _rounded_box(half: Floats, radius: float) -> list[tuple[Floats, Floats, Floats]]:
    """For each of DIE_FACES, grids of positions, normals, and places from 0 to 1."""
    faces = []
    for turn in (face.rotation.round() for face in DIE_FACES):
        width, depth, height = abs(turn.T @ half)
        x, z = np.meshgrid(
            *(np.r_[-n + radius * np.array([0, 0.5, 1]), n - radius * np.array([1, 0.5, 0])] for n in (width, height))
        )
        box = np.stack([x, 0 * x - depth, z], axis=-1) @ turn.T
        core = np.clip(box, radius - half, half - radius)
        normals = (box - core) / np.linalg.norm(box - core, axis=-1, keepdims=True)
        faces.append((core + radius * normals, normals, np.stack([1 + x / width, 1 - z / height], axis=-1) / 2))
    return faces


@lru_cache(maxsize=4)
def die(pieces: tuple[Piece, ...]) -> Model:
    """One millimetre across: the four animals, then two question marks."""
    size = 170
    skin = art.grained(Image.new("RGB", (6 * size, size), "#fff3da"), 8, 0.08)
    pictures = [art.portrait(piece, 132) for piece in pieces] + [art.text(ANY, 120, art.GREEN, True)] * 2
    for number, picture in enumerate(pictures):
        skin.paste(picture, (number * size + (size - picture.width) // 2, (size - picture.height) // 2), picture)
    faces = enumerate(_rounded_box(np.full(3, 0.5), 0.13))
    parts = [
        _quads(_rows(positions, normals, (places + np.array([n, 0])) / (6, 1)))
        for n, (positions, normals, places) in faces
    ]
    return Model(_mesh(parts), skin)


@cache
def coin() -> Model:
    """Standing on its edge, like any piece."""
    points = np.exp(1j * np.pi * (np.arange(10) / 5 + 0.5)) * np.tile([8.5, 4], 5)
    paint = [
        Paint("#d99a1c", shapely.Point(0, 0).buffer(11)),
        Paint("#ffe58a", Polygon(np.c_[points.real, points.imag]).buffer(0.6)),
    ]
    return carved(Cutout.cut("coin", shapely.Point(0, 0).buffer(14, quad_segs=6), 4, art.GOLD, paint), "#e0a526")


@cache
def table(mats: bool) -> Model:
    """With `mats`, each player's side is marked on it."""
    planks = [
        art.grained(Image.new("RGB", (1024, 128), tone), 9, 0.15, 10 * n)
        for n, tone in enumerate(("#c99560", "#cf9d68", "#c6915c") * 2)
    ]
    skin = np.vstack([np.asarray(plank) for plank in planks])
    skin[128::128] = 0.8 * skin[128::128]
    top = Image.fromarray(skin)
    for colour, middle in zip(MATS, (256, 768), strict=True) if mats else ():
        # A stain, with a pale patch where the tower can go.
        stain = Image.new("RGBA", (2048, 1536))
        pen = ImageDraw.Draw(stain)
        pen.rounded_rectangle((2 * middle - 492, 560, 2 * middle + 492, 976), 70, colour + "d8")
        pen.ellipse((2 * middle - 110, 668, 2 * middle + 110, 868), "#fff8e4b0")
        top.paste(stain := stain.reduce(2), mask=stain)
    return slab(top)


def slab(top: Image.Image) -> Model:
    """The table, with its top at z = 0, in a skin that runs from front to back."""
    half = np.array([TABLE_WIDTH / 2, TABLE_DEPTH / 2, 15])
    parts = []
    for positions, normals, _ in _rounded_box(half, 3):
        places = np.stack(
            [positions[..., 0] / TABLE_WIDTH, (positions[..., 1] - positions[..., 2]) / TABLE_SKIN], axis=-1
        )
        parts.append(_quads(_rows(positions - np.array([0, 0, half[2]]), normals, places + 0.5)))
    return Model(_mesh(parts), top)
