"""Choosing something to watch: the player's own files, the newest first, and then ours."""

import math
from contextlib import suppress
from functools import partial
from pathlib import Path

from sim.files.catalogue import bundled, kind_of
from sim.games.puzzles.collection import PUZZLES, is_puzzle
from sim.window.app import App
from sim.window.reels.opening import open_reel
from sim.window.render.colours import BLANK, BLUE, PAPER, RED
from sim.window.screens.menu import BOTTOM_ROW, Menu, eight_places
from sim.window.screens.watch import WatchScreen
from sim.window.ui.canvas import Canvas
from sim.window.ui.thumbnails import Thumbnails, fitted

A_PAGE = 8

LAST_FOLDERS = {"rules": 1, "physics": 2, "race": 3}
"""Of our scenarios, these come last, in this order: they check one point each, and look much alike."""


class WatchMenu(Menu):
    title = "Watch"
    icon = "television"
    colour = BLUE

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._own = _own_files()
        ours = [path for path in bundled().values() if path.parent != PUZZLES]  # To watch one would spoil it.
        self._paths = [*self._own, *sorted(ours, key=lambda path: LAST_FOLDERS.get(path.parent.name, 0))]
        self._pages = math.ceil(len(self._paths) / A_PAGE)
        self._page = 0
        self.thumbnails = Thumbnails()

    @property
    def _shown(self) -> list[Path]:
        return self._paths[self._page * A_PAGE :][:A_PAGE]

    def update(self, seconds: float) -> None:
        self.thumbnails.work_on(self._shown)

    def _watch(self, path: Path) -> None:
        self.app.show(WatchScreen(self.app, open_reel(str(path)), came_from=self))

    def _turn(self, pages: int) -> None:
        self._page = (self._page + pages) % self._pages

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        for path, place in zip(self._shown, eight_places(x, top), strict=False):
            self._draw_file(canvas, path, *place)
        y = top + BOTTOM_ROW
        canvas.notice(f"{self._page + 1} / {self._pages}", x + 260, y, 20, bold=True)
        page_button = partial(canvas.button, width=110, height=76, colour=BLUE, size=32)
        page_button("◀", x + 135, y, partial(self._turn, -1))
        page_button("▶", x + 385, y, partial(self._turn, 1))

    def _draw_file(self, canvas: Canvas, path: Path, x: float, y: float) -> None:
        label, colour = (path.name, BLUE) if path in self._own else (path.stem, PAPER)
        canvas.tile(label, x, y, partial(self._watch, path), width=210, height=236, colour=colour)
        canvas.card(x, y - 20, 190, 174, radius=16, shadow=0)
        thumbnail = self.thumbnails.painted.get(path)
        if thumbnail and thumbnail.is_faulty:
            canvas.icon("cross", x, y - 32, 70, RED)
            canvas.text("Will not open", x, y + 32, 16, RED, bold=True)
        elif not (thumbnail and thumbnail.png):
            canvas.icon("play", x, y - 20, 70, BLANK)
        elif thumbnail.caption:
            canvas.painting(fitted, x, y - 33, 164, thumbnail.png)
            canvas.text(thumbnail.caption, x, y + 51, 15, bold=True, room=180)
        else:
            canvas.painting(fitted, x, y - 20, 180, thumbnail.png)


def _own_files() -> list[Path]:
    """In the working folder. One that cannot be looked at, as a broken link cannot, is left out."""
    saved_at = {}
    with suppress(OSError):
        for path in sorted(Path().iterdir()):
            with suppress(OSError):
                if _may_be_watched(path):
                    saved_at[path] = path.stat().st_mtime
    return sorted(saved_at, key=lambda path: -saved_at[path])


def _may_be_watched(path: Path) -> bool:
    if path.name.startswith(".") or path.name == "pyproject.toml" or not path.is_file() or is_puzzle(path):
        return False
    suffix = path.suffix.lower()
    return suffix == ".teeter" or (suffix == ".toml" and kind_of(path) in ("scenario", "race"))
