"""One picture of the game, with the devices that go with it: the window, or somebody's browser."""

from typing import NamedTuple

from sim.draw.camera import Camera
from sim.draw.colours import GREEN
from sim.window.input.devices import Devices
from sim.window.preferences import Memory
from sim.window.server import Browser
from sim.window.ui.canvas import Button


class Notice(NamedTuple):
    words: str = ""
    colour: str = GREEN
    until: float = 0
    """By the app's clock (s)."""


class Viewer:
    def __init__(self, memory: Memory, browser: Browser | None = None) -> None:
        self.browser = browser
        self.devices = Devices(memory)
        self.camera = Camera()
        self.pixels = (1280, 720)
        self.scale = 1.0
        """Pixels for each point."""
        self.is_small = False
        """Whether it is on a phone, where all must be larger."""
        self.buttons: list[Button] = []
        """Those of the last picture."""
        self.notice = Notice()
        self.is_awaited = False
        """Whether the game is paused until its browser comes back."""

    @property
    def is_there(self) -> bool:
        return self.browser is None or self.browser.is_connected
