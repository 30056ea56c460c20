"""Putting text, cards and buttons on a picture."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from PIL import Image, ImageDraw

from sim.draw import sprites
from sim.draw.camera import Camera
from sim.draw.colours import FAINT, GOLD, INK, PAPER, WHITE
from sim.draw.picture import Picture, Sprite
from sim.numbers import clamp
from sim.pieces.piece import Piece
from sim.window.input.actions import Action, Intent, Shortcut

# Buttons, and finding one by the pointer or by the arrows

DIRECTIONS = {Action.LEFT: (-1, 0), Action.RIGHT: (1, 0), Action.UP: (0, -1), Action.DOWN: (0, 1)}

IN_LINE = 1.0
"""A button that is no further ahead than this (points) is beside the focus, whatever the rounding."""

SIDEWAYS_COST = 2.0
"""The arrows count a step aside as this many steps ahead."""


class Button(NamedTuple):
    label: str
    x: float
    y: float
    width: float
    height: float
    on_press: Callable[[], object]
    key: Shortcut = ""
    """It presses the button too."""
    for_mouse: bool = False
    """Whether it only does for the mouse what the other devices have a key for."""

    @property
    def takes_focus(self) -> bool:
        """One that is a player's own does not, or another player could go there and press it."""
        return not (self.for_mouse or isinstance(self.key, Intent))

    def covers(self, x: float, y: float) -> bool:
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2


def index_at(buttons: Sequence[Button], x: float, y: float) -> int | None:
    """Of the one on top, which was drawn last."""
    return max((index for index, button in enumerate(buttons) if button.covers(x, y)), default=None)


def following(buttons: Sequence[Button], focus: int | None) -> int | None:
    """The index of the next button that takes the focus. After the last, or after none, comes the first."""
    indices = [index for index, button in enumerate(buttons) if button.takes_focus]
    later = [index for index in indices if focus is not None and index > focus]
    return next(iter(later + indices), None)


def neighbour(buttons: Sequence[Button], focus: int, direction: Action) -> int:
    """The index of the nearest button that way, or the same index if there is none."""
    right, down = DIRECTIONS[direction]
    costs = {}
    for index, button in enumerate(buttons):
        dx = button.x - buttons[focus].x
        dy = button.y - buttons[focus].y
        ahead = dx * right + dy * down
        aside = abs(dx * down - dy * right)
        if ahead > IN_LINE and button.takes_focus:
            costs[index] = ahead + SIDEWAYS_COST * aside
    return min(costs, key=lambda index: costs[index], default=focus)


# The canvas

PAGE = (960, 720)
"""Screens are laid out in points, on a page of at least this size that is scaled to fit the window."""

SMALL_PAGE = (600, 540)
"""On a phone, a game's page is smaller, so that its buttons are large enough for a finger."""

SMALLEST_TEXT = 13
"""Text that would have to shrink below this size is cut short instead."""

PLAIN_BUTTON = "#fdedcb"
"""Birch: a little darker than the paper that it lies on."""

LINE = 1.3
"""From one line of a paragraph to the next, as a share of the text's size."""

OnPress = Callable[[], object]


def columns(x: float, width: float, count: int) -> list[float]:
    """The middles of so many equal columns that share a width about x."""
    return [x + width * ((column + 0.5) / count - 0.5) for column in range(count)]


def from_edge(width: float, side: int, points: float) -> float:
    """The x that is this far in from the left edge of a page for side 0, or else from the right."""
    return points if side == 0 else width - points


def fit_page(camera: Camera, width: int, height: int, page: tuple[int, int] = PAGE) -> float:
    """Size a camera's picture for this many pixels. Gives the scale: pixels for each point."""
    scale = min(width / page[0], height / page[1])
    camera.size = (width / scale, height / scale)
    return scale


class Canvas(Picture):
    """Flat things are placed by their centres, in points from the top left."""

    camera: Camera

    def __init__(self, camera: Camera, scale: float) -> None:
        super().__init__(camera)
        self.width, self.height = camera.size
        self._scale = scale
        self.focus: int | None = None
        """Which button the pointer or the keyboard is on."""
        self.calm = False
        """Whether motion is turned down."""
        self.key_label: Callable[[Shortcut], str] = str
        """What is printed on the player's own key or gamepad button for it."""
        self.time = 0.0
        """For whatever moves by itself (s)."""
        self.buttons: list[Button] = []
        self.offers_buttons = True
        """A guest's canvas leaves out every button, unless it is drawn `for_players`."""
        self.words: list[str] = []
        """All that is written on it."""

    @property
    def is_narrow(self) -> bool:
        return self.width < PAGE[0] - 1

    @contextmanager
    def for_players(self) -> Iterator[None]:
        before = self.offers_buttons
        self.offers_buttons = True
        yield
        self.offers_buttons = before

    def on_screen(self, point: Iterable[float]) -> tuple[float, float]:
        """Where a point that is measured from the table is, in points from the top left."""
        in_room = self.table_matrix @ (*point, 1)
        return self.camera.on_screen(in_room[:3])

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: int = 20,
        colour: str = INK,
        *,
        bold: bool = False,
        room: float = math.inf,
        from_left: bool = False,
    ) -> None:
        """One line, made smaller and then shorter until it fits its room. `from_left`, it begins at x."""
        self.words.append(words)
        width = self._text_width(words, size, bold)
        if width > room:
            smallest = min(size, SMALLEST_TEXT)
            size = max(smallest, int(size * room / width))
            while size > smallest and self._text_width(words, size, bold) > room:
                size -= 1
            while len(words) > 2 and self._text_width(words, size, bold) > room:
                words = words[:-2] + "…"
        if from_left:
            x += self._text_width(words, size, bold) / 2
        self._add(x, y, sprites.text, words, self._pixels(size), colour, bold)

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
        pixels = self._pixels
        shape = (pixels(width), pixels(height), pixels(min(radius, width / 2 - 1, height / 2 - 1)))
        rim_width = pixels(min(4, height / 7))
        self._add(x, y, sprites.card, *shape, colour, rim or colour, rim_width, round(shadow * self._scale))

    def block(
        self, x: float, y: float, width: float, height: float, colour: str, *, radius: float, thickness: int = 4
    ) -> None:
        """Of painted wood."""
        pixels = self._pixels
        self._add(x, y, sprites.block, pixels(width), pixels(height), pixels(radius), colour, pixels(thickness))

    def notice(
        self,
        words: str,
        x: float,
        y: float,
        size: int = 18,
        colour: str = INK,
        *,
        bold: bool = False,
        room: float = math.inf,
    ) -> None:
        """A line on a card of its own, moved sideways if it would leave the page."""
        padded = self._text_width(words, size, bold) + 1.6 * size
        width = min(padded, room, self.width - 24)
        from_edge = width / 2 + 8
        x = clamp(x, from_edge, self.width - from_edge)
        self.card(x, y, width, 1.9 * size, radius=size, shadow=3)
        self.text(words, x, y, size, colour, bold=bold, room=width - size)

    def paragraph(self, words: str, x: float, y: float, room: float, size: int = 16, colour: str = INK) -> None:
        """On as many lines as it needs, of which the first is at y."""
        for row, line in enumerate(self._lines(words, size, room)):
            self.text(line, x, y + LINE * size * row, size, colour, room=room)

    def message(self, words: str, x: float, y: float, size: int, colour: str, *, room: float) -> None:
        """A notice that grows downwards rather than lose its end, where an error has its advice."""
        inside = room - 1.6 * size
        if self._text_width(words, size, bold=True) <= inside:
            self.notice(words, x, y, size, colour, bold=True)
            return
        below = LINE * size * (len(self._lines(words, size, inside)) - 1)
        self.card(x, y + below / 2, room, below + 2.4 * size, radius=size, rim=colour, shadow=3)
        self.paragraph(words, x, y, inside, size, colour)

    def portrait(
        self, piece: Piece, x: float, y: float, size: float, *, angle: float = 0, flipped: bool = False
    ) -> None:
        self._add(x, y, sprites.posed, piece, self._pixels(size), angle, flipped)

    def icon(self, name: str, x: float, y: float, size: float, colour: str = INK) -> None:
        """One of the drawings in meshes/icons."""
        self._add(x, y, sprites.icon, name, self._pixels(size), colour)

    def badge(self, sign: str, x: float, y: float, colour: str, ink: str = WHITE, size: int = 38) -> None:
        """A disc with an icon's name, or a short text such as a number."""
        self.card(x, y, size, size, colour, radius=size / 2, rim=WHITE, shadow=2)
        if len(sign) > 3:
            self.icon(sign, x, y, 0.56 * size, ink)
        else:
            self.text(sign, x, y, round(0.6 * size), ink, bold=True)

    def round_button(
        self, label: str, x: float, y: float, on_press: OnPress, icon: str, *, size: float, colour: str = PAPER
    ) -> None:
        """For the mouse or a finger alone."""
        if self.offers_buttons:
            self.blank_button(Button(label, x, y, size, size, on_press, for_mouse=True), colour, radius=size / 2 - 2)
            self.icon(icon, x, y - 2, 0.58 * size, _ink_on(colour))

    def button(
        self,
        label: str,
        x: float,
        y: float,
        on_press: OnPress,
        *,
        width: float = 300,
        height: float = 54,
        colour: str = PAPER,
        key: Shortcut = "",
        size: int = 21,
        face: Piece | None = None,
        icon: str = "",
    ) -> None:
        """`key` presses it too, and is written under the label. A `face` is shown instead of the label.

        An `icon` stands before the label, or alone on a button that is too narrow for both.
        """
        if not self.offers_buttons:
            return
        self.blank_button(Button(label, x, y, width, height, on_press, key), colour, radius=min(24, height / 2.6))
        ink = _ink_on(colour)
        key_label = self.key_label(key) if key else ""
        label_y = y - 8 if key_label else y
        icon_size = 0.5 * height if key_label else 0.62 * height
        if face:
            self.portrait(face, x, label_y - 2, height - (26 if key_label else 16))
        elif icon and width < 2 * height:
            self.icon(icon, x, label_y, icon_size, ink)
        elif icon:
            indent = icon_size + 8
            room = width - indent - 24
            label_width = min(room, self._text_width(label, size, bold=True))
            self.icon(icon, x - label_width / 2 - 4, label_y, icon_size, ink)
            self.text(label, x + indent / 2, label_y, size, ink, bold=True, room=room)
        else:
            self.text(label, x, label_y, size, ink, bold=True, room=width - 16)
        if key_label:
            key_y = y + min(height / 2 - 13, 1.6 * size)
            self.text(key_label, x, key_y, 12, FAINT if colour == PAPER else WHITE)

    def tile(
        self,
        label: str,
        x: float,
        y: float,
        on_press: OnPress,
        *,
        width: float,
        height: float,
        colour: str = PAPER,
        size: int = 17,
        icon: str = "",
    ) -> None:
        """A button with its label at the foot. Above that is an icon, or room for the caller to draw in."""
        if not self.offers_buttons:
            return
        self.blank_button(Button(label, x, y, width, height, on_press), colour, radius=min(24, height / 5))
        ink = _ink_on(colour)
        lines = self._lines(label, size, width + 4) if label.count(" ") < 3 else []
        lines = lines if len(lines) == 2 else [label]
        for row, line in enumerate(reversed(lines)):
            self.text(line, x, y + height / 2 - (1.2 + row) * size, size, ink, bold=True, room=width - 14)
        if icon:
            self.icon(icon, x, y - (0.3 + 0.5 * len(lines)) * size, 0.67 * height - size * len(lines), ink)

    def offer(self, button: Button) -> None:
        """One that cannot be seen."""
        if self.offers_buttons:
            self.buttons.append(button)

    def blank_button(self, button: Button, colour: str, radius: float) -> None:
        """A button with nothing on it yet."""
        if self.focus == len(self.buttons):
            self.card(button.x, button.y, button.width + 10, button.height + 10, GOLD, radius=radius + 5, shadow=0)
        self.offer(button)
        paint = PLAIN_BUTTON if colour == PAPER else colour
        self.block(button.x, button.y, button.width, button.height, paint, radius=radius)

    def painting(self, paint: Callable[..., Image.Image], x: float, y: float, size: float, *arguments: Any) -> None:
        """`paint` is given the size in pixels, and then the arguments."""
        self._add(x, y, paint, self._pixels(size), *arguments)

    def _add(self, x: float, y: float, paint: Callable[..., Image.Image], *arguments: Any) -> None:
        self.sprites.append(Sprite(paint, arguments, x * self._scale, y * self._scale))

    def _lines(self, words: str, size: int, room: float) -> list[str]:
        lines: list[str] = []
        for word in words.split():
            if lines and self._text_width(f"{lines[-1]} {word}", size, bold=False) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _pixels(self, points: float) -> int:
        return max(1, round(points * self._scale))

    def _text_width(self, words: str, size: int, bold: bool) -> float:
        """In points. Letters snap to whole pixels, so this depends on the scale."""
        return sprites.text_width(words, self._pixels(size), bold) / self._scale


def _ink_on(colour: str) -> str:
    return INK if colour in (PAPER, GOLD) else WHITE


# Showing which button the keys or a gamepad are on

GAP = 7
"""The ring reaches this far beyond its button (points)."""

ROUNDEST = 30
"""The largest radius of its corners (points)."""


def draw_focus(canvas: Canvas, button: Button) -> None:
    canvas.painting(_ring, button.x, button.y, button.height + 2 * GAP, button.width, button.height)


def _ring(pixels: int, width: float, height: float) -> Image.Image:
    """Gold with a dark edge, which shows on any colour."""
    scale = 2 * pixels / (height + 2 * GAP)  # Twice too large, for smooth edges.
    image = Image.new("RGBA", (2 * round(scale * (width + 2 * GAP) / 2), 2 * pixels))
    draw = ImageDraw.Draw(image)
    radius = min(height / 2.6 + GAP, ROUNDEST)
    for inset, thickness, colour in ((0, GAP + 3, INK), (2.5, GAP + 0.5, GOLD)):
        edge = scale * inset
        box = (edge, edge, image.width - 1 - edge, image.height - 1 - edge)
        draw.rounded_rectangle(box, scale * (radius - inset), outline=colour, width=round(scale * thickness))
    return image.reduce(2)
