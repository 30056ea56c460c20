"""The jungle as it looks on the table. Points on the table are complex numbers, x + iy (mm)."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.assets import MESHES
from sim.draw import room
from sim.draw.colours import WHITE
from sim.pieces.cutout import SAW_TOLERANCE, Cutout
from sim.pieces.outlines import polygons
from sim.pieces.paint import patches
from sim.pieces.svg import read_svg
from sim.pieces.triangles import Model, grained
from sim.race.rules import TIGER, State
from sim.race.story import corner
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH

# Where the squares, the tree-houses and the figures are

HALF_WIDTH = 198.0
HALF_DEPTH = 158.0
"""Of the track (mm)."""

ROUNDING = 0.14
"""At 0 the track is a rectangle, and at 0.5 an ellipse."""

YARD_OFFSET = 88
"""A tree-house stands this far beside its square (mm)."""

TIGERS_DEN = -105 + 25j
"""By the pond, where it waits until it is first moved."""


def square_centre(square: int, squares: int) -> complex:
    column, row = corner(square, squares)
    # Both run from -1 to 1.
    across = 8 * column / squares - 1
    back = 1 - 8 * row / squares
    x = HALF_WIDTH * across * math.sqrt(1 - ROUNDING * back * back)
    y = HALF_DEPTH * back * math.sqrt(1 - ROUNDING * across * across)
    return complex(x, y)


def yard(home: int, squares: int) -> complex:
    """Outside the track, beside a seat's home square."""
    centre = square_centre(home, squares)
    return centre + math.copysign(YARD_OFFSET, centre.real)


def figure_place(state: State, seat: int, figure: int) -> complex:
    """Of one of a seat's monkeys, or of the tiger."""
    if figure == TIGER:
        return TIGERS_DEN if state.tiger is None else square_centre(state.tiger, state.squares)
    team = state.monkeys[seat]
    square = team[figure - 1]
    if square == state.homes[seat]:
        return yard(square, state.squares) + _place_in_row(figure, len(team))
    return square_centre(square, state.squares)


def _place_in_row(monkey: int, team_size: int) -> complex:
    """Monkeys at home wait before their tree-house. More than three stand in a zigzag."""
    spacing = min(36, 108 / team_size)
    from_middle = monkey - (team_size + 1) / 2
    steps_forward = team_size > 3 and monkey % 2 == 1
    return complex(spacing * from_middle, -30 if steps_forward else -22)


# The wooden figures, cut from the drawings in meshes/race

SHIRTS = ("#dc4437", "#2f74d0", "#f2b705", "#1f9d55")
"""By seat."""

SEAT_COLOUR = "#ff00ff"
"""In a drawing, this stands for the colour of its seat."""

THICKNESS = 6
"""In millimetres."""

CHEST = 18 - 33.5j
"""In the monkey's drawing."""


class Badge(NamedTuple):
    """On a seat's shirts and card, for those who cannot tell the colours apart."""

    letter: str
    corners: int
    radius: float
    turn: float = 0
    """As a share of the angle between two corners."""
    notch: float = 1
    """Every other corner is only this share of the radius out."""

    def shape(self) -> shapely.Polygon:
        radii = self.radius * np.resize([1, self.notch], self.corners)
        angles = 2 * np.pi * (np.arange(self.corners) + self.turn) / self.corners
        points = CHEST + 1j * radii * np.exp(1j * angles)
        return shapely.Polygon(np.column_stack([points.real, points.imag]))


BADGES = (
    Badge("●", corners=24, radius=4.6),
    Badge("▲", corners=3, radius=5.8),
    Badge("■", corners=4, radius=5.6, turn=0.5),
    Badge("★", corners=10, radius=6, notch=0.45),
)


@cache
def cut_out(name: str, seat: int = 0) -> Cutout:
    drawing = read_svg((MESHES / "race" / f"{name}.svg").read_bytes())
    layers = []
    for mark in drawing.marks:
        for colour, shape in mark.painted():
            layers.append((SHIRTS[seat] if colour == SEAT_COLOUR else colour, shape))
    if name == "monkey":
        layers.append((WHITE, BADGES[seat].shape()))
    everything = shapely.union_all([shape for _, shape in layers])
    largest = max(polygons(everything), key=lambda part: part.area)
    outline = shapely.Polygon(largest.exterior).simplify(SAW_TOLERANCE)
    ground_colour, _ = layers[0]
    return Cutout.cut(f"{name} {seat}", outline, THICKNESS, ground_colour, patches(layers, outline))


# The ground, painted with grass, the track and the pond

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
