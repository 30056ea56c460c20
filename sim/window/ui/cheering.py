"""Cheering, for any game: a banner, confetti, coins, and a record height to build past."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.draw import sprites
from sim.draw.colours import BLUE, GOLD, INK, PAPER, WHITE
from sim.draw.picture import Prop, pose_matrix
from sim.draw.sprites import SUPERSAMPLING, text_width
from sim.pieces.cutout import Cutout
from sim.pieces.models import model_of
from sim.pieces.paint import Paint
from sim.pieces.piece import Piece
from sim.stack.layout import Placed
from sim.window.preferences import Memory, best_name
from sim.window.ui.canvas import Canvas

FLOURISH = 3.5
"""By then the last confetti has fallen (s)."""

WINNER = 64
"""The size of the winner's name, which is the largest thing on a game's last screen."""

SCRAPS = 60
COLOURS = ("#f6c03c", "#ef6a5a", "#4fb0e5", "#6cc56a", "#b57fdc", "#ffffff")

SCRAP_SIZE = 24
"""In points."""

TURNS = 8
"""A scrap is painted in so many turns."""

DRAG = 3.0
"""How quickly the air stops a scrap's throw (1/s)."""

DROP = 0.35
"""The banner comes down in this time (s)."""

COIN_SIZE = 34
"""Of a coin on a player's card (points)."""

COIN_WIDTHS = 6
"""A coin spins in so many pictures, each narrower than the last."""


class _Scrap(NamedTuple):
    across: float
    """Where its throw ends, from -1 to 1."""
    up: float
    """Likewise, as a share of the page's height."""
    sinking: float
    """Heights of the page each second."""
    flutter: float
    """Turns each second."""


def draw_flourish(canvas: Canvas, words: str, since: float, size: int = 38, *, is_cheered: bool = True) -> None:
    """This long (s) after it began. The banner stays for as long as it is drawn; on a calm canvas, that is all."""
    x = canvas.width / 2
    y = 1.05 * size + 14
    if is_cheered:
        draw_confetti(canvas, since, x, spread=x)
    if not canvas.calm:
        y -= 2 * y * max(0, 1 - since / DROP) ** 2
    width = min(text_width(words, size, bold=True) + 2.4 * size, canvas.width - 24)
    canvas.card(x, y, width, 1.9 * size, GOLD if is_cheered else PAPER, radius=size, rim=WHITE, shadow=6)
    canvas.text(words, x, y, size, INK, bold=True, room=width - size)


def draw_confetti(canvas: Canvas, since: float, x: float, spread: float) -> None:
    """Thrown up at x this long ago (s), as far as `spread` to either side."""
    if canvas.calm or not 0 <= since < FLOURISH:
        return
    thrown = 1 - math.exp(-DRAG * since)
    for number, scrap in enumerate(_scraps()):
        turns = scrap.flutter * since + number
        across = x + spread * scrap.across * thrown + 14 * math.sin(3 * turns)
        down = canvas.height * (0.7 - scrap.up * thrown + scrap.sinking * since)
        if down < canvas.height + SCRAP_SIZE:
            colour = COLOURS[number % len(COLOURS)]
            canvas.painting(_paint_scrap, across, down, SCRAP_SIZE, colour, int(TURNS * turns) % TURNS)


@cache
def _scraps() -> list[_Scrap]:
    rows = np.random.default_rng(0).uniform((-1, 0.45, 0.38, 1), (1, 1, 0.5, 2.5), (SCRAPS, 4))
    return [_Scrap(*row) for row in rows.tolist()]


def _paint_scrap(size: int, colour: str, turn: int) -> Image.Image:
    large = SUPERSAMPLING * size
    angle = math.pi * turn / TURNS
    half_width = 0.12 + 0.12 * abs(math.cos(angle))  # It flips as it turns.
    corners = np.array([-0.4, 0.4, 0.4, -0.4]) + 1j * half_width * np.array([-1, -1, 1, 1])
    points = large * (corners * np.exp(1j * angle) + 0.5 + 0.5j)
    image = Image.new("RGBA", (large, large), colour + "00")
    ImageDraw.Draw(image).polygon([(point.real, point.imag) for point in points], colour)
    return image.reduce(SUPERSAMPLING)


def _coin_piece() -> Cutout:
    angles = np.pi * (np.arange(10) / 5 + 0.5)
    radii = np.tile([8.5, 4], 5)
    star = shapely.Polygon(np.c_[radii * np.cos(angles), radii * np.sin(angles)])
    centre = shapely.Point(0, 0)
    paint = [Paint("#d99a1c", centre.buffer(11)), Paint("#ffe58a", star.buffer(0.6))]
    return Cutout.cut("coin", centre.buffer(14, quad_segs=6), 4, GOLD, paint)


COIN = _coin_piece()


def draw_coin(canvas: Canvas, x: float, y: float, size: float = COIN_SIZE) -> None:
    canvas.painting(paint_coin, x, y, size, COIN_WIDTHS)


def paint_coin(size: int, width: int) -> Image.Image:
    """As it looks when it has spun to this many of COIN_WIDTHS."""
    face = sprites.portrait(COIN, 128)
    return face.resize((max(1, size * width // COIN_WIDTHS), size), Image.Resampling.BICUBIC)


def draw_crash(canvas: Canvas) -> None:
    canvas.notice("Crash! Wheee!", canvas.width / 2, 56, 30, BLUE, bold=True)


DROPS = 11
SPLASH = 0.9
"""A splash or a puff lasts this long (s)."""


def draw_vanishing(canvas: Canvas, placed: Placed, since: float) -> None:
    """This long (s) after an animal was taken off the table: a splash if that is water, and otherwise a puff."""
    share = since / SPLASH
    pose = placed.pose
    size = 8 * math.ceil(5 * (1 - share))
    if canvas.backdrop != "river":
        for turn in np.exp(2j * np.pi * np.arange(6) / 6) * (8 + 26 * share):
            canvas.icon("cloud", *canvas.on_screen((pose.x + turn.real, pose.y, pose.z + turn.imag)), 2.4 * size)
        return
    sinking = Prop(model_of(placed.piece), pose_matrix(pose._replace(z=pose.z - 2.4 * placed.piece.reach * share)))
    canvas.props.append(sinking)
    for outwards in np.linspace(-1, 1, DROPS).tolist():
        rise = (170 - 80 * abs(outwards) - 30 * math.cos(14 * outwards)) * 2.2 * share * (1 - share)
        canvas.icon("drop", *canvas.on_screen((pose.x + outwards * (14 + 50 * share), pose.y - 10, rise)), size)
    x, y = canvas.on_screen((pose.x, pose.y - 20, 0))
    canvas.notice("Splash!", x, y + 30, 26, BLUE, bold=True)


def height_in_words(height: float) -> str:
    """As a child would measure it."""
    return f"{height / 10:.1f} cm"


# The best height so far

DASHES = 10

TOP = 100
"""A line that is nearer the top of the page (points) would run through the cards there, and is left out."""


def best_height_name(pieces: Sequence[Piece]) -> str:
    return best_name("tower height", pieces)


def best_pile_name(pieces: Sequence[Piece]) -> str:
    return best_name("pile height", pieces)


def best_climb_name(pieces: Sequence[Piece]) -> str:
    return best_name("climb height", pieces)


def draw_line(canvas: Canvas, z: float, colour: str, left: float, right: float, words: str = "") -> None:
    """Dashes at that height, between those two x (mm). The words are at the first."""
    points = [canvas.on_screen((x, 0, z)) for x in np.linspace(left, right, DASHES + 1).tolist()]
    if all(y > TOP for _, y in points):
        for x, y in points[1:]:
            canvas.card(x, y, 26, 8, colour, radius=3, shadow=1)
        if words:
            canvas.notice(words, *points[0], 18, bold=True)


class HeightRecord:
    def __init__(self, memory: Memory, name: str) -> None:
        """It is kept among the best results, under that name."""
        self._memory = memory
        self._name = name
        self._since = math.inf
        """It was last beaten (s)."""

    @property
    def is_cheering(self) -> bool:
        return self._since < FLOURISH

    def is_beaten_by(self, height: float) -> bool:
        """If so, the cheer begins. Only whole millimetres count."""
        is_beaten = self._memory.beats_best(self._name, round(height))
        if is_beaten:
            self._since = 0
        return is_beaten

    def update(self, seconds: float) -> None:
        self._since += seconds

    def draw(self, canvas: Canvas, left: float, right: float) -> None:
        """The line runs between those two x (mm)."""
        best = self._memory.preferences.best.get(self._name)
        if best is None:
            return
        draw_line(canvas, best, GOLD, left, right, f"Best: {height_in_words(best)}")
        if self.is_cheering:
            draw_flourish(canvas, f"A record: {height_in_words(best)}!", self._since)
