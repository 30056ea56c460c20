"""The first screen, with a picture for each game; and the best results."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from sim.draw.colours import BLUE, CORAL, FAINT, GREEN, ORANGE, PLUM, ROSE, TEAL
from sim.draw.sprites import letter_block
from sim.games.registry import Mode
from sim.pieces.animals import animal
from sim.pieces.piece import Piece
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.stack.stances import at_ease
from sim.window.app import App, Screen
from sim.window.dialogs import WIDTH, Menu, aim_beside_tower, columns
from sim.window.games.duel.menus import TournamentMenu, TwoPlayersMenu, VersusMenu
from sim.window.games.duel.verdict import best_time_name
from sim.window.games.free_play import FreePlayScreen
from sim.window.games.lesson import LessonScreen
from sim.window.games.puzzles.gallery import PuzzleGallery
from sim.window.games.race.board import cut_out
from sim.window.games.race.pace import BEST_RACE
from sim.window.games.race.screen import RaceMenu
from sim.window.games.turns import TurnsMenu
from sim.window.menus.animals import AnimalsMenu
from sim.window.menus.settings import SettingsMenu
from sim.window.menus.watch import WatchMenu
from sim.window.ui.canvas import Canvas, OnPress
from sim.window.ui.cheering import best_height_name, best_pile_name
from sim.window.ui.players import draw_player

# Pictures, each of about 150 by 110 points round (x, y)


def versus(canvas: Canvas, x: float, y: float) -> None:
    draw_player(canvas, x - 52, y, 100)
    draw_player(canvas, x + 50, y - 2, 100, level="easy")


def two_players(canvas: Canvas, x: float, y: float) -> None:
    draw_player(canvas, x - 48, y, 100)
    draw_player(canvas, x + 48, y, 100, seat=1)


def tournament(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("cup", x, y - 6, 100)
    draw_player(canvas, x - 52, y + 28, 50, seat=1)
    draw_player(canvas, x + 52, y + 26, 50, level="medium")


def against_the_clock(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(animal("octopus"), x - 36, y + 30, 70)
    canvas.portrait(animal("goose"), x - 36, y - 32, 70)
    canvas.icon("clock", x + 44, y, 84)


def turns(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(animal("crocodile"), x, y + 44, 136)
    canvas.portrait(animal("elephant"), x - 22, y + 12, 60)
    canvas.portrait(animal("penguin"), x + 26, y + 12, 50)
    canvas.portrait(animal("hedgehog"), x + 2, y - 28, 52)


def puzzles(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("puzzle", x - 18, y + 22, 84, "#f6c03c")
    canvas.portrait(animal("goose"), x - 22, y - 28, 60)
    canvas.icon("apple", x + 38, y - 30, 46)


def free_play(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(animal("tiger"), x - 24, y + 24, 82)
    canvas.portrait(animal("squirrel"), x + 20, y - 26, 62, angle=-20)
    canvas.icon("finger", x + 48, y + 14, 48)


def race(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(cut_out("palm"), x + 32, y - 4, 108)
    canvas.portrait(cut_out("monkey", 2), x - 28, y + 8, 90)
    canvas.portrait(cut_out("coconut"), x + 52, y + 38, 32)


# The best results


class BestMenu(Menu):
    title = "Best"
    icon = "star"
    colour = ORANGE

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        results = [
            ("Quickest tower", against_the_clock, best_time_name(self.app.options.pieces), "{:.1f} s"),
            ("Highest tower", free_play, best_height_name(self.app.options.whole_set), "{:.0f} mm"),
            ("Highest pile", turns, best_pile_name(self.app.options.whole_set), "{:.0f} mm"),
            ("Shortest race", race, BEST_RACE, "{:.0f} rounds"),
        ]
        for (title, draw_picture, name, form), card_x in zip(results, columns(x, WIDTH, len(results)), strict=True):
            best = self.app.preferences.best.get(name)
            canvas.card(card_x, top + 244, WIDTH / len(results) - 16, 440, radius=26, shadow=0)
            draw_picture(canvas, card_x, top + 116)
            canvas.text(title, card_x, top + 216, 24, bold=True, room=186)
            if best is None:
                canvas.text("☆", card_x, top + 306, 120, FAINT)
                canvas.text("Not yet", card_x, top + 406, 24, FAINT)
            else:
                canvas.icon("star", card_x, top + 306, 110)
                canvas.text(form.format(best), card_x, top + 406, 40, bold=True, room=186)


# The main menu

GAMES_WIDTH = 690
GAP = 14
"""Of the buttons together, and between two (points)."""

TITLE = (("T", CORAL, 7), ("e", ORANGE, -5), ("e", GREEN, 3), ("t", TEAL, -8), ("e", BLUE, 4), ("r", PLUM, -13))
"""Each block's letter, paint and tilt (degrees)."""


class Game(NamedTuple):
    first_screen: Callable[[App], Screen]
    colour: str
    draw_picture: Callable[[Canvas, float, float], None]


GAMES = {
    Mode.VERSUS: Game(VersusMenu, VersusMenu.colour, versus),
    Mode.TWO_PLAYERS: Game(TwoPlayersMenu, TwoPlayersMenu.colour, two_players),
    Mode.TOURNAMENT: Game(TournamentMenu, TournamentMenu.colour, tournament),
    Mode.TURNS: Game(TurnsMenu, TurnsMenu.colour, turns),
    Mode.PUZZLES: Game(PuzzleGallery, PuzzleGallery.colour, puzzles),
    Mode.FREE_PLAY: Game(FreePlayScreen, ROSE, free_play),
    Mode.RACE: Game(RaceMenu, RaceMenu.colour, race),
}
"""They are shared out between two rows, which have room for three and four."""


def begin_mode(app: App, mode: Mode) -> None:
    app.show(GAMES[mode].first_screen(app))
    app.mode = mode


class MainMenu(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._shown_for = 0.0
        app.mode = Mode.FREE_PLAY

    def update(self, seconds: float) -> None:
        if not self.app.preferences.calm:
            self._shown_for += seconds

    def aim_camera(self, seconds: float) -> None:
        aim_beside_tower(self.app, seconds)
        self.app.camera.yaw = -8 + 7 * math.sin(self._shown_for / 3)

    def back(self) -> None:
        """Go to Quit, but do not press it."""
        self.app.focus = len(self.app.picture().buttons) - 1

    def _open(self, screen: Callable[[App], Screen]) -> None:
        self.app.show(screen(self.app))

    def _continue(self, mode: Mode) -> None:
        self.app.mode = mode
        self.app.show(self.app.waiting.pop(mode))

    def draw(self, canvas: Canvas) -> None:
        canvas.pieces(_showpiece(self.app.options.pieces))
        x = canvas.width / 2 - 122
        y = canvas.height / 2
        for letter_x, letter in zip(columns(x, 564, len(TITLE)), TITLE, strict=True):
            canvas.painting(letter_block, letter_x, y - 286, 86, *letter)
        if self.app.waiting:
            self._draw_waiting(canvas, x + 464, y + 268)
        modes = list(Mode)
        half = len(modes) // 2
        self._draw_games(canvas, modes[:half], x, y - 115)
        self._draw_games(canvas, modes[half:], x, y + 92)
        self._draw_extras(canvas, x, y + 268)

    def _draw_waiting(self, canvas: Canvas, x: float, y: float) -> None:
        """Each game has the colour of its mode. The latest is the lowest and the largest."""
        latest, *earlier = reversed(self.app.waiting)
        go_on = partial(self._continue, latest)
        canvas.tile("Continue", x, y, go_on, width=212, height=124, colour=GAMES[latest].colour, size=22, icon="play")
        for row, mode in enumerate(earlier):
            go_on = partial(self._continue, mode)
            colour = GAMES[mode].colour
            canvas.button(mode.value, x, y - 104 - 70 * row, go_on, width=212, height=60, colour=colour, icon="play")

    def _draw_games(self, canvas: Canvas, modes: Sequence[Mode], x: float, y: float) -> None:
        width = GAMES_WIDTH / len(modes) - GAP
        for mode, tile_x in zip(modes, columns(x, GAMES_WIDTH, len(modes)), strict=True):
            game = GAMES[mode]
            begin = partial(begin_mode, self.app, mode)
            canvas.tile(mode.value, tile_x, y, begin, width=width, height=192, colour=game.colour, size=23)
            game.draw_picture(canvas, tile_x, y - 22)

    def _draw_extras(self, canvas: Canvas, x: float, y: float) -> None:
        extras: list[tuple[str, str, OnPress]] = [
            ("Learn", "learn", partial(self._open, LessonScreen)),
            ("Animals", "paw", partial(self._open, AnimalsMenu)),
            ("Watch", "television", partial(self._open, WatchMenu)),
            ("Best", "star", partial(self._open, BestMenu)),
            ("Settings", "gear", partial(self._open, SettingsMenu)),
            ("Quit", "door", self.app.quit_or_ask),
        ]
        for (label, icon, on_press), tile_x in zip(extras, columns(x, GAMES_WIDTH, len(extras)), strict=True):
            canvas.tile(label, tile_x, y, on_press, width=GAMES_WIDTH / len(extras) - GAP, height=124, icon=icon)


@cache
def _showpiece(pieces: tuple[Piece, ...]) -> Layout:
    """Our animals in a tower, or the first four of the player's own in a row from front to back."""
    tower = simulate(load("first-tower")).scene.layout
    if {placed.piece for placed in tower} == set(pieces):
        return tower
    row = []
    for piece, y in zip(pieces, (-100.0, -20.0, 70.0, 180.0), strict=False):
        row.append(Placed(piece.name, piece, at_ease(piece)._replace(x=y / 3, y=y)))
    return tuple(row)
