"""The room: the table, and the wall behind it."""

from functools import cache
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from sim.draw.colours import MATS
from sim.pieces import triangles
from sim.pieces.triangles import Model, grained
from sim.stack.layout import TABLE_DEPTH, TABLE_THICKNESS, TABLE_WIDTH

# The table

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
    for face in triangles.rounded_box(half_size, radius=3):
        x, y, z = np.moveaxis(face.positions, -1, 0)
        uvs = np.stack([x / TABLE_WIDTH, (y - z) / TABLE_SKIN], axis=-1) + 0.5
        lowered = face.positions - np.array([0, 0, TABLE_THICKNESS / 2])
        parts.append(triangles.triangulate(triangles.vertices(lowered, face.normals, uvs)))
    return Model(triangles.join(parts), skin, mipmaps=False)


# The wall: a playroom's, a little out of focus

WIDTH = 1280
HEIGHT = 720

RAIL = 400
"""The panelling begins this many pixels from the top."""

FLAGS = ("#eba08a", "#f3cf7a", "#fbf0d9", "#8fb4dc")


def wall() -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), "#b9dcd2")
    pen = ImageDraw.Draw(image)
    for left in range(0, WIDTH, 80):
        pen.rectangle((left, 0, left + 39, RAIL), "#aed5ca")
    _panelling(pen)
    _window(pen, left=70, top=96)
    _shelf(pen, left=985, top=236)
    _bunting(pen)
    return _lamplit(image.filter(ImageFilter.GaussianBlur(2.6)))


def _panelling(pen: ImageDraw.ImageDraw) -> None:
    pen.rectangle((0, RAIL, WIDTH, HEIGHT), "#efdfbd")
    for x in range(20, WIDTH, 62):
        pen.line((x, RAIL, x, HEIGHT), "#e0cea8", 4)
    pen.rectangle((0, RAIL - 8, WIDTH, RAIL + 10), "#fbf0d9")


def _window(pen: ImageDraw.ImageDraw, left: int, top: int) -> None:
    right = left + 210
    bottom = top + 240
    pen.rectangle((left, top, right, bottom), "#bfe0f5")
    pen.ellipse((left + 125, top + 28, left + 180, top + 83), "#fff3bd")
    pen.chord((left, bottom - 75, left + 150, bottom + 75), 180, 360, "#c2ddab")
    pen.chord((left + 80, bottom - 50, right, bottom + 50), 180, 360, "#aed29b")
    frame = "#fff8e8"
    pen.rectangle((left - 8, top - 8, right + 8, bottom + 8), outline=frame, width=14)
    pen.line(((left + right) / 2, top, (left + right) / 2, bottom), frame, 8)
    pen.line((left, (top + bottom) / 2, right, (top + bottom) / 2), frame, 8)
    for edge, inwards in ((left - 34, 1), (right + 34, -1)):
        outline = [(0, -22), (74, -22), (58, 80), (26, 165), (42, 275), (0, 275)]
        pen.polygon([(edge + inwards * x, top + y) for x, y in outline], "#e9ad92")


def _shelf(pen: ImageDraw.ImageDraw, left: int, top: int) -> None:
    for number, height in enumerate((78, 66, 84, 60)):
        x = left + 22 + 24 * number
        pen.rounded_rectangle((x, top - height, x + 21, top), 4, FLAGS[number])
    x = left + 190
    for across, up in ((-20, 62), (20, 64), (0, 80)):
        pen.circle((x + across, top - up), 23, "#7fb583")
    pen.polygon([(x - 27, top - 42), (x + 27, top - 42), (x + 19, top), (x - 19, top)], "#dd9f80")
    pen.rounded_rectangle((left, top, left + 250, top + 14), 5, "#d5ab7a")


def _bunting(pen: ImageDraw.ImageDraw) -> None:
    xs = np.linspace(0, WIDTH, 25)
    ys = 4 + 46 * abs(np.sin(2 * np.pi * xs / WIDTH))
    string = list(zip(xs.tolist(), ys.tolist(), strict=True))
    for number, ((x, y), (next_x, next_y)) in enumerate(pairwise(string)):
        tip = ((x + next_x) / 2, (y + next_y) / 2 + 44)
        pen.polygon([(x + 4, y), (next_x - 4, next_y), tip], FLAGS[number % len(FLAGS)])
    pen.line(string, "#c9a57c", 3)


def _lamplit(image: Image.Image) -> Image.Image:
    """Darker and warmer towards the corners."""
    down, across = np.ogrid[-0.8 : 1.2 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
    dimming = (across**2 + down**2)[..., None] * (0.035, 0.06, 0.09)
    return Image.fromarray((np.asarray(image) * (1 - dimming)).astype(np.uint8))
