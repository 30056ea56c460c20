"""A real window on a virtual screen, played with real X events."""

import subprocess

from sim.window.shell import Shell
from tests.window.stage import Stage

KEYS = {"enter": "Return", "f11": "F11", "backspace": "BackSpace", "lshift": "Shift_L"} | {
    name: name.capitalize() for name in ("left", "right", "up", "down", "escape", "tab")
}


class RealStage(Stage):
    """Game time goes by frames, so a slow machine changes nothing."""

    def begin(self, size):
        self.shell = Shell(self.app, size)
        self.events = self.shell.events
        self.window_id = self.shell.window._window
        self.xdotool("windowfocus", "--sync", self.window_id)

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=30)
        self.shell.window.flip()  # A round trip to the server, after which its events are here.

    def run_frame(self):
        self.shell.window.dispatch_events()
        self.shell.window.draw(1 / 30)

    def point(self, x, y):
        self.xdotool("mousemove", "--window", self.window_id, round(x * self.app.scale), round(y * self.app.scale))

    def mouse(self, button, down):
        self.xdotool("mousedown" if down else "mouseup", 1 if button == "left" else 3)

    def wheel(self, notches):
        if notches:
            self.xdotool("click", "--repeat", abs(notches), "--delay", 1, 4 if notches > 0 else 5)

    def key(self, name, down):
        self.xdotool("keydown" if down else "keyup", KEYS.get(name, name))
