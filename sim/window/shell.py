"""The real window, and pictures without one. All that pyglet knows of screens, keys and sound is here."""

import gc
import io
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import pyglet

from sim.errors import TeeterError
from sim.window import sound
from sim.window.app import App

if TYPE_CHECKING:
    from sim.window.render.renderer import Renderer

FRAME = 1 / 60
"""The shortest frame (s)."""

SLOW_FRAME, SLOW_FRAMES = 1 / 28, 45
"""So many frames in a row that each take this long (s) turn the smoothing of edges off."""

ALIASES = {"return": "enter", "num_enter": "enter"}


def open_window(size: tuple[int, int], *, visible: bool, fine: bool | None = None) -> tuple[Any, "Renderer"]:
    headless = not visible and sys.platform == "linux" and not os.environ.get("DISPLAY")
    pyglet.options.shadow_window, pyglet.options.debug_gl, pyglet.options.headless = False, False, headless
    try:
        # A missing display, driver or library raises one of many types, some of them on import.
        from pyglet import gl, window

        config = gl.Config(  # type: ignore[abstract]
            double_buffer=True,
            depth_size=24,
            red_size=8,
            green_size=8,
            blue_size=8,
            alpha_size=8,
            major_version=3,
            minor_version=3,
        )
        glass = window.Window(*size, "Teeter", resizable=True, visible=visible, config=config)
        from sim.window.render.renderer import Renderer

        return glass, Renderer(fine=fine)
    except Exception as error:
        needs = "a display, and OpenGL 3.3" if visible else "OpenGL 3.3"
        raise TeeterError(
            f"cannot draw in 3D ({error}). That needs {needs}; on Debian or Ubuntu: apt install libgl1 libegl1.\n"
            "These work without: teeter run, balance, solve, duel, tournament, race, replay, study and piece."
            + " `teeter view --out` needs no display."
            * visible
        ) from None


@cache
def _source(name: str) -> Any:
    return pyglet.media.load(f"{name}.wav", io.BytesIO(sound.wav(name)), streaming=False)


class Shell:
    def __init__(self, app: App, size: tuple[int, int], fine: bool | None = None) -> None:
        self.app, self._slow, self._adapts, self._audible = app, 0, fine is None, True
        self.glass, self.renderer = open_window(size, visible=True, fine=fine)
        self.glass.set_minimum_size(640, 480)
        self.glass.push_handlers(self)

    def run(self, each_frame: Callable[[], None] = lambda: None) -> None:
        gc.freeze()  # Or the collector now and then walks every library that is loaded, for several frames.
        last = time.perf_counter()
        while not self.app.closed:
            time.sleep(max(0, last + FRAME - time.perf_counter()))
            seconds, last = time.perf_counter() - last, time.perf_counter()
            self.frame(seconds)
            each_frame()
            self._slow = self._slow + 1 if seconds > SLOW_FRAME else 0
            self.renderer.fine &= not (self._adapts and self._slow > SLOW_FRAMES)
        self.glass.close()

    def frame(self, seconds: float) -> None:
        width, height = (max(1, pixels) for pixels in self.glass.get_framebuffer_size())
        self.app.resize(width, height)
        self.renderer.draw(self.app.picture(), (width, height))
        # The game moves on while that picture is being filled in, on the graphics card or the other cores.
        self.glass.dispatch_events()
        self.app.update(seconds)
        self._play_sounds()
        self.glass.flip()

    def _play_sounds(self) -> None:
        sounds, self.app.sounds = dict(self.app.sounds), []
        try:
            for name, volume in sounds.items() if self._audible else ():
                _source(name).play().volume = volume
            pyglet.clock.tick()
            pyglet.app.platform_event_loop.dispatch_posted_events()
        except Exception:
            self._audible = False  # Each sound driver fails in its own way, and none is worth ending the game for.

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        # On HiDPI screens, events may count in larger units than pixels.
        ratio = self.glass.get_framebuffer_size()[0] / max(1, self.glass.width)
        self.app.move(x * ratio, (self.glass.height - y) * ratio)

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, _: int) -> None:
        self.on_mouse_motion(x, y)
        self.app.press("left" if button == pyglet.window.mouse.LEFT else "right")

    def on_mouse_release(self, x: float, y: float, button: int, _: int) -> None:
        self.app.release("left" if button == pyglet.window.mouse.LEFT else "right")

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.app.scroll(up or across)  # Some systems turn the wheel sideways while Shift is down.

    def on_key_press(self, symbol: int, _: int) -> bool:
        self.app.key_down(_key_name(symbol))
        return True  # Or Escape would close the window.

    def on_key_release(self, symbol: int, _: int) -> None:
        self.app.key_up(_key_name(symbol))

    def on_text(self, text: str) -> None:
        self.app.screen.type(text)

    def on_deactivate(self) -> None:
        self.app.lose_focus()

    def on_close(self) -> bool:
        self.app.quit()
        return True


def _key_name(symbol: int) -> str:
    name = pyglet.window.key.symbol_string(symbol).lower().lstrip("_")
    return ALIASES.get(name, name)
