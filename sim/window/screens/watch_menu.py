"""Choosing something to watch: the player's own files, the newest first, and then ours."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from sim.draw.palette import BLUE, PAPER
from sim.files.catalogue import bundled, kind_of
from sim.games.puzzles.collection import PUZZLES, is_puzzle
from sim.window.app import App
from sim.window.reels.opening import open_reel
from sim.window.screens.watch import WatchScreen
from sim.window.ui.canvas import Canvas
from sim.window.ui.gallery import Gallery, Thumbnail
from sim.window.ui.thumbnails import thumbnail

LAST_FOLDERS = {"rules": 1, "physics": 2, "race": 3}
"""Of our scenarios, these come last, in this order: they check one point each, and look much alike."""


class WatchMenu(Gallery):
    title = "Watch"
    icon = "television"
    colour = BLUE

    def __init__(self, app: App) -> None:
        self._own = _own_files()
        ours = [path for path in bundled().values() if path.parent != PUZZLES]  # To watch one would spoil it.
        paths = [*self._own, *sorted(ours, key=lambda path: LAST_FOLDERS.get(path.parent.name, 0))]
        super().__init__(app, thumbnail, paths)

    def _watch(self, path: Path) -> None:
        self.app.show(WatchScreen(self.app, open_reel(str(path)), came_from=self))

    def draw_file(self, canvas: Canvas, path: Path, x: float, y: float) -> None:
        label, colour = (path.name, BLUE) if path in self._own else (path.stem, PAPER)
        canvas.tile(label, x, y, partial(self._watch, path), width=210, height=236, colour=colour)
        canvas.card(x, y - 20, 190, 174, radius=16, shadow=0)
        if caption := self.thumbnails.get(path, Thumbnail()).caption:
            self.draw_thumbnail(canvas, path, x, y - 33, 164, "play")
            canvas.text(caption, x, y + 51, 15, bold=True, room=180)
        else:
            self.draw_thumbnail(canvas, path, x, y - 20, 180, "play")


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
