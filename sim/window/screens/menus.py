"""The main menu, and the pages that set up each mode."""

import math
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from sim.files.catalogue import bundled
from sim.games.duel.bot import LEVELS
from sim.pieces.piece import Piece
from sim.race.bots import BOTS, HUMAN
from sim.race.rules import COLOURS
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.stack.stances import at_ease
from sim.window import jungle
from sim.window.app import App, Screen
from sim.window.race_screen import RaceScreen
from sim.window.reels import open_reel
from sim.window.render.art import BLUE, FAINT, GREEN, PAPER
from sim.window.render.picture import Picture
from sim.window.screens.duel import PERSON, DuelScreen, Entry
from sim.window.screens.free_play import FreePlay
from sim.window.screens.watch import Watch

HEAD_STARTS = (0, 5, 10, 20, 40)
"""Seconds."""

MOST_ENTRIES, LONGEST_NAME, FILES_A_PAGE = 7, 14, 14


@cache
def _showpiece(pieces: tuple[Piece, ...]) -> Layout:
    """Our animals in a tower, or the player's own in a row."""
    tower = simulate(load("first-tower")).scene.layout
    if {placed.piece for placed in tower} == set(pieces):
        return tower
    rows = zip(pieces, pairwise(range(-200, 201, 100)), strict=True)
    return tuple(
        Placed(piece.name, piece, at_ease(piece)._replace(y=(a + b) / 2, x=(a + b) / 8)) for piece, (a, b) in rows
    )


class Page(Screen):
    """A column of buttons, with a tower beside it."""

    title, subtitle = "", ""
    _clock = 0.0

    def update(self, seconds: float) -> None:
        self._clock += seconds
        camera = self.app.camera
        camera.show(-130, -30, 162, seconds)
        camera.yaw = -8 + 7 * math.sin(self._clock / 3)

    def draw(self, picture: Picture) -> None:
        picture.pieces(_showpiece(self.app.options.pieces))
        x, y = picture.width / 2 - 170, picture.height / 2
        picture.card(x, y, 540, 660, radius=34, shadow=10)
        picture.text(self.title, x, y - 268, 64 if isinstance(self, MainMenu) else 36, GREEN, bold=True, room=490)
        picture.text(self.subtitle, x, y - 214, 17, FAINT, room=500)
        self.draw_buttons(picture, x, y - 150)
        if not isinstance(self, MainMenu):
            picture.button("Back", x - 165, y + 282, self.escape, width=140, height=48, size=18)

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None: ...

    def escape(self) -> None:
        self.app.go_home()


class MainMenu(Page):
    title, subtitle = "Teeter", "Stack the animals. Be quick, but be careful!"

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None:
        modes = (
            ("Play the computer", Versus, GREEN),
            ("Two players", TwoPlayers, BLUE),
            ("Tournament", Entries, BLUE),
            ("Free play", FreePlay, BLUE),
            ("Jungle race", Racers, BLUE),
            ("Watch", Files, PAPER),
        )
        for number, (label, screen, colour) in enumerate(modes):
            picture.button(
                label,
                x,
                y - 6 + 72 * number,
                partial(self._open, screen),
                width=400,
                height=60,
                colour=colour,
                size=25,
            )
        picture.button("Quit", x, y + 428, self.app.quit, width=160, height=48, size=18)

    def _open(self, screen: type[Screen]) -> None:
        self.app.show(screen(self.app))

    def escape(self) -> None:
        self.app.focus = len(self.app.picture().buttons) - 1


class Setup(Page):
    head_start = 0

    def _next_head_start(self) -> None:
        self.head_start = HEAD_STARTS[(HEAD_STARTS.index(self.head_start) + 1) % len(HEAD_STARTS)]

    def draw_head_start(self, picture: Picture, whose: str, x: float, y: float) -> None:
        label = f"Head start for {whose}: {f'{self.head_start} s' if self.head_start else 'none'}"
        picture.button(label, x, y, self._next_head_start, width=400, size=18)

    def start(self, *entries: Entry) -> None:
        self.app.show(DuelScreen(self.app, "match", entries, self.head_start))


class Versus(Setup):
    title, subtitle = "Play the computer", "Build the tower that the dice show, then press STOP!"

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None:
        for number, level in enumerate(LEVELS):
            start = partial(self.start, Entry("Player", PERSON), Entry("Computer", level))
            label = f"{'★' * (number + 1)} {level.capitalize()}"
            picture.button(
                label, x, y + 20 + 92 * number, start, width=400, height=74, colour=BLUE if number else GREEN, size=27
            )
        self.draw_head_start(picture, "you", x, y + 316)


class TwoPlayers(Setup):
    title, subtitle = "Two players", "Build the tower that the dice show, then press STOP!"

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None:
        lines = (
            "Left: W A S D and Space, or the mouse.",
            "Right: the arrows and Enter, or the mouse.",
            "Three coins win.",
        )
        for number, line in enumerate(lines):
            picture.text(line, x, y + 10 + 36 * number, 19)
        start = partial(self.start, Entry("Left", PERSON), Entry("Right", PERSON))
        picture.button("Start", x, y + 190, start, width=400, height=74, colour=GREEN, size=27)
        self.draw_head_start(picture, "Left", x, y + 286)


class Entries(Page):
    title, subtitle = "Tournament", "Each pair plays two duels. Choose a name to change it."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.entries = [Entry("Player 1", PERSON), Entry("Player 2", PERSON), Entry("Player 3", "easy")]
        self._typing: int | None = None
        self._typed = ""

    def _edit(self, number: int | None) -> None:
        if self._typing is not None and self._typed.strip():
            self.entries[self._typing] = self.entries[self._typing]._replace(name=self._typed.strip())
        self._typing, self._typed = number, ""

    def type(self, text: str) -> None:
        if self._typing is not None and text.isprintable():
            self._typed = (self._typed + text).lstrip()[:LONGEST_NAME]

    def key(self, name: str) -> bool:
        if self._typing is None:
            return False
        if name == "backspace":
            self._typed = self._typed[:-1]
        elif name in ("enter", "escape", "tab", "up", "down"):
            self._edit(None)
        return True

    def _change(self, number: int) -> None:
        kinds = [PERSON, *LEVELS, PERSON]
        self.entries[number] = self.entries[number]._replace(plays=kinds[kinds.index(self.entries[number].plays) + 1])

    def _resize(self, count: int) -> None:
        self._edit(None)
        self.entries = [*self.entries, Entry(f"Player {count}", "easy")][: min(max(count, 3), MOST_ENTRIES)]

    def _start(self) -> None:
        self._edit(None)
        self.app.show(DuelScreen(self.app, "tournament", self.entries))

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None:
        picture.button("Start", x + 110, y + 432, self._start, width=250, colour=GREEN)
        for number, (name, plays) in enumerate(self.entries):
            row, typing = y - 12 + 48 * number, self._typing == number
            label = f"{self._typed}|" if typing else name
            picture.button(
                label,
                x - 110,
                row,
                partial(self._edit, number),
                width=250,
                height=40,
                size=18,
                colour=BLUE if typing else PAPER,
            )
            kind = "Person" if plays == PERSON else f"Computer: {plays}"
            picture.button(kind, x + 132, row, partial(self._change, number), width=206, height=40, size=16)
        for label, across, more in (("+ Add", x - 70, 1), ("− Remove", x + 70, -1)):
            picture.button(
                label, across, y + 345, partial(self._resize, len(self.entries) + more), width=128, height=42, size=16
            )


class Racers(Page):
    title, subtitle = "Jungle race", "Run round for three coconuts, and mind the tiger!"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.players, self.easy = [HUMAN, "greedy"], False

    def _change(self, seat: int) -> None:
        """Only the last seat can be emptied, and only the next one filled."""
        kinds = [HUMAN, *BOTS, *([] if 1 < seat == len(self.players) - 1 else [HUMAN])]
        following = kinds.index(self.players[seat]) + 1 if seat < len(self.players) else 0
        self.players[seat : seat + 1] = kinds[following : following + 1]

    def _toggle(self) -> None:
        self.easy = not self.easy

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None:
        start = partial(RaceScreen, self.app, self.players, self.easy)
        picture.button("Start", x + 110, y + 432, lambda: self.app.show(start()), width=250, colour=GREEN)
        for seat, kind in enumerate([*self.players, ""][: len(COLOURS)]):
            label = "+ Add a player" if not kind else "Person" if kind == HUMAN else f"Computer: {kind}"
            picture.portrait(jungle.cut_out("monkey", seat), x - 175, y + 66 * seat, 60)
            picture.button(label, x + 40, y + 66 * seat, partial(self._change, seat), width=320, size=19)
        label = "Small children: moves are shown" if self.easy else "Full rules: touched means moved"
        picture.button(label, x, y + 290, self._toggle, width=400, size=18)
        picture.text("Nobody is sent back for a wrong touch." * self.easy, x, y + 340, 15, FAINT)


class Files(Page):
    title, subtitle = "Watch", "Games and towers in this folder, then our own scenarios."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        own = [path.name for path in sorted(Path().glob("[!.]*")) if path.suffix.lower() in (".toml", ".teeter")]
        self._names, self._first = [*(name for name in own if name != "pyproject.toml"), *bundled()], 0

    def _watch(self, name: str) -> None:
        self.app.show(Watch(self.app, open_reel(name)))

    def _turn(self) -> None:
        self._first = (self._first + FILES_A_PAGE) * (self._first + FILES_A_PAGE < len(self._names))

    def draw_buttons(self, picture: Picture, x: float, y: float) -> None:
        for number, name in enumerate(self._names[self._first : self._first + FILES_A_PAGE]):
            across, down = x + 250 * (number % 2 - 0.5), y - 6 + 56 * (number // 2)
            picture.button(name, across, down, partial(self._watch, name), width=238, height=46, size=16)
        picture.button("More…", x + 165, y + 432, self._turn, width=140, height=48, size=18)
