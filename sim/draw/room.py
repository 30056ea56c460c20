"""The table, and the places in which it stands."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from sim.assets import MESHES
from sim.draw.colours import MATS
from sim.pieces import triangles
from sim.pieces.triangles import Mesh, Model, grained
from sim.stack.layout import TABLE_DEPTH, TABLE_THICKNESS, TABLE_WIDTH

TABLE_SKIN = TABLE_DEPTH + 100
"""The depth that the table's skin covers (mm), with its front and back edges."""

PLANK_TONES = ("#c99560", "#cf9d68", "#c6915c") * 2

PLANK_LENGTH = 1024
PLANK_WIDTH = 128

MAT_DEPTH = 176
PATCH = 68
"""Of a player's mat, and across the pale patch where the tower can go (mm)."""


@cache
def wooden_table(spot: int = 0) -> Model:
    """With a `spot`, each player has a mat, for a tower that far from the middle (mm)."""
    return table(_with_mats(_planks(), spot) if spot else _planks())


@cache
def _planks() -> Image.Image:
    planks = []
    for number, tone in enumerate(PLANK_TONES):
        plank = Image.new("RGB", (PLANK_LENGTH, PLANK_WIDTH), tone)
        planks.append(np.asarray(grained(plank, rings=9, depth=0.15, seed=10 * number)))
    pixels = np.vstack(planks)
    joints = slice(PLANK_WIDTH, None, PLANK_WIDTH)
    pixels[joints] = 0.8 * pixels[joints]
    return Image.fromarray(pixels)


def _with_mats(skin: Image.Image, spot: float) -> Image.Image:
    large = Image.new("RGBA", (2 * skin.width, 2 * skin.height))
    scale = np.divide(large.size, (TABLE_WIDTH, TABLE_SKIN))
    mat = scale * (spot - 4, MAT_DEPTH / 2)
    patch = scale * PATCH / 2
    pen = ImageDraw.Draw(large)
    for colour, x in zip(MATS, (-spot, spot), strict=True):
        middle = scale * (x + TABLE_WIDTH / 2, TABLE_SKIN / 2)
        pen.rounded_rectangle([*(middle - mat), *(middle + mat)], 70, colour + "d8")
        pen.ellipse([*(middle - patch), *(middle + patch)], "#fff8e4b0")
    stain = large.reduce(2)
    return Image.composite(stain.convert("RGB"), skin, stain)


def table(skin: Image.Image) -> Model:
    """With its top at z = 0, in a skin that runs from front to back."""
    half_size = np.array([TABLE_WIDTH, TABLE_DEPTH, TABLE_THICKNESS]) / 2
    parts = []
    for face in triangles.rounded_box(half_size, radius=3):
        x, y, z = np.moveaxis(face.positions, -1, 0)
        uvs = np.stack([x / TABLE_WIDTH, (y - z) / TABLE_SKIN], axis=-1) + 0.5
        lowered = face.positions - np.array([0, 0, TABLE_THICKNESS / 2])
        parts.append(triangles.triangulate(triangles.vertices(lowered, face.normals, uvs)))
    return Model(triangles.join(parts), skin, mipmaps=False)


WATER = "#7fd0e0"
RIPPLE = "#d9f5f8"
"""Pale, so that a hint shows against them."""

RIVER_LENGTH = 4800
RIPPLES_LENGTH = 240
"""The river's skin begins again after this far (mm)."""


@cache
def water() -> Model:
    """A river along x, in place of the table."""
    skin = Image.new("RGB", (1024, 1024), WATER)
    pen = ImageDraw.Draw(skin)
    for x, y in np.random.default_rng(1).uniform(0, 900, (26, 2)):
        for crest in (0, 34):
            pen.arc((x + crest, y, x + crest + 34, y + 44), 15, 165, RIPPLE, 7)
    corners = np.stack([*np.meshgrid([-1.0, 1], [-1.0, 1]), np.zeros((2, 2))], axis=-1)
    positions = corners * (RIVER_LENGTH / 2, TABLE_DEPTH / 2, 0)
    grid = triangles.vertices(positions, np.array([0.0, 0, 1]), positions[..., :2] / RIPPLES_LENGTH)
    return Model(triangles.join([triangles.triangulate(grid)]), skin.reduce(2), repeats=True, mipmaps=False)


@cache
def scenery(place: str) -> Model:
    """All that is round the table, as `meshes/places.py` has built and lit it."""
    with np.load(MESHES / "places" / f"{place}.npz") as file:
        vertices = triangles.vertices(file["positions"], np.zeros(3), file["positions"][:, :2], file["colours"] / 255)
        mesh = Mesh(vertices.astype(np.float32), file["faces"].astype(np.uint32).ravel())
    return Model(mesh, Image.new("RGB", (1, 1)))
