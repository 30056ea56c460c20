"""The state of the keyboard, the mouse and the gamepads."""

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from sim.window.input.actions import LETTERS, Action, Bindings, Held, Intent
from sim.window.input.gamepad import Gamepad
from sim.window.input.keys import LABELS, KeyMap
from sim.window.preferences import Memory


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
        self.clicked: list[Intent] = []
        """What the mouse holds down, on a button of the legend."""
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
        down = [*self.clicked, *(intents[key] for key in self.keys if key in intents)]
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
