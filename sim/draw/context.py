"""Getting an OpenGL context, with a display or without."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyglet

from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.draw.renderer import Renderer

_hidden = threading.local()
"""A context belongs to one thread, so each has a hidden window of its own."""

_drawing = threading.Lock()
"""pyglet's own state is shared by all threads."""


@contextmanager
def off_screen() -> Iterator["Renderer"]:
    """A renderer with no window to see. It is made once, for that takes far longer than a picture."""
    with _drawing:
        if not hasattr(_hidden, "window"):
            with _signals_kept():
                _hidden.window, _hidden.renderer = open_window((64, 64), visible=False, antialias=True)
            _hidden.process = os.getpid()
        if _hidden.process != os.getpid():
            raise TeeterError('OpenGL does not survive a fork. Start processes with "spawn", or draw only in them.')
        _hidden.window.switch_to()
        yield _hidden.renderer


def open_window(size: tuple[int, int], *, visible: bool, antialias: bool | None) -> tuple[Any, "Renderer"]:
    """A pyglet window, and a renderer that draws with its context. An invisible one needs no display."""
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    pyglet.options.osx_alt_loop = True  # The other takes one event a frame, and pyglet itself calls it broken.
    pyglet.options.headless = not visible and sys.platform == "linux" and not _has_display()
    try:
        # A missing display, driver or library raises one of many types, some of them on import.
        from pyglet import gl
        from pyglet.window import Window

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
        window = Window(*size, "Teeter", resizable=True, visible=visible, config=config)
        from sim.draw.renderer import Renderer

        return window, Renderer(antialias=antialias)
    except Exception as error:
        raise TeeterError(_cannot_draw(error, visible)) from None


@contextmanager
def _signals_kept() -> Iterator[None]:
    """On macOS, pyglet's first window takes over Ctrl-C, even if it is hidden."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is not handler:
                signal.signal(number, handler)


def _has_display() -> bool:
    """One that answers. DISPLAY often outlives its server, as in an old terminal."""
    if not os.environ.get("DISPLAY"):
        return False
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return False
    connection = xlib.XOpenDisplay(None)
    if connection:
        xlib.XCloseDisplay(connection)
    return bool(connection)


def _cannot_draw(error: Exception, visible: bool) -> str:
    needs = "a display, and OpenGL 3.3" if visible else "OpenGL 3.3"
    message = (
        f"cannot draw in 3D ({error}). That needs {needs}; on Debian or Ubuntu: apt install libgl1 libegl1.\n"
        "These work without: teeter run, and every other command but play, view and dataset."
    )
    if visible:
        message += " `teeter view --out` needs no display."
    return message
