"""One frame, as plain values: things on the table, and flat pictures over them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from sim.pieces.piece import Floats, Piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.window.render import art, models
from sim.window.render.art import INK, PAPER
from sim.window.render.camera import Camera

LEAST_WIDTH, LEAST_HEIGHT = 960, 720
"""Screens are laid out in points, on a page of at least this size that is scaled to fit the window."""

Tint = tuple[float, float, float, float]
"""A colour, and how much of it is mixed in."""


class Prop(NamedTuple):
    model: models.Model
    matrix: Floats
    tint: Tint = (0, 0, 0, 0)
    opacity: float = 1


class Sprite(NamedTuple):
    """Centred on (x, y), in pixels. It is `paint(*arguments)`, which need be called only once."""

    paint: Callable[..., Image.Image]
    arguments: tuple[Any, ...]
    x: float
    y: float


class Button(NamedTuple):
    label: str
    x: float
    y: float
    width: float
    height: float
    action: Callable[[], object]
    key: str

    def covers(self, x: float, y: float) -> bool:
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2


def scale_for(width: float, height: float) -> float:
    """Pixels for each point."""
    return min(width / LEAST_WIDTH, height / LEAST_HEIGHT)


@lru_cache(maxsize=64)  # Most things lie still.
def matrix(pose: Pose, size: float = 1) -> Floats:
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = size * pose.rotation, pose.position
    result.flags.writeable = False
    return result


def tilted(tilt: tuple[float, float], shift: tuple[float, float]) -> Floats:
    """Where a world's table is in the room."""
    return matrix(Pose(*shift, angle=-tilt[0], lean=-tilt[1]))


@dataclass
class Picture:
    """Flat things are placed by their centres, in points from the top left."""

    camera: Camera
    scale: float
    focus: int | None = None
    """Which button the pointer or the keyboard is on."""
    table: Floats = field(default_factory=lambda: np.eye(4))
    """Where the table is in the room. All props move with it."""
    top: models.Model | None = None
    """The table itself, unless it is bare."""
    props: list[Prop] = field(default_factory=list)
    sprites: list[Sprite] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    @property
    def width(self) -> float:
        return self.camera.size[0]

    @property
    def height(self) -> float:
        return self.camera.size[1]

    def pieces(self, layout: Iterable[Placed], tint: Tint = (0, 0, 0, 0), opacity: float = 1) -> None:
        self.props += [Prop(models.carved(placed.piece), matrix(placed.pose), tint, opacity) for placed in layout]

    def over(self, point: Iterable[float]) -> tuple[float, float]:
        """Where a point of the table's space is on the screen."""
        return self.camera.on_screen((self.table @ (*point, 1))[:3])

    def _add(self, paint: Callable[..., Image.Image], x: float, y: float, *arguments: Any) -> None:
        self.sprites.append(Sprite(paint, arguments, x * self.scale, y * self.scale))

    def _pixels(self, points: float) -> int:
        return max(1, round(points * self.scale))

    def _length(self, words: str, size: int, bold: bool) -> float:
        """In points. Letters snap to whole pixels, so this depends on the scale."""
        return art.text_width(words, self._pixels(size), bold) / self.scale

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: int = 20,
        colour: str = INK,
        *,
        bold: bool = False,
        room: float = 2000,
    ) -> None:
        """One line, made smaller and then shorter until it fits its room."""
        self.words.append(words)
        if (width := self._length(words, size, bold)) > room:
            size = max(min(size, 13), int(size * room / width))
            while len(words) > 2 and self._length(words, size, bold) > room:
                words = words[:-2] + "…"
        self._add(art.text, x, y, words, self._pixels(size), colour, bold)

    def card(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        colour: str = PAPER,
        *,
        radius: float = 16,
        rim: str = "",
        shadow: int = 5,
    ) -> None:
        sizes = map(self._pixels, (width, height, min(radius, width / 2 - 1, height / 2 - 1)))
        self._add(
            art.card, x, y, *sizes, colour, rim or colour, self._pixels(min(4, height / 7)), round(shadow * self.scale)
        )

    def notice(
        self,
        words: str,
        x: float,
        y: float,
        size: int = 18,
        colour: str = INK,
        *,
        bold: bool = False,
        room: float = 2000,
    ) -> None:
        """A line on a card of its own."""
        width = min(self.width - 24, room, self._length(words, size, bold) + 1.6 * size)
        x = min(max(x, width / 2 + 8), self.width - width / 2 - 8)
        self.card(x, y, width, 1.9 * size, radius=size, shadow=3)
        self.text(words, x, y, size, colour, bold=bold, room=width - size)

    def portrait(self, piece: Piece, x: float, y: float, size: float) -> None:
        self._add(art.portrait, x, y, piece, self._pixels(size))

    def button(
        self,
        label: str,
        x: float,
        y: float,
        action: Callable[[], object],
        *,
        width: float = 300,
        height: float = 54,
        colour: str = PAPER,
        key: str = "",
        size: int = 21,
        face: Piece | None = None,
    ) -> None:
        """`key` presses it too, and is written under the label. A `face` is shown instead of the label."""
        self.card(
            x,
            y,
            width,
            height,
            "#f5e6c8" if colour == PAPER else colour,
            radius=height / 2.6,
            rim=art.GOLD if self.focus == len(self.buttons) else "",
            shadow=4,
        )
        self.buttons.append(Button(label, x, y, width, height, action, key))
        ink, lift = INK if colour == PAPER else art.WHITE, 8 * bool(key)
        if face:
            self.portrait(face, x, y - lift, height - 26)
        else:
            self.text(label, x, y - lift, size, ink, bold=True, room=width - 16)
        if key:
            self.text(
                key.capitalize(), x, y + min(height / 2 - 13, 1.6 * size), 12, art.FAINT if colour == PAPER else ink
            )
