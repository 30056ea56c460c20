"""Which key asks for what.

A key is named for its place: "w" is where an American keyboard has W, whatever is printed on it.
The names are pyglet's, in lower case.
"""

from collections.abc import Mapping

from sim.window.input.actions import ARROWS, LETTERS, Action, Bindings, Intent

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
