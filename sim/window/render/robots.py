"""The computer's faces: a toy robot for each level, in a few moods. They are drawn on a grid of 100 by 100."""

from enum import Enum, auto
from typing import NamedTuple

from PIL import Image, ImageDraw

from sim.draw.palette import GOLD, INK, PAPER, RED
from sim.draw.sprites import SUPERSAMPLING

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

CHEEK = "#f7a99b"
TEAR = "#58b4ee"

LINE = 2.6
"""The width of the pen."""

EYES = (37, 63)
"""Their x."""


class Mood(Enum):
    CONTENT = auto()
    THINKING = auto()
    BUSY = auto()
    STARTLED = auto()
    GLAD = auto()
    SAD = auto()


class Robot(NamedTuple):
    colour: str
    roundness: float
    """The radius of its head's corners."""
    aerials: tuple[float, ...]
    """The x of each tip. There are as many as its level has stars."""
    has_spectacles: bool = False


ROBOTS = {
    "easy": Robot("#f9b04a", roundness=35, aerials=(50,)),
    "medium": Robot("#53bfc4", roundness=22, aerials=(30, 70)),
    "hard": Robot("#9a7bd8", roundness=11, aerials=(24, 50, 76), has_spectacles=True),
}


class _Pen:
    def __init__(self, size: int) -> None:
        self.image = Image.new("RGBA", (size, size), INK + "00")
        self._draw = ImageDraw.Draw(self.image)
        self._unit = size / 100
        self._width = round(LINE * self._unit)

    def _scaled(self, box: Box) -> list[float]:
        return [self._unit * number for number in box]

    def box(self, box: Box, radius: float, colour: str) -> None:
        self._draw.rounded_rectangle(self._scaled(box), self._unit * radius, colour, INK, self._width)

    def disc(self, x: float, y: float, radius: float, colour: str | None, rim: str | None = None) -> None:
        self._draw.circle((self._unit * x, self._unit * y), self._unit * radius, colour, rim, self._width)

    def line(self, ends: Box) -> None:
        self._draw.line(self._scaled(ends), INK, self._width)

    def arch(self, box: Box) -> None:
        self._draw.arc(self._scaled(box), 195, 345, INK, self._width)

    def bowl(self, box: Box, filling: str | None = None) -> None:
        if filling:
            self._draw.chord(self._scaled(box), 0, 180, filling, INK, self._width)
        else:
            self._draw.arc(self._scaled(box), 20, 160, INK, self._width)


def face(size: int, level: str, mood: Mood = Mood.CONTENT) -> Image.Image:
    """So many pixels across."""
    robot = ROBOTS[level]
    pen = _Pen(SUPERSAMPLING * size)
    for x in robot.aerials:
        pen.line(((x + 50) / 2, 30, x, 10))
        pen.disc(x, 9, 7, GOLD, INK)
    pen.box((1, 48, 99, 72), 7, GOLD)
    pen.box((9, 22, 91, 97), robot.roundness, robot.colour)
    pen.box((17, 33, 83, 90), 0.7 * robot.roundness, PAPER)
    for x in (28, 72):
        pen.disc(x, 70, 5, CHEEK)
    for x in EYES:
        _draw_eye(pen, x, mood)
        if robot.has_spectacles:
            pen.disc(x, 55, 13, None, INK)
    _draw_mouth(pen, mood)
    return pen.image.reduce(SUPERSAMPLING)


def _draw_eye(pen: _Pen, x: float, mood: Mood) -> None:
    if mood is Mood.GLAD:
        pen.arch((x - 8, 50, x + 8, 66))
    elif mood is Mood.STARTLED:
        pen.disc(x, 55, 10, PAPER, INK)
        pen.disc(x, 55, 2.8, INK)
    elif mood is Mood.SAD:
        pen.bowl((x - 8, 46, x + 8, 60))
        if x == EYES[1]:
            pen.disc(x + 5, 66, 4, TEAR)
    else:
        across, down = {Mood.THINKING: (3, -4), Mood.BUSY: (-3, 3)}.get(mood, (0, 0))
        pen.disc(x + across, 55 + down, 6.2, INK)
        pen.disc(x + across + 2, 53 + down, 2, PAPER)


def _draw_mouth(pen: _Pen, mood: Mood) -> None:
    if mood is Mood.GLAD:
        pen.bowl((37, 55, 63, 85), RED)
    elif mood is Mood.STARTLED:
        pen.disc(50, 77, 7.5, RED, INK)
    elif mood is Mood.SAD:
        pen.arch((40, 74, 60, 90))
    elif mood is Mood.THINKING:
        pen.line((44, 77, 58, 74))
    elif mood is Mood.BUSY:
        pen.disc(55, 78, 4, RED)  # The tip of its tongue.
        pen.line((41, 75, 60, 75))
    else:
        pen.bowl((39, 62, 61, 81))
