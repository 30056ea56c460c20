"""What a player can ask for, and the keys that ask for it. Keys have pyglet's names, in lower case."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple


class Action(Enum):
    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()

    # Of a hand
    ANTICLOCKWISE = auto()
    CLOCKWISE = auto()
    FLIP = auto()
    UPRIGHT = auto()
    """Put what is in hand back on its feet."""
    HINT = auto()
    TAKE = auto()
    """Or put down what is in hand."""
    OUT_OF_PLANE = auto()
    """While it is held, the others change depth, yaw and lean."""

    # Of the window
    CONFIRM = auto()
    NEXT_BUTTON = auto()
    BACK = auto()
    MUTE = auto()
    OVERLAY = auto()
    RESET_CAMERA = auto()


class Bindings(NamedTuple):
    """The keys of one hand."""

    actions: Mapping[str, Action]
    stop_key: str
    """It presses that player's Stop button."""
    legend: str


LETTERS = Bindings(
    actions={
        "a": Action.LEFT,
        "d": Action.RIGHT,
        "w": Action.UP,
        "s": Action.DOWN,
        "q": Action.ANTICLOCKWISE,
        "e": Action.CLOCKWISE,
        "f": Action.FLIP,
        "space": Action.TAKE,
        "lshift": Action.OUT_OF_PLANE,
    },
    stop_key="b",
    legend="Space take, put down · WASD move · Q E turn · F flip",
)

ARROWS = Bindings(
    actions={
        "left": Action.LEFT,
        "right": Action.RIGHT,
        "up": Action.UP,
        "down": Action.DOWN,
        "k": Action.ANTICLOCKWISE,
        "l": Action.CLOCKWISE,
        "j": Action.FLIP,
        "enter": Action.TAKE,
        "rshift": Action.OUT_OF_PLANE,
    },
    stop_key="backspace",
    legend="Enter take, put down · arrows move · K L turn · J flip",
)

MOUSE_LEGEND = "Drag an animal · wheel turns · right click flips"

SOLID_LEGEND = "Drag a piece · wheel tips it · right click turns it crosswise · or: Space, WASD, Q E, F"

WINDOW_KEYS = {
    "left": Action.LEFT,
    "right": Action.RIGHT,
    "up": Action.UP,
    "down": Action.DOWN,
    "enter": Action.CONFIRM,
    "space": Action.CONFIRM,
    "tab": Action.NEXT_BUTTON,
    "escape": Action.BACK,
    "m": Action.MUTE,
    "o": Action.OVERLAY,
    "c": Action.RESET_CAMERA,
}
"""For a key that neither the screen nor one of its buttons uses."""


class Held(NamedTuple):
    """The actions that are being held down, once for each key."""

    actions: list[Action]

    def has(self, action: Action) -> bool:
        return action in self.actions

    def axis(self, negative: Action, positive: Action) -> float:
        return self.actions.count(positive) - self.actions.count(negative)
