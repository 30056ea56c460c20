"""Guests in a real browser, who play by touch. Game time goes by frames, so a slow machine changes nothing."""

import cmath
import math
import shutil
import time

from sim.draw.context import off_screen
from sim.window.remote import Remote
from sim.window.server import Server
from tests.window.stage import Stage

UPRIGHT = (390, 844)
SIDEWAYS = (844, 390)


def launch(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-sandbox"])


class Host(Stage):
    def begin(self, size):
        self.remote = Remote(self.app)
        self.server = self.app.server = Server("127.0.0.1")

    def run_frame(self):
        with self.app.through(self.app.host):
            self.remote.listen()
            super().run_frame()

    def until(self, is_so, seconds=20):
        """In real time, and with pictures for the guests."""
        deadline = time.monotonic() + seconds
        while not is_so():
            assert time.monotonic() < deadline
            with self.app.through(self.app.host), off_screen() as renderer:
                self.remote.listen()
                self.app.update(0)
                self.remote.show(renderer, self.app.take_sounds())
            time.sleep(0.005)


class Phone(Stage):
    """Use it in a `with` block, in which the app's viewer is this one."""

    def __init__(self, host, chromium, size=UPRIGHT):
        self.host = host
        self.app = host.app
        self.size = size
        self.context = chromium.new_context(viewport=dict(zip(("width", "height"), size, strict=True)), has_touch=True)
        guests = len(self.app.guests)
        self.open(host.server.link)
        host.until(lambda: len(self.app.guests) > guests)
        self.viewer = self.app.guests[-1]

    def open(self, link):
        self._is_down = False
        self.page = self.context.new_page()
        self.page.goto(link)
        self._devtools = self.context.new_cdp_session(self.page)

    def __enter__(self):
        self.app.viewer = self.viewer
        return self

    def __exit__(self, *_):
        self.app.viewer = self.app.host

    def run_frame(self):
        self.host.run_frame()

    def touch(self, kind, *points):
        """It returns once the host has all that the page made of it."""
        inbox = self.viewer.browser.inbox
        ratio = self.size[0] / self.viewer.camera.size[0]
        fingers = [{"x": ratio * at[0], "y": ratio * at[1], "id": id} for id, at in enumerate(points) if at]
        self._devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        self.page.evaluate("new Promise(requestAnimationFrame).then(() => send('up', { word: 'marker' }))")
        deadline = time.monotonic() + 20
        while not (inbox and inbox[-1].word == "marker"):
            assert time.monotonic() < deadline
            time.sleep(0.002)
        inbox.pop()

    def point(self, x, y):
        self._at = (x, y)
        if self._is_down:
            self.touch("Move", self._at)

    def mouse(self, button, down):
        self._is_down = down
        self.touch(*(("Start", self._at) if down else ("End",)))

    def twist(self, degrees):
        """Anticlockwise, with a second finger round the first."""
        for step in range(5):
            second = complex(*self._at) + cmath.rect(90, -math.radians(degrees) * step / 4)
            self.touch("Move" if step else "Start", self._at, (second.real, second.imag))
        self.touch("End", None, (second.real, second.imag))

    def screenshot(self, path):
        """Of a picture that is drawn from now on."""
        browser = self.viewer.browser
        wanted = browser.sent + 1
        self.host.until(lambda: browser.seen >= wanted)
        self.page.screenshot(path=path)
