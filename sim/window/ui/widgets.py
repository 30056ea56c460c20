"""Controls that many screens have: the corner's buttons, the pause card, and switches."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PIL import Image

from sim.draw.colours import BLANK, BLUE, FAINT, GREEN, INK, PAPER, RED, WHITE
from sim.pieces.animals import animal
from sim.play.assistant import Assists
from sim.window.ui.canvas import Button, Canvas, OnPress

# The small buttons at the edge of every game, with which the mouse pauses it and works the camera

SIDE = 42
SPACING = 48
FROM_RIGHT = 30
TOP = 200
"""In points. Above that are the players' names."""

ZOOM_NOTCHES = 2


def draw_pause_button(canvas: Canvas, pause: OnPress) -> None:
    _draw_row(canvas, 0, "Pause the game", "pause", pause)


class ViewButtons:
    """An eye, which opens the others."""

    def __init__(self) -> None:
        self.is_open = False

    def _open_or_close(self) -> None:
        self.is_open = not self.is_open

    def draw(self, canvas: Canvas) -> None:
        _draw_row(canvas, 1, "View", "eye", self._open_or_close, is_on=self.is_open)
        if self.is_open:
            _draw_row(canvas, 2, "Zoom in", "plus", partial(canvas.camera.zoom_by, ZOOM_NOTCHES))
            _draw_row(canvas, 3, "Zoom out", "minus", partial(canvas.camera.zoom_by, -ZOOM_NOTCHES))
            _draw_row(canvas, 4, "First view", "again", canvas.camera.reset)


def draw_contacts_button(canvas: Canvas, toggle: OnPress, *, is_on: bool) -> None:
    _draw_row(canvas, 5, "Contacts", "contacts", toggle, is_on=is_on)


def _draw_row(canvas: Canvas, row: int, label: str, icon: str, on_press: OnPress, *, is_on: bool = False) -> None:
    x = canvas.width - FROM_RIGHT
    y = TOP + SPACING * row
    button = Button(label, x, y, SIDE, SIDE, on_press, for_mouse=True)
    canvas.blank_button(button, BLUE if is_on else PAPER, radius=SIDE / 2)
    canvas.icon(icon, x, y, 0.62 * SIDE, WHITE if is_on else INK)


# The cards that lie over a stopped game. While one does, the screen's own buttons are out of reach.


def draw_pause(
    canvas: Canvas, *, muted: bool, go_on: OnPress, toggle_sound: OnPress, leave: OnPress, quit: OnPress
) -> None:
    x, y = _draw_card(canvas, "Paused")
    canvas.button("Go on", x, y - 40, go_on, width=460, height=92, colour=GREEN, size=32, icon="play")
    sound = "Sound: off" if muted else "Sound: on"
    canvas.tile(sound, x - 158, y + 100, toggle_sound, width=144, height=130, icon="mute" if muted else "sound")
    canvas.tile("Main menu", x, y + 100, leave, width=144, height=130, icon="home")
    canvas.tile("Quit", x + 158, y + 100, quit, width=144, height=130, icon="door")


def draw_quit_question(canvas: Canvas, *, stay: OnPress, quit: OnPress) -> None:
    """Staying comes first, for Enter. Quitting is not where Quit was, so that a double click loses nothing."""
    x, y = _draw_card(canvas, "Quit, and lose your game?")
    canvas.button("No, stay", x, y - 40, stay, width=460, height=92, colour=GREEN, size=32, icon="play")
    canvas.tile("Yes, quit", x, y + 100, quit, width=144, height=130, colour=RED, icon="door")


def _draw_card(canvas: Canvas, title: str) -> tuple[float, float]:
    """Gives its middle."""
    canvas.buttons = []
    x = canvas.width / 2
    y = canvas.height / 2 + 20
    canvas.painting(_paint_veil, x, canvas.height / 2, canvas.width, canvas.height / canvas.width)
    canvas.card(x, y, 530, 400, radius=32, shadow=10)
    canvas.portrait(animal("goose"), x - 170, y - 248, 110)
    canvas.portrait(animal("squirrel"), x + 170, y - 243, 100, flipped=True)
    canvas.text(title, x, y - 142, 34, bold=True, room=480)
    return x, y


def _paint_veil(width: int, aspect: float) -> Image.Image:
    return Image.new("RGBA", (width + 2, round(width * aspect) + 2), INK + "70")


# Switches, and a player's assists

ASSISTS = {"ghost": ("Will it stay?", "ghost"), "bottom": ("Right base?", "bottom"), "hints": ("Hints", "bulb")}
"""The label and the icon of each."""

Choice = TypeVar("Choice")


def following(choices: Sequence[Choice], choice: Choice) -> Choice:
    """After the last comes the first."""
    return choices[(choices.index(choice) + 1) % len(choices)]


def draw_tick(canvas: Canvas, x: float, y: float, size: float, *, is_on: bool) -> None:
    """On the corner of a button that is a switch."""
    canvas.card(x, y, size, size, GREEN if is_on else BLANK, radius=size, rim=WHITE if is_on else FAINT, shadow=2)
    if is_on:
        canvas.icon("tick", x, y, 0.6 * size, WHITE)


def draw_switch(
    canvas: Canvas, label: str, icon: str, x: float, y: float, toggle: OnPress, *, is_on: bool, size: float
) -> None:
    """A square of that size. A small one has no room for its label."""
    if size < 90:
        canvas.button(label, x, y, toggle, width=size, height=size, icon=icon)
    else:
        canvas.tile(label, x, y, toggle, width=size, height=size, size=round(size / 8.5), icon=icon)
    draw_tick(canvas, x + 0.37 * size, y - 0.37 * size, max(22, size / 4), is_on=is_on)


def draw_assists(
    canvas: Canvas, assists: Assists, x: float, y: float, on_change: Callable[[Assists], object], size: float
) -> None:
    """A row of switches."""
    for column, (name, (label, icon)) in enumerate(ASSISTS.items(), -1):
        is_on = getattr(assists, name)
        toggle = partial(on_change, assists.replace(**{name: not is_on}))
        draw_switch(canvas, label, icon, x + 1.09 * size * column, y, toggle, is_on=is_on, size=size)
