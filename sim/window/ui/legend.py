"""What a player can do, on the device that they used last.

For keys or a gamepad it shows the real ones. For the mouse it has buttons, so that no wheel is needed.
"""

from functools import partial
from typing import NamedTuple

from PIL import Image

from sim.draw import sprites
from sim.draw.colours import BLUE, FAINT, INK, PAPER, WHITE
from sim.window.input.actions import Action
from sim.window.input.controls import Controls
from sim.window.input.devices import Device, Kind
from sim.window.input.person import Person
from sim.window.ui.canvas import PLAIN_BUTTON, Button, Canvas

HEIGHT = 56
WIDEST = 464
"""In points. Two fit side by side on the narrowest page."""

GAP = 10
CAP = 24
CAP_Y = 19
WORD_Y = 43
SLOT = 62
"""In points. A cap is the picture of a key, and a slot the room for one of the mouse's buttons."""

SLOTS = 7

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


class Tool(NamedTuple):
    label: str
    word: str
    icon: str
    actions: tuple[Action, ...]


FLAT_TOOLS = (
    Tool("Turn left", "turn", "turn-left", (Action.ANTICLOCKWISE,)),
    Tool("Turn right", "turn", "turn-right", (Action.CLOCKWISE,)),
    Tool("Flip", "flip", "flip", (Action.FLIP,)),
    Tool("Upright", "upright", "upright", (Action.UPRIGHT,)),
)

DEPTH_TOOLS = (
    Tool("Further", "further", "further", (Action.OUT_OF_PLANE, Action.UP)),
    Tool("Nearer", "nearer", "nearer", (Action.OUT_OF_PLANE, Action.DOWN)),
    Tool("Yaw left", "yaw", "yaw-left", (Action.OUT_OF_PLANE, Action.LEFT)),
    Tool("Yaw right", "yaw", "yaw-right", (Action.OUT_OF_PLANE, Action.RIGHT)),
    Tool("Lean one way", "lean", "turn-left", (Action.OUT_OF_PLANE, Action.ANTICLOCKWISE)),
    Tool("Lean the other", "lean", "turn-right", (Action.OUT_OF_PLANE, Action.CLOCKWISE)),
)

SWITCH = Tool("In 3D", "in 3D", "cube", ())
"""From the one row to the other."""


def draw_legend(canvas: Canvas, controls: Controls, person: Person, x: float, *, has_buttons: bool = False) -> None:
    """Along the foot of the page, about x: HEIGHT high, and at most WIDEST wide.

    With `has_buttons`, it tells how a gamepad reaches the screen's own.
    """
    y = canvas.height - HEIGHT / 2 - 4
    device = controls.device_of(person)
    if device.kind is Kind.MOUSE:
        _draw_tools(canvas, controls, person, x, y)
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


def _draw_tools(canvas: Canvas, controls: Controls, person: Person, x: float, y: float) -> None:
    def switch_rows() -> None:
        controls.shows_depth_tools = not controls.shows_depth_tools

    tools = (*(DEPTH_TOOLS if controls.shows_depth_tools else FLAT_TOOLS), SWITCH)
    canvas.painting(_paint_tools, x, y, HEIGHT, tools)
    for slot, tool in enumerate(tools, SLOTS - len(tools)):
        press = switch_rows if tool is SWITCH else partial(controls.hold, person, *tool.actions)
        middle = x + SLOT * (slot - (SLOTS - 1) / 2)
        canvas.buttons.append(Button(tool.label, middle, y, SLOT - 1, HEIGHT, press, for_mouse=True))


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

    def icon(self, name: str, x: float, y: float, size: float, colour: str = INK) -> None:
        self._paste(sprites.icon(name, round(size * self._scale), colour), x, y)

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


def _paint_tools(pixels: int, tools: tuple[Tool, ...]) -> Image.Image:
    strip = _Strip(pixels, SLOT * SLOTS + GAP)
    in_depth = len(tools) == SLOTS
    if not in_depth:
        for row, words in enumerate(("Drag to move.", "The wheel turns.", "Right click flips.")):
            strip.text(words, GAP / 2 + SLOT, 12 + 16 * row, WORD_SIZE, FAINT)
    for slot, tool in enumerate(tools, SLOTS - len(tools)):
        x = GAP / 2 + SLOT * (slot + 0.5)
        colour, ink = (BLUE, WHITE) if in_depth and tool is SWITCH else (PLAIN_BUTTON, INK)
        strip.cap(x, HEIGHT / 2, SLOT - 4, HEIGHT - 8, 11, colour, colour)
        strip.icon(tool.icon, x, CAP_Y + 1, 27, ink)
        strip.text(tool.word, x, WORD_Y - 1, WORD_SIZE, ink)
    return strip.image
