"""The table, painted with grass, the track and the pond."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from sim.draw import room
from sim.pieces.triangles import Model, grained
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH
from sim.window.render.jungle.cut_outs import SHIRTS
from sim.window.render.jungle.places import square_centre, yard

PIXELS_A_MM = 2.5

OVERSAMPLING = 2
"""It is painted this much too large and shrunk, for smooth edges."""

GRASS = "#86c765"
DARK_TUFT = "#7cbf5c"
LIGHT_TUFT = "#92cf70"
WHITE_FLOWER = "#fff6d8"
PINK_FLOWER = "#ffc9d6"
PATH = "#d9b877"
ARROW = "#8a6630"
SQUARE = "#fff3d3"
SQUARE_RIM = "#a98448"
SAND = "#e8d29c"
WATER = "#58b4dd"
GLINT = "#6cc4e8"

POND = 8 + 38j

LARGEST_SQUARE = 26
"""Its radius (mm). On a long track they are smaller."""

ARROWHEAD = np.array([3, -2.5 + 5j, -2.5 - 5j])
"""Pointing along x, between two of the largest squares."""


@cache
def ground(squares: int, homes: tuple[int, ...]) -> Model:
    brush = _Brush()
    _paint_plants(brush)
    _paint_track(brush, squares, homes)
    for margin, colour in ((8, SAND), (0, WATER), (-16, GLINT)):
        brush.blob(POND, 78 + margin, 56 + margin, colour, wobble=0.05)
    return room.table(grained(brush.image.reduce(OVERSAMPLING), rings=40, depth=0.04))


class _Brush:
    """It paints a picture of the table, in the table's millimetres."""

    def __init__(self) -> None:
        width = OVERSAMPLING * round(PIXELS_A_MM * TABLE_WIDTH)
        height = OVERSAMPLING * round(PIXELS_A_MM * room.TABLE_SKIN)
        self.image = Image.new("RGB", (width, height), GRASS)
        self._pen = ImageDraw.Draw(self.image)
        self._scale = OVERSAMPLING * PIXELS_A_MM

    def line(self, points: Iterable[complex], colour: str, width: float) -> None:
        self._pen.line(self._pixels(points), colour, round(self._scale * width), "curve")

    def polygon(self, points: Iterable[complex], colour: str) -> None:
        self._pen.polygon(self._pixels(points), colour)

    def blob(self, middle: complex, half_width: float, half_depth: float, colour: str, wobble: float = 0) -> None:
        """An ellipse, whose rim swells and shrinks by the share `wobble`."""
        angles = np.linspace(0, 2 * np.pi, 60)
        ellipse = half_width * np.cos(angles) + 1j * half_depth * np.sin(angles)
        swell = 1 + wobble * np.sin(3 * angles + 1)
        self.polygon(middle + ellipse * swell, colour)

    def disc(self, middle: complex, radius: float, colour: str) -> None:
        self.blob(middle, radius, radius, colour)

    def _pixels(self, points: Iterable[complex]) -> list[tuple[float, float]]:
        x = self.image.width / 2
        y = self.image.height / 2
        return [(x + self._scale * point.real, y + self._scale * point.imag) for point in points]


def _paint_plants(brush: _Brush) -> None:
    """Four in five are tufts of grass, and the rest are flowers."""
    rng = np.random.default_rng(7)
    for _ in range(260):
        x = rng.uniform(-TABLE_WIDTH / 2, TABLE_WIDTH / 2)
        y = rng.uniform(-TABLE_DEPTH / 2, TABLE_DEPTH / 2)
        kind = rng.uniform()
        if kind < 0.8:
            colour = DARK_TUFT if kind < 0.45 else LIGHT_TUFT
            brush.blob(complex(x, y), 8 + 16 * kind, 5 + 9 * kind, colour, wobble=0.12)
        else:
            brush.disc(complex(x, y), 2.4, WHITE_FLOWER if kind < 0.9 else PINK_FLOWER)


def _paint_track(brush: _Brush, squares: int, homes: Sequence[int]) -> None:
    centres = [square_centre(square, squares) for square in range(squares)]
    # The path runs on past its start, so that the first corner is rounded too.
    brush.line(centres + centres[:2], PATH, width=30)
    radius = min(LARGEST_SQUARE, 520 / squares)
    for square, centre in enumerate(centres):
        following = centres[(square + 1) % squares]
        ahead = (following - centre) / abs(following - centre)
        brush.polygon((centre + following) / 2 + ahead * ARROWHEAD * radius / LARGEST_SQUARE, ARROW)
        if square in homes:
            brush.blob(yard(square, squares) - 8j, 62, 42, SAND, wobble=0.04)
            brush.disc(centre, radius + 3.5, SHIRTS[homes.index(square)])
            brush.disc(centre, radius - 3, SQUARE)
        else:
            brush.disc(centre, radius + 1.5, SQUARE_RIM)
            brush.disc(centre, radius, SQUARE)
