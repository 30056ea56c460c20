"""The state of the keyboard, the mouse and the gamepads."""

import math
import re
from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from sim.window.input.actions import LABELS, LETTERS, Action, Bindings, Held, Intent, KeyMap
from sim.window.preferences import Memory

# One gamepad. Its buttons have pyglet's names, which are those of an Xbox pad.

DEAD_ZONE = 0.2
"""A worn stick rests up to this far from its middle (as a share of its travel)."""

PUSHED = 0.6
RELEASED = 0.4
"""A stick or a trigger counts as a button from the one until the other, so that it does not chatter between them."""

REPEAT_AFTER = 0.4
REPEAT_EVERY = 0.16
"""Of a direction that is held (s)."""

DIRECTIONS = {"left": Action.LEFT, "right": Action.RIGHT, "up": Action.UP, "down": Action.DOWN}

HAND_BUTTONS = DIRECTIONS | {
    "a": Action.TAKE,
    "b": Action.UPRIGHT,
    "x": Action.FLIP,
    "y": Action.STOP,
    "leftshoulder": Action.ANTICLOCKWISE,
    "rightshoulder": Action.CLOCKWISE,
    "lefttrigger": Action.OUT_OF_PLANE,
    "righttrigger": Action.HINT,
}

WINDOW_BUTTONS = DIRECTIONS | {
    "a": Action.CONFIRM,
    "b": Action.CANCEL,
    "y": Action.NEXT_BUTTON,
    "back": Action.NEXT_BUTTON,
    "start": Action.BACK,
    "rightstick": Action.OVERLAY,
}
"""For a button that neither the screen nor one of its buttons uses."""

XBOX_LABELS = {"leftshoulder": "LB", "rightshoulder": "RB", "lefttrigger": "LT", "righttrigger": "RT"}

PLAYSTATION_LABELS = {
    "a": "✕",
    "b": "○",
    "x": "□",
    "y": "△",
    "leftshoulder": "L1",
    "rightshoulder": "R1",
    "lefttrigger": "L2",
    "righttrigger": "R2",
}


class Gamepad:
    """Sticks and the cross go from -1 to 1, to the right and upwards. Triggers go from 0 to 1."""

    def __init__(self, name: str = "") -> None:
        is_playstation = re.search(r"PS\d|PlayStation|DualS|Sony", name, re.IGNORECASE)
        self._labels = PLAYSTATION_LABELS if is_playstation else XBOX_LABELS
        self._down: set[str] = set()
        self._sticks = dict.fromkeys(("leftstick", "rightstick", "cross"), (0.0, 0.0))
        self._direction = ""
        self._until_repeat = 0.0
        self._presses: list[str] = []

    def label(self, action: Action) -> str:
        """What is printed on the button for an action of a hand."""
        button = next(button for button, meaning in HAND_BUTTONS.items() if meaning is action)
        return self._labels.get(button, button.capitalize())

    # What the device reports

    def push(self, button: str, travel: float) -> None:
        """A button is at 0 or 1."""
        if travel >= PUSHED and button not in self._down:
            self._down.add(button)
            self._presses.append(button)
        elif travel <= RELEASED:
            self._down.discard(button)

    def tilt(self, stick: str, x: float, y: float) -> None:
        self._sticks[stick] = (x, y)
        x, y = self._sticks["cross"] if any(self._sticks["cross"]) else self._sticks["leftstick"]
        travels = {"left": -x, "right": x, "up": y, "down": -y}
        if travels.get(self._direction, 0) > RELEASED:
            return
        furthest = max(travels, key=lambda direction: travels[direction])
        self._direction = furthest if travels[furthest] >= PUSHED else ""
        if self._direction:
            self._presses.append(furthest)
            self._until_repeat = REPEAT_AFTER

    # What the game asks

    def take_presses(self, seconds: float) -> list[str]:
        """The buttons and directions that have been pressed since it was last asked, so long ago."""
        self._until_repeat -= seconds
        if self._direction and self._until_repeat <= 0 and not self._presses:
            self._presses.append(self._direction)
            self._until_repeat = REPEAT_EVERY
        presses = self._presses
        self._presses = []
        return presses

    def held(self) -> dict[Action, float]:
        x, y = self._sticks["cross"] if any(self._sticks["cross"]) else _eased(*self._sticks["leftstick"])
        turn, _ = _eased(*self._sticks["rightstick"])
        travels = {
            Action.LEFT: -x,
            Action.RIGHT: x,
            Action.UP: y,
            Action.DOWN: -y,
            Action.ANTICLOCKWISE: -turn,
            Action.CLOCKWISE: turn,
        }
        by_sticks = {action: travel for action, travel in travels.items() if travel > 0}
        return by_sticks | {HAND_BUTTONS[button]: 1.0 for button in self._down if button in HAND_BUTTONS}


def _eased(x: float, y: float) -> tuple[float, float]:
    """Nothing within the dead zone, and from there by the square, so that half of the travel is for fine work."""
    travel = math.hypot(x, y)
    if travel <= DEAD_ZONE:
        return 0, 0
    strength = ((min(travel, 1) - DEAD_ZONE) / (1 - DEAD_ZONE)) ** 2
    return x / travel * strength, y / travel * strength


# All devices together


class Kind(Enum):
    MOUSE = auto()
    KEYS = auto()
    GAMEPAD = auto()


class Device(NamedTuple):
    kind: Kind
    bindings: Bindings = LETTERS
    """Whose it is, unless it is the mouse."""


MOUSE = Device(Kind.MOUSE)


class Devices:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._rebound = memory.preferences.rebound
        self._key_map = KeyMap(self._rebound)
        self.keys: set[str] = set()
        """Those that are down."""
        self.printed: Mapping[str, str] = {}
        """What the keyboard's layout puts on each key, as far as that is known."""
        self.pointer = (0.0, 0.0)
        """In points from the top left."""
        self.pointing = False
        """Whether the pointer was used more lately than any key or gamepad."""
        self.gamepads: list[Gamepad] = []
        self.gamepad_of: dict[Bindings, Gamepad] = {}
        """Of those that have been used."""
        self._latest_first = [MOUSE, *(Device(Kind.KEYS, bindings) for bindings in Bindings)]

    @property
    def key_map(self) -> KeyMap:
        rebound = self._memory.preferences.rebound
        if rebound is not self._rebound:
            self._rebound = rebound
            self._key_map = KeyMap(rebound)
        return self._key_map

    def held(self, bindings: Collection[Bindings]) -> Held:
        intents = self.key_map.intents
        down = [intents[key] for key in self.keys if key in intents]
        strengths: dict[Action, float] = {}
        for whose, gamepad in self.gamepad_of.items():
            if whose in bindings:
                strengths |= gamepad.held()
        return Held(strengths | {intent.action: 1.0 for intent in down if intent.bindings in bindings})

    # Who uses what

    def use(self, device: Device) -> None:
        self._forget(device)
        self._latest_first.insert(0, device)

    def latest(self, bindings: Collection[Bindings] = tuple(Bindings), *, mouse: bool = True) -> Device:
        """Of these devices, the one that was used last."""
        return next(
            device for device in self._latest_first if (mouse if device == MOUSE else device.bindings in bindings)
        )

    def owner(self, gamepad: Gamepad) -> Bindings | None:
        return next((bindings for bindings, owned in self.gamepad_of.items() if owned is gamepad), None)

    def hand_out(self, gamepad: Gamepad) -> Bindings | None:
        """To the first player who has none."""
        bindings = next((bindings for bindings in Bindings if bindings not in self.gamepad_of), None)
        if bindings:
            self.gamepad_of[bindings] = gamepad
        return bindings

    def unplug(self, gamepad: Gamepad) -> None:
        self.gamepads.remove(gamepad)
        if bindings := self.owner(gamepad):
            del self.gamepad_of[bindings]
            self._forget(Device(Kind.GAMEPAD, bindings))

    def _forget(self, device: Device) -> None:
        self._latest_first = [other for other in self._latest_first if other != device]

    # What things are called

    def key_label(self, key: str) -> str:
        """What is printed on it."""
        return self.printed.get(key) or LABELS.get(key) or key.replace("_", " ").capitalize()

    def label(self, device: Device, action: Action) -> str:
        """What is printed on the key or the button for an action of a hand."""
        if device.kind is Kind.GAMEPAD:
            return self.gamepad_of[device.bindings].label(action)
        return self.key_label(self.key_map.keys[Intent(device.bindings, action)])
