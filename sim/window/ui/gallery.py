"""A menu of files with small pictures, a page at a time. Another process paints them, for a file may be slow to open."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from sim.draw.palette import BLANK, BLUE, RED
from sim.jobs.pools import Job
from sim.window.app import App
from sim.window.screens.menu import BOTTOM_ROW, Menu, eight_places
from sim.window.ui.canvas import Canvas

A_PAGE = 8


class Thumbnail(NamedTuple):
    png: bytes = b""
    """Empty if there is nothing to see."""
    caption: str = ""
    is_faulty: bool = False


class Gallery(Menu):
    """One picture is painted at a time, so that turning the page leaves no queue behind."""

    def __init__(self, app: App, paint: Callable[[Path], Thumbnail], *groups: Sequence[Path]) -> None:
        """Each group of files begins a new page."""
        super().__init__(app)
        self.pages = [group[first : first + A_PAGE] for group in groups for first in range(0, len(group), A_PAGE)]
        self.page = 0
        self.thumbnails: dict[Path, Thumbnail] = {}
        self._paint = paint
        self._painting: tuple[Path, Job[Thumbnail]] | None = None

    def update(self, seconds: float) -> None:
        if self._painting:
            path, job = self._painting
            if not job.is_done:
                return
            # Whatever went wrong with a picture, the list and the file are still of use.
            self.thumbnails[path] = Thumbnail() if job.has_failed else job.result
        missing = next((path for path in self.pages[self.page] if path not in self.thumbnails), None)
        self._painting = (missing, Job(partial(self._paint, missing.absolute()))) if missing else None

    def turn_to(self, page: int) -> None:
        self.page = page % len(self.pages)

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        for path, place in zip(self.pages[self.page], eight_places(x, top), strict=False):
            self.draw_file(canvas, path, *place)
        y = top + BOTTOM_ROW
        canvas.notice(f"{self.page + 1} / {len(self.pages)}", x + 260, y, 20, bold=True)
        for arrow, across, step in (("◀", 135, -1), ("▶", 385, 1)):
            turn = partial(self.turn_to, self.page + step)
            canvas.button(arrow, x + across, y, turn, width=110, height=76, colour=BLUE, size=32)

    def draw_file(self, canvas: Canvas, path: Path, x: float, y: float) -> None:
        """On a button of 210 by 236."""

    def draw_thumbnail(self, canvas: Canvas, path: Path, x: float, y: float, width: int, icon: str) -> None:
        """The icon stands in for it until it is ready."""
        thumbnail = self.thumbnails.get(path, Thumbnail())
        if thumbnail.is_faulty:
            canvas.icon("cross", x, y - 20, 70, RED)
            canvas.text("Will not open", x, y + 44, 16, RED, bold=True)
        elif thumbnail.png:
            canvas.painting(fitted, x, y, width, thumbnail.png)
        else:
            canvas.icon(icon, x, y, 70, BLANK)


def fitted(width: int, png: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(png))
    return image.resize((width, width * image.height // image.width), Image.Resampling.LANCZOS)
