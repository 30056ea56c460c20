"""The real window: it passes pyglet's events to the app, and shows and plays what the app gives."""

import gc
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pyglet

from sim.draw import room
from sim.draw.colours import RED
from sim.draw.context import open_window
from sim.draw.picture import Picture
from sim.pieces.animals import animal
from sim.pieces.solid import Sphere
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.window import sound
from sim.window.app import App
from sim.window.events import Events
from sim.window.input.devices import Gamepad
from sim.window.keyboard import keyboard_of
from sim.window.menus.main import prepare_in_background
from sim.window.remote import Remote

# Finding gamepads as they are plugged in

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


# The window

SHORTEST_FRAME = 1 / 60
"""In seconds."""

SLOW_FRAME = 1 / 28
MOST_SLOW_FRAMES = 45
"""More than so many frames in a row that each take this long (s) turn the smoothing of edges off."""

LOOK_EVERY = 1.0
"""So often (s) it looks whether the keyboard's layout has changed, or gamepads can now be listed."""

USUAL_SIZE = (1280, 720)
"""On a screen of ordinary density (pixels)."""

MOST_OF_SCREEN = 0.92
"""The share of the screen's width or height that a window of the usual size may take."""


class Shell:
    def __init__(self, app: App, size: tuple[int, int] | None = None, antialias: bool | None = None) -> None:
        """Unless it is told, it suits its size to the screen, and smooths edges for as long as the machine keeps up."""
        self.app = app
        self.events = Events(app)
        self.remote = Remote(app)
        self._adapts = antialias is None
        self._slow_frames = 0
        self._audible = True
        self.window, self.renderer = open_window(size or USUAL_SIZE, visible=True, antialias=antialias)
        if size is None:
            self._suit_screen()
        self.window.set_minimum_size(640, 480)
        self._keyboard = keyboard_of(self.window)
        self._last_key = ""
        self._is_plain = True
        """Whether that key went down without Shift or Option."""
        self._gamepads: Gamepads | None = None
        self._until_look = 0.0
        self._each_frame: Callable[[], None] = lambda: None
        self.window.push_handlers(self)

    def _suit_screen(self) -> None:
        screen = self.window.screen
        width, height = USUAL_SIZE
        density = 1 if sys.platform == "darwin" else screen.get_scale()  # macOS sizes its windows in points.
        scale = min(density, MOST_OF_SCREEN * screen.width / width, MOST_OF_SCREEN * screen.height / height)
        if scale != 1:
            self.window.set_size(round(scale * width), round(scale * height))

    def run(self, each_frame: Callable[[], None] = lambda: None) -> None:
        """In pyglet's own loop: on macOS, no other gets events reliably."""
        self._warm_up()
        gc.freeze()  # Or the collector now and then walks every library that is loaded, for several frames.
        self._each_frame = each_frame
        pyglet.clock.schedule_interval(self.window.draw, SHORTEST_FRAME)
        pyglet.app.run(None)
        pyglet.clock.unschedule(self.window.draw)
        self.window.close()

    def _warm_up(self) -> None:
        """The first sound, and the first use of each shader, take as long as several frames."""
        self._play({"tick": 0})
        for piece in (animal("tiger"), Sphere("ball", 20)):
            picture = Picture(self.app.camera)
            picture.table_model = room.water() if piece.is_flat else None
            for opacity in (1, 0.5):
                picture.piece(Placed("", piece, Pose()), opacity=opacity, feeling="glad")
            self.renderer.draw(picture, self.window.get_framebuffer_size())
        prepare_in_background(self.app.options)

    def on_refresh(self, seconds: float) -> None:
        """A frame. pyglet shows it afterwards."""
        self._look_at_devices(seconds)
        width, height = self.window.get_framebuffer_size()
        size = (max(1, width), max(1, height))
        self.app.resize(*size)
        self.renderer.draw(self.app.picture(), size)
        # The game moves on while that picture is being filled in, on the graphics card or the other cores.
        self.events.read_gamepads(seconds)
        self.remote.listen()
        self.app.update(seconds)
        sounds = self.app.take_sounds()
        self.remote.show(self.renderer, sounds)
        self._play(sounds)
        self._each_frame()
        self._adapt(seconds)
        if self.app.closed:
            pyglet.app.exit()

    def on_draw(self) -> None:
        """Before each frame. Full screen may be a new window, so it waits for the key that asked to come up."""
        wanted = self.app.preferences.full_screen
        if self.window.fullscreen != wanted and self._last_key not in self.app.devices.keys:
            self.window.set_fullscreen(wanted)
            self.app.devices.keys.clear()

    def _look_at_devices(self, seconds: float) -> None:
        self._until_look -= seconds
        if self._until_look > 0:
            return
        self._until_look = LOOK_EVERY
        self.app.devices.printed = self._keyboard.printed()
        if self._gamepads is None and (manager := find_manager()):
            self._gamepads = Gamepads(self.events, manager)

    def _adapt(self, seconds: float) -> None:
        self._slow_frames = self._slow_frames + 1 if seconds > SLOW_FRAME else 0
        if self._adapts and self._slow_frames > MOST_SLOW_FRAMES:
            self.renderer.antialias = False

    def _play(self, volumes: dict[str, float]) -> None:
        try:
            if self._audible:
                for name, volume in volumes.items():
                    player = _source(name).play()
                    player.volume = volume
        except Exception:
            self._audible = False  # Each sound driver fails in its own way, and none is worth ending the game for.

    # pyglet's events

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        # On HiDPI screens, events may count in larger units than pixels.
        pixels_across, _height = self.window.get_framebuffer_size()
        ratio = pixels_across / max(1, self.window.width)
        self.events.move(x * ratio, (self.window.height - y) * ratio)

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, _: int) -> None:
        self.on_mouse_motion(x, y)
        self.events.press(_button_name(button))

    def on_mouse_release(self, x: float, y: float, button: int, _: int) -> None:
        self.events.release(_button_name(button))

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.events.scroll(up or across)  # Some systems turn the wheel sideways while Shift is down.

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        keys = pyglet.window.key
        self._last_key = self._keyboard.name(symbol)
        self._is_plain = not modifiers & (keys.MOD_SHIFT | keys.MOD_OPTION)
        if self._last_key:
            self.events.key_down(self._last_key)
        return True  # Or Escape would close the window.

    def on_key_release(self, symbol: int | None, _: int) -> None:
        self.events.key_up(self._keyboard.name(symbol))

    def on_text(self, text: str) -> None:
        if self._is_plain:
            self._keyboard.typed(self._last_key, text)
        self.app.screen.type_text(text)

    def on_deactivate(self) -> None:
        self.events.deactivate()

    def on_close(self) -> bool:
        self.app.quit_or_ask()
        return True


@cache
def _source(name: str) -> Any:
    return pyglet.media.load(f"{name}.wav", io.BytesIO(sound.wav(name)), streaming=False)


def _button_name(button: int) -> str:
    return "left" if button == pyglet.window.mouse.LEFT else "right"
