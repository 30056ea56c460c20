"""The table, the dice and the coins."""

from functools import cache, lru_cache

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.pieces.cutout import Cutout, Paint
from sim.pieces.piece import Piece
from sim.referee.roll import ANY
from sim.stack.layout import TABLE_DEPTH, TABLE_THICKNESS, TABLE_WIDTH
from sim.window.render import mesh, sprites
from sim.window.render.colours import GOLD, GREEN, MATS
from sim.window.render.cut_out import cut_out_model
from sim.window.render.mesh import Model
from sim.window.render.textures import grained

TABLE_SKIN = TABLE_DEPTH + 100
"""The depth that the table's skin covers (mm), with its front and back edges."""

PLANK_TONES = ("#c99560", "#cf9d68", "#c6915c") * 2

PLANK_LENGTH = 1024
PLANK_WIDTH = 128
DIE_FACE = 200
"""In pixels."""

FADED = 0.16
"""How strongly a face shows that does not count."""

MAT_DEPTH = 176
PATCH = 68
"""Of a player's mat, and across the pale patch where the tower can go (mm)."""


def _coin_piece() -> Cutout:
    angles = np.pi * (np.arange(10) / 5 + 0.5)
    radii = np.tile([8.5, 4], 5)
    star = shapely.Polygon(np.c_[radii * np.cos(angles), radii * np.sin(angles)])
    centre = shapely.Point(0, 0)
    paint = [Paint("#d99a1c", centre.buffer(11)), Paint("#ffe58a", star.buffer(0.6))]
    return Cutout.cut("coin", centre.buffer(14, quad_segs=6), 4, GOLD, paint)


COIN = _coin_piece()


@lru_cache(maxsize=28)
def die(pieces: tuple[Piece, ...], counted: int | None = None) -> Model:
    """One millimetre across: the four animals, then two question marks. All but the `counted` face are faint."""
    question_mark = sprites.text(ANY, 150, GREEN, bold=True)
    images = [sprites.portrait(piece, 164) for piece in pieces] + [question_mark] * 2
    faces = mesh.rounded_box(np.full(3, 0.5), radius=0.13)
    skin = grained(Image.new("RGB", (len(faces) * DIE_FACE, DIE_FACE), "#fff3da"), rings=8, depth=0.08)
    parts = []
    for number, (image, face) in enumerate(zip(images, faces, strict=True)):
        left = number * DIE_FACE + (DIE_FACE - image.width) // 2
        top = (DIE_FACE - image.height) // 2
        strength = 1 if counted in (None, number) else FADED
        skin.paste(image, (left, top), image.getchannel("A").point((strength * np.arange(256)).round().tolist()))
        uvs = (face.uvs + np.array([number, 0])) / (len(faces), 1)
        parts.append(mesh.triangulate(mesh.vertices(face.positions, face.normals, uvs)))
    return Model(mesh.join(parts), skin)


@cache
def coin() -> Model:
    """Standing on its edge, like any piece."""
    return cut_out_model(COIN, "#e0a526")


@cache
def wooden_table(spot: int = 0) -> Model:
    """With a `spot`, each player has a mat, for a tower that far from the middle (mm)."""
    skin = _planks()
    if spot:
        for colour, x in zip(MATS, (-spot, spot), strict=True):
            _stain_mat(skin, colour, x)
    return table(skin)


def _planks() -> Image.Image:
    planks = []
    for number, tone in enumerate(PLANK_TONES):
        plank = Image.new("RGB", (PLANK_LENGTH, PLANK_WIDTH), tone)
        planks.append(np.asarray(grained(plank, rings=9, depth=0.15, seed=10 * number)))
    pixels = np.vstack(planks)
    joints = slice(PLANK_WIDTH, None, PLANK_WIDTH)
    pixels[joints] = 0.8 * pixels[joints]
    return Image.fromarray(pixels)


def _stain_mat(skin: Image.Image, colour: str, spot: float) -> None:
    large = Image.new("RGBA", (2 * skin.width, 2 * skin.height))
    scale = np.divide(large.size, (TABLE_WIDTH, TABLE_SKIN))
    middle = scale * (spot + TABLE_WIDTH / 2, TABLE_SKIN / 2)
    mat = scale * (abs(spot) - 4, MAT_DEPTH / 2)
    patch = scale * PATCH / 2
    pen = ImageDraw.Draw(large)
    pen.rounded_rectangle([*(middle - mat), *(middle + mat)], 70, colour + "d8")
    pen.ellipse([*(middle - patch), *(middle + patch)], "#fff8e4b0")
    stain = large.reduce(2)
    skin.paste(stain, mask=stain)


def table(skin: Image.Image) -> Model:
    """With its top at z = 0, in a skin that runs from front to back."""
    half_size = np.array([TABLE_WIDTH, TABLE_DEPTH, TABLE_THICKNESS]) / 2
    parts = []
    for face in mesh.rounded_box(half_size, radius=3):
        x, y, z = np.moveaxis(face.positions, -1, 0)
        uvs = np.stack([x / TABLE_WIDTH, (y - z) / TABLE_SKIN], axis=-1) + 0.5
        lowered = face.positions - np.array([0, 0, TABLE_THICKNESS / 2])
        parts.append(mesh.triangulate(mesh.vertices(lowered, face.normals, uvs)))
    return Model(mesh.join(parts), skin, mipmaps=False)
