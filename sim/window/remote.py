"""Browsers as viewers: what they send goes to the app as any input does, and they get its pictures and sounds."""

import math
import time
from collections import defaultdict
from typing import TYPE_CHECKING

from sim.draw.colours import BLUE
from sim.draw.context import off_screen
from sim.window.app import App
from sim.window.events import Events
from sim.window.server import Browser, Message
from sim.window.viewer import Viewer

if TYPE_CHECKING:
    from sim.draw.renderer import Renderer

SHORTEST_FRAME = 1 / 30
"""Of a browser (s)."""

SHARPEST = 1.4
MOST_PIXELS = 1280 * 720
"""A picture has at most so many pixels for each of the page's own, each way; and so many in all."""

SMALL = 600
"""A page with a shorter side (CSS pixels) is on a phone."""

HEADLESS_FRAME = 1 / 60


class Remote:
    def __init__(self, app: App) -> None:
        self._app = app
        self._events: dict[Viewer, Events] = {}
        self._shown_at: dict[Viewer, float] = defaultdict(float)
        self._unheard: dict[Viewer, dict[str, float]] = defaultdict(dict)
        self._present: set[Viewer] = set()

    def listen(self) -> None:
        """Before each of the app's updates."""
        app = self._app
        self._meet(list(app.server.browsers) if app.server else [])
        for viewer, events in self._events.items():
            assert viewer.browser
            with app.through(viewer):
                self._watch_connection(viewer, events)
                self._fit(viewer, viewer.browser)
                for _ in range(len(viewer.browser.inbox)):
                    self._obey(events, viewer.browser.inbox.popleft())

    def _meet(self, browsers: list[Browser]) -> None:
        app = self._app
        known = {viewer.browser: viewer for viewer in self._events}
        viewers = [known.get(each) or (app.host if each.is_host else Viewer(app.memory)) for each in browsers]
        for viewer, browser in zip(viewers, browsers, strict=True):
            viewer.browser = browser
        self._events = {viewer: self._events.get(viewer) or Events(app) for viewer in viewers}
        app.guests = [viewer for viewer in viewers if viewer is not app.host]

    def _watch_connection(self, viewer: Viewer, events: Events) -> None:
        """A game waits for a player who has dropped out."""
        app = self._app
        if viewer.is_there and viewer not in self._present:
            self._present.add(viewer)
            was_awaited, viewer.is_awaited = viewer.is_awaited, False
            if was_awaited and not any(other.is_awaited for other in self._events):
                app.go_on()
            elif viewer.browser and viewer is not app.host:
                with app.through(app.host):
                    app.tell(f"{viewer.browser.name} is here.", BLUE)
        elif not viewer.is_there and viewer in self._present:
            self._present.remove(viewer)
            events.let_go()
            viewer.is_awaited = True  # Or their seat would count as the host's.
            viewer.is_awaited = app.screen.is_shared and app.screen.unfinished and app.has_seat(viewer)
            if viewer.is_awaited:
                app.pause()

    def _fit(self, viewer: Viewer, browser: Browser) -> None:
        width, height = browser.size
        viewer.is_small = min(width, height) < SMALL or width < height
        sharpness = min(SHARPEST, math.sqrt(MOST_PIXELS / (width * height)), 2048 / max(width, height))
        self._app.resize(max(50, round(sharpness * width)), max(50, round(sharpness * height)))

    def _obey(self, events: Events, message: Message) -> None:
        app = self._app
        word = message.word
        if message.kind in ("press", "down"):
            app.picture()  # Their last one may be old, and show buttons that are no longer theirs.
        if message.kind in ("move", "press"):
            events.move(*(share * pixels for share, pixels in zip(message.at, app.viewer.pixels, strict=True)))
        match message.kind:
            case "press":
                events.press(word)
            case "release" | "lift":
                events.release(word)
                app.devices.pointing = message.kind == "release"  # A finger that is lifted points at nothing.
            case "pinch":
                events.pinch(*message.pinch)
            case "down" if word and len(app.devices.keys) < 20:
                events.key_down(word)
            case "up":
                events.key_up(word)
            case "text" if app.is_host:
                app.screen.type_text(word)
            case "away":
                events.let_go()

    def show(self, renderer: "Renderer", sounds: dict[str, float]) -> None:
        """To one browser at most, the one that has waited longest. So guests cost the host one picture in a frame."""
        app = self._app
        now = time.monotonic()
        for viewer in self._present:
            self._unheard[viewer] |= sounds if app.screen.is_shared or viewer is app.host else {}
        ready = [viewer for viewer in self._events if viewer.browser and viewer.browser.wants_picture]
        viewer = min(ready, key=lambda viewer: self._shown_at[viewer], default=app.host)
        if app.server and viewer in ready and viewer.browser and now > self._shown_at[viewer] + SHORTEST_FRAME:
            self._shown_at[viewer] = max(self._shown_at[viewer] + SHORTEST_FRAME, now - SHORTEST_FRAME / 2)
            with app.through(viewer):
                picture = renderer.photograph(app.picture(), viewer.pixels)
            is_waiting = not (app.screen.is_shared or viewer is app.host)
            app.server.show(viewer.browser, picture, self._unheard.pop(viewer, {}), is_waiting=is_waiting)


def run_headless(app: App) -> None:
    """With no window, until the host's browser quits. The game waits for that browser to come."""
    remote = Remote(app)
    with off_screen() as renderer:
        renderer.antialias = renderer.has_graphics_card
        before = time.monotonic()
        while not app.closed:
            time.sleep(max(0, before + HEADLESS_FRAME - time.monotonic()))
            seconds = time.monotonic() - before
            before += seconds
            remote.listen()
            if app.host.browser:
                app.update(seconds)
            remote.show(renderer, app.take_sounds())
