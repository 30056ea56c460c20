"""What menus choose with: switches, and a player's assists."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from sim.draw.palette import BLANK, FAINT, GREEN, WHITE
from sim.play.assistant import Assists
from sim.window.ui.canvas import Canvas, OnPress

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
