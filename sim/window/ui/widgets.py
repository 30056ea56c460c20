"""Controls that many screens have: the buttons at the edge, the pause card, questions, and switches."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from PIL import Image

from sim.draw.camera import Camera
from sim.draw.colours import BLANK, BLUE, FAINT, GREEN, INK, PAPER, RED, WHITE
from sim.pieces.animals import ANIMALS, animal
from sim.play.assistant import Assists
from sim.stack.layout import Placed
from sim.stack.stances import at_ease
from sim.window.input.actions import Shortcut
from sim.window.ui.canvas import Canvas, OnPress, columns


class Tool(NamedTuple):
    label: str
    icon: str
    use: OnPress
    key: Shortcut = ""
    is_on: bool = False

    @property
    def colour(self) -> str:
        return BLUE if self.is_on else PAPER


# The small buttons at the edge of every game, with which the mouse pauses it and works the camera

EDGE_BUTTON = 48
EDGE_SPACING = 54
FROM_EDGE = 32
EDGE_TOP = 300
"""In points. Above that are the players' names and faces."""


def draw_edge(canvas: Canvas, tools: Sequence[Tool]) -> None:
    for row, tool in enumerate(tools):
        x = canvas.width - FROM_EDGE
        y = EDGE_TOP + EDGE_SPACING * row
        canvas.round_button(tool.label, x, y, tool.use, tool.icon, size=EDGE_BUTTON, colour=tool.colour)


# The cards that lie over a stopped game. While one does, the screen's own buttons are out of reach.


class Answer(NamedTuple):
    label: str
    icon: str
    then: OnPress = lambda: None


class Question(NamedTuple):
    words: str
    safe: Answer
    """It comes first, for Enter."""
    drastic: Answer


def draw_pause(canvas: Canvas, title: str, go_on: OnPress, tools: Sequence[Tool]) -> None:
    x, y = _draw_card(canvas, title)
    canvas.button("Go on", x, y - 40, go_on, width=500, height=92, colour=GREEN, size=32, icon="play")
    for tool, tool_x in zip(tools, columns(x, 512, len(tools)), strict=True):
        canvas.tile(tool.label, tool_x, y + 100, tool.use, width=118, height=130, icon=tool.icon)


def draw_question(canvas: Canvas, question: Question, close: OnPress) -> None:
    def give(answer: Answer) -> None:
        close()
        answer.then()

    words, safe, drastic = question
    x, y = _draw_card(canvas, words)
    canvas.button(
        safe.label, x, y - 40, partial(give, safe), width=500, height=92, colour=GREEN, size=32, icon=safe.icon
    )
    canvas.tile(drastic.label, x, y + 100, partial(give, drastic), width=130, height=130, colour=RED, icon=drastic.icon)


def draw_veil(canvas: Canvas, words: str = "") -> None:
    canvas.buttons = []
    canvas.painting(_paint_veil, canvas.width / 2, canvas.height / 2, canvas.width, canvas.height / canvas.width)
    if words:
        canvas.notice(words, canvas.width / 2, canvas.height / 2, 34, bold=True)


def _draw_card(canvas: Canvas, title: str) -> tuple[float, float]:
    """Gives its middle."""
    draw_veil(canvas)
    x = canvas.width / 2
    y = canvas.height / 2 + 20
    canvas.card(x, y, 560, 400, radius=32, shadow=10)
    canvas.portrait(animal("goose"), x - 170, y - 248, 110)
    canvas.portrait(animal("squirrel"), x + 170, y - 243, 100, flipped=True)
    canvas.text(title, x, y - 142, 34, bold=True, room=520)
    return x, y


def _paint_veil(width: int, aspect: float) -> Image.Image:
    return Image.new("RGBA", (width + 2, round(width * aspect) + 2), INK + "70")


# What a guest sees while the host is in a menu


def aim_at_waiting_room(camera: Camera) -> None:
    camera.glide_to_show(np.array([(-130, 0, 0), (130, 0, 0), (0, 0, 110)]), math.inf)


def draw_waiting_room(canvas: Canvas, name: str) -> None:
    canvas.backdrop = "jungle"
    for piece, x in zip(map(animal, ANIMALS), (-93, -31, 31, 93), strict=True):
        canvas.piece(Placed(piece.name, piece, at_ease(piece)._replace(x=x)))
    canvas.notice(f"Hello, {name}!", canvas.width / 2, 70, 40, GREEN, bold=True)
    canvas.notice("The game will begin in a moment.", canvas.width / 2, 140, 22, bold=True)


# Switches, and a player's assists

ASSISTS = {"ghost": ("Will it stay?", "ghost"), "bottom": ("Remind me", "bottom"), "hints": ("Hints", "bulb")}
"""The label and the icon of each."""

Choice = TypeVar("Choice")


def following(choices: Sequence[Choice], choice: Choice | None) -> Choice:
    """After the last, or after something else, comes the first."""
    return choices[(choices.index(choice) + 1) % len(choices) if choice in choices else 0]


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
