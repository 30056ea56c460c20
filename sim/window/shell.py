"""The real window: it passes pyglet's events to the app, and shows and plays what the app gives."""

import gc
import io
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import pyglet

from sim.window import sound
from sim.window.app import App
from sim.window.events import Events
from sim.window.render.context import open_window

SHORTEST_FRAME = 1 / 60
"""In seconds."""

SLOW_FRAME = 1 / 28
MOST_SLOW_FRAMES = 45
"""More than so many frames in a row that each take this long (s) turn the smoothing of edges off."""

KEY_ALIASES = {"return": "enter", "num_enter": "enter"}


class Shell:
    def __init__(self, app: App, size: tuple[int, int], antialias: bool | None = None) -> None:
        """Unless it is told, it smooths edges for as long as the machine keeps up."""
        self.app = app
        self.events = Events(app)
        self._adapts = antialias is None
        self._slow_frames = 0
        self._audible = True
        self.window, self.renderer = open_window(size, visible=True, antialias=antialias)
        self.window.set_minimum_size(640, 480)
        self.window.push_handlers(self)

    def run(self, each_frame: Callable[[], None] = lambda: None) -> None:
        gc.freeze()  # Or the collector now and then walks every library that is loaded, for several frames.
        last = time.perf_counter()
        while not self.app.closed:
            time.sleep(max(0, last + SHORTEST_FRAME - time.perf_counter()))
            now = time.perf_counter()
            seconds = now - last
            last = now
            self.run_frame(seconds)
            each_frame()
            self._adapt(seconds)
        self.window.close()

    def run_frame(self, seconds: float) -> None:
        width, height = self.window.get_framebuffer_size()
        size = (max(1, width), max(1, height))
        self.app.resize(*size)
        self.renderer.draw(self.app.picture(), size)
        # The game moves on while that picture is being filled in, on the graphics card or the other cores.
        self.window.dispatch_events()
        self.app.update(seconds)
        self._play_sounds()
        self.window.flip()

    def _adapt(self, seconds: float) -> None:
        self._slow_frames = self._slow_frames + 1 if seconds > SLOW_FRAME else 0
        if self._adapts and self._slow_frames > MOST_SLOW_FRAMES:
            self.renderer.antialias = False

    def _play_sounds(self) -> None:
        """Each at most once in a frame, as loud as its loudest."""
        volumes: dict[str, float] = {}
        for name, volume in self.app.sounds:
            volumes[name] = max(volume, volumes.get(name, 0))
        self.app.sounds.clear()
        try:
            if self._audible:
                for name, volume in volumes.items():
                    player = _source(name).play()
                    player.volume = volume
            pyglet.clock.tick()
            pyglet.app.platform_event_loop.dispatch_posted_events()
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

    def on_key_press(self, symbol: int, _: int) -> bool:
        self.events.key_down(_key_name(symbol))
        return True  # Or Escape would close the window.

    def on_key_release(self, symbol: int, _: int) -> None:
        self.events.key_up(_key_name(symbol))

    def on_text(self, text: str) -> None:
        self.app.screen.type_text(text)

    def on_deactivate(self) -> None:
        self.events.deactivate()

    def on_close(self) -> bool:
        self.app.quit()
        return True


@cache
def _source(name: str) -> Any:
    return pyglet.media.load(f"{name}.wav", io.BytesIO(sound.wav(name)), streaming=False)


def _button_name(button: int) -> str:
    return "left" if button == pyglet.window.mouse.LEFT else "right"


def _key_name(symbol: int) -> str:
    name = pyglet.window.key.symbol_string(symbol).lower().lstrip("_")
    return KEY_ALIASES.get(name, name)
