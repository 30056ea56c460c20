"""What menus share: a wooden board with a way back; and menus for a name, for players and for files."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from PIL import Image

from sim.draw.colours import BLANK, BLUE, FAINT, GREEN, INK, OAK, RED, WHITE
from sim.games.duel.bot import LEVELS
from sim.jobs.pools import Job
from sim.play.assistant import Assists
from sim.window.app import App, Screen
from sim.window.preferences import LONGEST_NAME, PERSON, Competitor
from sim.window.ui.canvas import Canvas, OnPress, columns
from sim.window.ui.widgets import following

WIDTH = 880
"""Of the room for buttons (points)."""

BOTTOM_ROW = 540
"""From the top of that room to the middle of the Back button (points)."""


class Menu(Screen):
    title = ""
    subtitle = ""
    """One short line, beside the Back button."""
    icon = ""
    colour = GREEN
    """Of the sign, as of the button that leads here."""

    def __init__(self, app: App, came_from: Screen | None = None) -> None:
        super().__init__(app)
        self.came_from = came_from

    def aim_camera(self, seconds: float) -> None:
        aim_beside_tower(self.app, seconds)

    def draw(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height / 2
        top = y - 250
        canvas.block(x, y + 22, WIDTH + 56, 650, OAK, radius=36, thickness=8)
        self._draw_sign(canvas, x, y - 306)
        if self.subtitle:
            canvas.notice(self.subtitle, x, top + BOTTOM_ROW, 17, FAINT, room=WIDTH - 260)
        self.draw_buttons(canvas, x, top)
        canvas.button("Back", x - WIDTH / 2 + 55, top + BOTTOM_ROW, self.back, width=110, height=76, icon="arrow-left")

    def _draw_sign(self, canvas: Canvas, x: float, y: float) -> None:
        canvas.block(x, y, 480, 80, self.colour, radius=22, thickness=7)
        canvas.text(self.title, x, y - 3, 34, WHITE, bold=True, room=330 if self.icon else 440)
        if self.icon:
            for side in (-1, 1):
                canvas.icon(self.icon, x + 200 * side, y - 3, 52, WHITE)

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        """About x, and from `top` down. The first is the one that Enter presses."""

    def draw_go_button(self, canvas: Canvas, label: str, on_press: OnPress, icon: str = "play") -> None:
        """Opposite the Back button."""
        x = canvas.width / 2 + WIDTH / 2 - 135
        y = canvas.height / 2 - 250 + BOTTOM_ROW
        canvas.button(label, x, y, on_press, width=270, height=76, colour=GREEN, size=28, icon=icon)

    def back(self) -> None:
        self.app.go_back()


def aim_beside_tower(app: App, seconds: float) -> None:
    """So that what stands in the middle of the table is at the right of the page."""
    app.camera.glide_to(seconds, left=-298, right=62, top=162)


def eight_places(x: float, top: float) -> list[tuple[float, float]]:
    """Two rows of four, for cards of 210 by 236."""
    return [(column, top + 120 + 248 * row) for row in range(2) for column in columns(x, WIDTH + 6, 4)]


# Names and players


BLOCKS_A_ROW = 7

MENU_KEYS = ("escape", "enter", "tab", "left", "right", "up", "down")
"""All others only type."""


class NameMenu(Menu):
    title = "Your name"
    icon = "pencil"
    colour = BLUE

    def __init__(self, app: App, came_from: Screen, name: str, on_done: Callable[[str], object]) -> None:
        super().__init__(app, came_from)
        self._old_name = name
        self._on_done = on_done
        self._typed = ""

    def type_text(self, text: str) -> None:
        if text.isprintable():
            self._add(text)
            self.app.focus = None  # Or Enter would press the block that the pointer was left on.

    def key(self, name: str) -> bool:
        if name == "backspace":
            self._rub_out()
        return name not in MENU_KEYS

    def _add(self, text: str) -> None:
        self._typed = (self._typed + text).lstrip()[:LONGEST_NAME]

    def _add_block(self, letter: str) -> None:
        begins_a_word = self._typed[-1:] in ("", " ")
        self._add(letter if begins_a_word else letter.lower())

    def _rub_out(self) -> None:
        self._typed = self._typed[:-1]

    def _finish(self) -> None:
        if name := self._typed.strip():
            self._on_done(name)
        self.back()

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Done", self._finish, icon="tick")
        canvas.card(x, top + 48, WIDTH - 14, 84, radius=22, rim=BLUE, shadow=0)
        shown = f"{self._typed}|" if self._typed else self._old_name
        canvas.text(shown, x, top + 48, 44, INK if self._typed else BLANK, bold=True, room=WIDTH - 60)
        places = [(left, top + 150 + 96 * row) for row in range(4) for left in columns(x, WIDTH, BLOCKS_A_ROW)]
        *letter_places, space_place, rub_out_place = places
        block = partial(canvas.button, width=112, height=84)
        for letter, place in zip(ascii_uppercase, letter_places, strict=True):
            block(letter, *place, partial(self._add_block, letter), size=42)
        block("Space", *space_place, partial(self._add, " "))
        block("Rub out", *rub_out_place, self._rub_out, colour=BLUE, icon="rub-out")


class PlayersMenu(Menu, ABC):
    """For a game with a list of people and bots. Each choice is remembered as it is made."""

    @property
    @abstractmethod
    def players(self) -> Sequence[Competitor]: ...

    @abstractmethod
    def remember(self, players: Sequence[Competitor]) -> None: ...

    def change(self, seat: int, key: str, value: str | Assists) -> None:
        players = list(self.players)
        players[seat] = players[seat].replace(**{key: value})
        self.remember(players)

    def change_who_plays(self, seat: int) -> None:
        self.change(seat, "plays", following([PERSON, *LEVELS], self.players[seat].plays))

    def rename(self, seat: int) -> None:
        self.app.show(NameMenu(self.app, self, self.players[seat].name, partial(self.change, seat, "name")))

    def add(self) -> None:
        taken = {player.name for player in self.players}
        name = next(name for number in count(1) if (name := f"Player {number}") not in taken)
        self.remember([*self.players, Competitor(name=name)])

    def remove(self, seat: int) -> None:
        self.remember([*self.players[:seat], *self.players[seat + 1 :]])


# Files with small pictures. Another process paints those, for a file may be slow to open.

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
        self.pages = [group[first : first + A_PAGE] for group in groups for first in range(0, len(group), A_PAGE)] or [
            []
        ]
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
        if len(self.pages) == 1:
            return
        canvas.notice(f"{self.page + 1} / {len(self.pages)}", x + 260, y, 20, bold=True)
        for label, icon, across, step in (("Page before", "arrow-left", 135, -1), ("Next page", "arrow-right", 385, 1)):
            turn = partial(self.turn_to, self.page + step)
            canvas.button(label, x + across, y, turn, width=110, height=76, colour=BLUE, icon=icon)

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
