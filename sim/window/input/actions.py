"""What a player can ask for, whatever the device, and which key asks for what."""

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


# Keys are named for their places, as in pyglet: "w" is where an American keyboard has W, whatever is printed on it.

_LEFT_AND_RIGHT_KEYS = {
    Action.UP: ("w", "up"),
    Action.LEFT: ("a", "left"),
    Action.DOWN: ("s", "down"),
    Action.RIGHT: ("d", "right"),
    Action.TAKE: ("space", "enter"),
    Action.STOP: ("b", "backspace"),
    Action.ANTICLOCKWISE: ("q", "k"),
    Action.CLOCKWISE: ("e", "l"),
    Action.FLIP: ("f", "j"),
    Action.UPRIGHT: ("x", "semicolon"),
    Action.HINT: ("h", "slash"),
    Action.OUT_OF_PLANE: ("lshift", "rshift"),
}

DEFAULT_KEYS = {
    Intent(bindings, action): key
    for action, keys in _LEFT_AND_RIGHT_KEYS.items()
    for bindings, key in zip((LETTERS, ARROWS), keys, strict=True)
}

MENU_KEYS = {
    "left": Action.LEFT,
    "right": Action.RIGHT,
    "up": Action.UP,
    "down": Action.DOWN,
    "enter": Action.CONFIRM,
    "space": Action.CONFIRM,
}
"""They work the buttons, however the hands' keys have been rebound."""

WINDOW_KEYS = {
    "tab": Action.NEXT_BUTTON,
    "escape": Action.BACK,
    "m": Action.MUTE,
    "o": Action.OVERLAY,
    "c": Action.RESET_CAMERA,
    "f11": Action.FULL_SCREEN,
}
"""No hand can have these."""

LABELS = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "Esc",
    "lshift": "Shift",
    "rshift": "R Shift",
    "lctrl": "Ctrl",
    "rctrl": "R Ctrl",
    "lalt": "Alt",
    "ralt": "R Alt",
    "minus": "-",
    "equal": "=",
    "bracketleft": "[",
    "bracketright": "]",
    "semicolon": ";",
    "apostrophe": "'",
    "grave": "`",
    "backslash": "\\",
    "comma": ",",
    "period": ".",
    "slash": "/",
}
"""On an American keyboard, of the keys whose names will not do."""

Rebound = Mapping[str, Mapping[str, str]]
"""As the preferences keep it: by side and then by action, each key that is not the default."""


class KeyMap:
    """The keys of both hands. Each action has one, and none has two meanings."""

    def __init__(self, rebound: Rebound) -> None:
        self.keys = dict(DEFAULT_KEYS)
        self.intents = {key: intent for intent, key in self.keys.items()}
        for intent in DEFAULT_KEYS:
            key = rebound.get(intent.bindings.value, {}).get(intent.action.name.lower())
            if key and key not in WINDOW_KEYS:
                self.bind(intent, key)

    def bind(self, intent: Intent, key: str) -> Intent | None:
        """If the key had another meaning, the two swap keys, and that one is returned."""
        other = self.intents.get(key)
        if other:
            self.keys[other] = self.keys[intent]
        self.keys[intent] = key
        self.intents = {key: intent for intent, key in self.keys.items()}
        return None if other == intent else other

    def is_rebound(self, key: str) -> bool:
        """Whether the player has given it to a hand. A button that had it then goes without."""
        return key in self.intents and key not in DEFAULT_KEYS.values()

    def rebound(self) -> dict[str, dict[str, str]]:
        changes: dict[str, dict[str, str]] = {bindings.value: {} for bindings in Bindings}
        for intent, key in self.keys.items():
            if key != DEFAULT_KEYS[intent]:
                changes[intent.bindings.value][intent.action.name.lower()] = key
        return {side: keys for side, keys in changes.items() if keys}
