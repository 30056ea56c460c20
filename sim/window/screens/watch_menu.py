"""Choosing something to watch."""

from functools import partial
from pathlib import Path

from sim.files.catalogue import bundled
from sim.window.app import App
from sim.window.reels.opening import open_reel
from sim.window.screens.menu import BOTTOM_ROW, Menu
from sim.window.screens.watch import WatchScreen
from sim.window.ui.canvas import Canvas

FILES_A_PAGE = 14


class WatchMenu(Menu):
    title = "Watch"
    subtitle = "Games and towers in this folder, then our own scenarios."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        own = [path.name for path in sorted(Path().glob("[!.]*")) if _may_be_watched(path)]
        self._names = [*own, *bundled()]
        self._first = 0

    def _watch(self, name: str) -> None:
        self.app.show(WatchScreen(self.app, open_reel(name)))

    def _turn_page(self) -> None:
        self._first += FILES_A_PAGE
        if self._first >= len(self._names):
            self._first = 0

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        page = self._names[self._first : self._first + FILES_A_PAGE]
        for number, name in enumerate(page):
            row, column = divmod(number, 2)
            watch = partial(self._watch, name)
            canvas.button(name, x - 125 + 250 * column, top - 6 + 56 * row, watch, width=238, height=46, size=16)
        canvas.button("More…", x + 165, top + BOTTOM_ROW, self._turn_page, width=140, height=48, size=18)


def _may_be_watched(path: Path) -> bool:
    return path.suffix.lower() in (".toml", ".teeter") and path.name != "pyproject.toml"
