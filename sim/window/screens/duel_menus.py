"""Setting up a match or a tournament."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from sim.games.duel.bot import LEVELS
from sim.games.registry import Mode
from sim.window.app import App
from sim.window.render.colours import BLUE, GREEN, PAPER
from sim.window.screens.duel import PERSON, DuelScreen, Entry
from sim.window.screens.menu import BOTTOM_ROW, Menu
from sim.window.ui.canvas import Canvas

HEAD_STARTS = (0, 5, 10, 20, 40)
"""In seconds."""

FEWEST_ENTRIES = 3
MOST_ENTRIES = 7
LONGEST_NAME = 14

ENDS_TYPING = ("enter", "escape", "tab", "up", "down")

Choice = TypeVar("Choice")


def _following(choices: Sequence[Choice], choice: Choice) -> Choice:
    """After the last comes the first."""
    return choices[(choices.index(choice) + 1) % len(choices)]


class MatchMenu(Menu):
    subtitle = "Build the tower that the dice show, then press STOP!"
    head_start = 0

    def _next_head_start(self) -> None:
        self.head_start = _following(HEAD_STARTS, self.head_start)

    def draw_head_start(self, canvas: Canvas, whose: str, x: float, y: float) -> None:
        length = f"{self.head_start} s" if self.head_start else "none"
        canvas.button(f"Head start for {whose}: {length}", x, y, self._next_head_start, width=400, size=18)

    def start(self, *entries: Entry) -> None:
        self.app.show(DuelScreen(self.app, "match", entries, self.head_start))


class VersusMenu(MatchMenu):
    title = Mode.VERSUS.value

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        for row, level in enumerate(LEVELS):
            stars = "★" * (row + 1)
            label = f"{stars} {level.capitalize()}"
            start = partial(self.start, Entry("Player", PERSON), Entry("Computer", level))
            colour = GREEN if row == 0 else BLUE
            canvas.button(label, x, top + 20 + 92 * row, start, width=400, height=74, colour=colour, size=27)
        self.draw_head_start(canvas, "you", x, top + 316)


class TwoPlayersMenu(MatchMenu):
    title = Mode.TWO_PLAYERS.value

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        canvas.text("Left: W A S D and Space, or the mouse.", x, top + 10, 19)
        canvas.text("Right: the arrows and Enter, or the mouse.", x, top + 46, 19)
        canvas.text("Three coins win.", x, top + 82, 19)
        start = partial(self.start, Entry("Left", PERSON), Entry("Right", PERSON))
        canvas.button("Start", x, top + 190, start, width=400, height=74, colour=GREEN, size=27)
        self.draw_head_start(canvas, "Left", x, top + 286)


class TournamentMenu(Menu):
    title = Mode.TOURNAMENT.value
    subtitle = "Each pair plays two duels. Choose a name to change it."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.entries = [Entry("Player 1", PERSON), Entry("Player 2", PERSON), Entry("Player 3", "easy")]
        self._typing_in: int | None = None
        """The row whose name is being changed."""
        self._typed = ""

    def _begin_typing(self, row: int) -> None:
        self._end_typing()
        self._typing_in = row

    def _end_typing(self) -> None:
        row = self._typing_in
        name = self._typed.strip()
        if row is not None and name:
            self.entries[row] = self.entries[row]._replace(name=name)
        self._typing_in = None
        self._typed = ""

    def type_text(self, text: str) -> None:
        if self._typing_in is not None and text.isprintable():
            self._typed = (self._typed + text).lstrip()[:LONGEST_NAME]

    def key(self, name: str) -> bool:
        if self._typing_in is None:
            return False
        if name == "backspace":
            self._typed = self._typed[:-1]
        elif name in ENDS_TYPING:
            self._end_typing()
        return True

    def _change_player(self, row: int) -> None:
        entry = self.entries[row]
        self.entries[row] = entry._replace(plays=_following([PERSON, *LEVELS], entry.plays))

    def _add(self) -> None:
        self._end_typing()
        if len(self.entries) < MOST_ENTRIES:
            self.entries.append(Entry(f"Player {len(self.entries) + 1}", "easy"))

    def _remove(self) -> None:
        self._end_typing()
        if len(self.entries) > FEWEST_ENTRIES:
            self.entries.pop()

    def _start(self) -> None:
        self._end_typing()
        self.app.show(DuelScreen(self.app, "tournament", self.entries))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        canvas.button("Start", x + 110, top + BOTTOM_ROW, self._start, width=250, colour=GREEN)
        for row in range(len(self.entries)):
            self._draw_entry(canvas, row, x, top - 12 + 48 * row)
        canvas.button("+ Add", x - 70, top + 345, self._add, width=128, height=42, size=16)
        canvas.button("− Remove", x + 70, top + 345, self._remove, width=128, height=42, size=16)

    def _draw_entry(self, canvas: Canvas, row: int, x: float, y: float) -> None:
        entry = self.entries[row]
        typing = self._typing_in == row
        name = f"{self._typed}|" if typing else entry.name
        colour = BLUE if typing else PAPER
        canvas.button(name, x - 110, y, partial(self._begin_typing, row), width=250, height=40, size=18, colour=colour)
        player = "Person" if entry.plays == PERSON else f"Computer: {entry.plays}"
        canvas.button(player, x + 132, y, partial(self._change_player, row), width=206, height=40, size=16)
