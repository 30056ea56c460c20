"""Buttons, and finding one by the pointer or by the arrows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.window.input.actions import Action, Intent, Shortcut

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
    return next((index for index, button in enumerate(buttons) if button.covers(x, y)), None)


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
