"""Finding gamepads as they are plugged in, and passing on what they report."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.draw.palette import RED
from sim.window.events import Events
from sim.window.input.gamepad import Gamepad

LINUX_NEEDS = (Path("/dev/input"), Path("/proc/bus/input/devices"))
"""Without either, pyglet raises, and raises again as it tidies up."""


def find_manager() -> Any:
    """pyglet's ControllerManager, or None where the system has no input devices to list."""
    if sys.platform == "linux" and not all(path.exists() for path in LINUX_NEEDS):
        return None
    try:
        import pyglet.input

        return pyglet.input.ControllerManager()
    except Exception:
        return None  # Each system fails in its own way, and the keys and the mouse still work.


class Gamepads:
    """Its methods are pyglet's events."""

    def __init__(self, events: Events, manager: Any) -> None:
        self._events = events
        self._manager = manager  # Or it would be collected.
        self._gamepads: dict[Any, Gamepad] = {}
        manager.push_handlers(self)
        for controller in manager.get_controllers():
            self.on_connect(controller)

    def on_connect(self, controller: Any) -> None:
        if controller in self._gamepads:
            return
        try:
            controller.open()
        except Exception as error:  # Such as a device that this user may not read.
            self._events.app.tell(f"The gamepad {controller.name} cannot be used: {error}", RED)
            return
        self._gamepads[controller] = Gamepad(controller.name or "")
        controller.push_handlers(self)
        self._events.plug(self._gamepads[controller])

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._gamepads:
            controller.remove_handlers(self)
            self._events.unplug(self._gamepads.pop(controller))
            with suppress(Exception):  # It is gone, and may have closed itself.
                controller.close()

    def on_button_press(self, controller: Any, button: str) -> None:
        self._gamepads[controller].push(button, 1)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._gamepads[controller].push(button, 0)

    def on_trigger_motion(self, controller: Any, trigger: str, travel: float) -> None:
        self._gamepads[controller].push(trigger, travel)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        self._gamepads[controller].tilt(stick, vector.x, vector.y)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self._gamepads[controller].tilt("cross", vector.x, vector.y)
