"""Spelling a name: by typing, or from blocks with the mouse or a gamepad."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from string import ascii_uppercase

from sim.draw.palette import BLANK, BLUE, INK
from sim.play.assistant import Assists
from sim.window.app import App, Screen
from sim.window.preferences import PERSON, Competitor
from sim.window.render.robots import ROBOTS
from sim.window.screens.menu import WIDTH, Menu, columns
from sim.window.ui.canvas import Canvas
from sim.window.ui.choices import following

LONGEST_NAME = 14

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
        self.change(seat, "plays", following([PERSON, *ROBOTS], self.players[seat].plays))

    def rename(self, seat: int) -> None:
        self.app.show(NameMenu(self.app, self, self.players[seat].name, partial(self.change, seat, "name")))

    def add(self) -> None:
        taken = {player.name for player in self.players}
        name = next(name for number in count(1) if (name := f"Player {number}") not in taken)
        self.remember([*self.players, Competitor(name=name)])

    def remove(self, seat: int) -> None:
        self.remember([*self.players[:seat], *self.players[seat + 1 :]])
