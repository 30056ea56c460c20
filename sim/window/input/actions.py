"""What a player can ask for, whatever the device."""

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
    STOP = auto()

    # Of the window
    CONFIRM = auto()
    NEXT_BUTTON = auto()
    """In a game, it first goes from the hand to the buttons."""
    CANCEL = auto()
    """As BACK, but it never pauses a game."""
    BACK = auto()
    MUTE = auto()
    OVERLAY = auto()
    RESET_CAMERA = auto()
    FULL_SCREEN = auto()


class Bindings(Enum):
    """One player's share of the devices: a set of keys, and a gamepad. A player who is alone has both shares."""

    LETTERS = "left"
    ARROWS = "right"

    @property
    def stop_key(self) -> "Intent":
        return Intent(self, Action.STOP)


LETTERS = Bindings.LETTERS
ARROWS = Bindings.ARROWS


class Intent(NamedTuple):
    """An action of a hand, and whose key or gamepad asks for it."""

    bindings: Bindings
    action: Action


Shortcut = str | Intent
"""What presses a button from afar: a key, or one player's action. Another player cannot click on the latter."""


class Held(NamedTuple):
    """The actions that are being held down, and how hard: 1 for a key, and up to that for a stick."""

    strengths: Mapping[Action, float]

    def has(self, action: Action) -> bool:
        return self.strengths.get(action, 0) > 0

    def axis(self, negative: Action, positive: Action) -> float:
        return self.strengths.get(positive, 0) - self.strengths.get(negative, 0)
