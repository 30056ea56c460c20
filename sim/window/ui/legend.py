"""The keys or the gamepad's buttons, for a player who has used those last."""

from typing import NamedTuple

from PIL import Image

from sim.draw import sprites
from sim.draw.colours import FAINT, INK, PAPER, WHITE
from sim.window.input.actions import Action
from sim.window.input.controls import Controls
from sim.window.input.devices import Device, Kind
from sim.window.input.person import Person
from sim.window.ui.canvas import PLAIN_BUTTON, Canvas

HEIGHT = 56
WIDEST = 464
"""In points. Two fit side by side on the narrowest page."""

GAP = 10
CAP = 24
CAP_Y = 19
WORD_Y = 43
"""In points. A cap is the picture of a key."""


CAP_SIZE = 13
WORD_SIZE = 13


class Entry(NamedTuple):
    word: str
    caps: tuple[str, ...]
    """What is printed on its keys."""


MOVES = (Action.UP, Action.LEFT, Action.DOWN, Action.RIGHT)

KEYS = {
    "take": (Action.TAKE,),
    "turn": (Action.ANTICLOCKWISE, Action.CLOCKWISE),
    "flip": (Action.FLIP,),
    "upright": (Action.UPRIGHT,),
    "in 3D": (Action.OUT_OF_PLANE,),
}


def draw_legend(canvas: Canvas, controls: Controls, person: Person, x: float, *, has_buttons: bool = False) -> None:
    """Along the foot of the page, about x: HEIGHT high, and at most WIDEST wide.

    With `has_buttons`, it is above the screen's own, and tells how a gamepad reaches them.
    """
    y = canvas.height - HEIGHT / 2 - (112 if has_buttons else 4)
    device = controls.device_of(person)
    if device.kind is Kind.MOUSE:
        return
    entries = _keys(controls, device)
    if has_buttons and device.kind is Kind.GAMEPAD:
        entries.append(Entry("buttons", (controls.devices.label(device, Action.STOP),)))
    canvas.words += [f"{' '.join(entry.caps)} {entry.word}" for entry in entries]
    canvas.painting(_paint_keys, x, y, HEIGHT, tuple(entries), device.kind is Kind.GAMEPAD)


def _keys(controls: Controls, device: Device) -> list[Entry]:
    def entry(word: str, actions: tuple[Action, ...]) -> Entry:
        return Entry(word, tuple(controls.devices.label(device, action) for action in actions))

    move = Entry("move", ("✚",)) if device.kind is Kind.GAMEPAD else entry("move", MOVES)
    return [move, *(entry(word, actions) for word, actions in KEYS.items())]


# Each legend is one picture, for every picture takes time to draw.


class _Strip:
    """A card to paint on, in points from its left edge and its top."""

    def __init__(self, pixels: int, width: float) -> None:
        self._scale = pixels / HEIGHT
        self.image = self._card(width, HEIGHT, 14, PAPER, PAPER)

    def text(self, words: str, x: float, y: float, size: int, colour: str = INK, *, bold: bool = False) -> None:
        self._paste(sprites.text(words, round(size * self._scale), colour, bold), x, y)

    def cap(self, x: float, y: float, width: float, height: float, radius: float, colour: str, rim: str) -> None:
        self._paste(self._card(width, height, radius, colour, rim), x, y)

    def _card(self, width: float, height: float, radius: float, colour: str, rim: str) -> Image.Image:
        shape = [max(1, round(self._scale * points)) for points in (width, height, radius)]
        return sprites.card(shape[0], shape[1], shape[2], colour, rim, 1, 0)

    def _paste(self, image: Image.Image, x: float, y: float) -> None:
        corner = (round(self._scale * x - image.width / 2), round(self._scale * y - image.height / 2))
        self.image.alpha_composite(image, corner)


def _paint_keys(pixels: int, entries: tuple[Entry, ...], is_gamepad: bool) -> Image.Image:
    """Keys are pale and square, and a gamepad's buttons dark and round. Long names make all of it smaller."""
    widths = [max(_caps_width(entry), sprites.text_width(entry.word, WORD_SIZE)) + GAP for entry in entries]
    width = sum(widths) + GAP
    strip = _Strip(round(pixels * min(1, WIDEST / width)), width)
    radius, colour, ink = (CAP / 2 - 0.5, INK, WHITE) if is_gamepad else (5, PLAIN_BUTTON, INK)
    left = GAP / 2
    for entry, room in zip(entries, widths, strict=True):
        strip.text(entry.word, left + room / 2, WORD_Y, WORD_SIZE)
        x = left + (room - _caps_width(entry)) / 2
        for label in entry.caps:
            cap_width = _cap_width(label)
            strip.cap(x + cap_width / 2, CAP_Y, cap_width - 2, CAP, radius, colour, FAINT)
            strip.text(label, x + cap_width / 2, CAP_Y, CAP_SIZE, ink, bold=True)
            x += cap_width
        left += room
    return strip.image


def _cap_width(label: str) -> float:
    return max(CAP + 2, sprites.text_width(label, CAP_SIZE, bold=True) + 12)


def _caps_width(entry: Entry) -> float:
    return sum(map(_cap_width, entry.caps))
