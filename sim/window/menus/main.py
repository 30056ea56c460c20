"""The first screen, with a picture for each game; and the best results."""

import math
import threading
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from sim.draw.colours import BLUE, CORAL, FAINT, GREEN, ORANGE, PLUM, ROSE, TEAL, WHITE
from sim.draw.sprites import letter_block
from sim.games.registry import Mode
from sim.games.turns.challenges import best_name_of, streak
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.models import model_of
from sim.pieces.piece import Piece
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.stack.stances import at_ease, stances
from sim.window.album import Unfinished
from sim.window.app import App, Screen
from sim.window.dialogs import WIDTH, Menu, aim_beside_tower
from sim.window.games.duel.menus import TournamentMenu, TwoPlayersMenu, VersusMenu
from sim.window.games.duel.screen import DuelScreen
from sim.window.games.duel.table import coin, die
from sim.window.games.duel.verdict import best_time_name
from sim.window.games.free_play import FreePlayScreen
from sim.window.games.lesson import LessonScreen
from sim.window.games.puzzles import gallery
from sim.window.games.puzzles.gallery import PuzzleGallery
from sim.window.games.race.board import cut_out
from sim.window.games.race.pace import BEST_RACE
from sim.window.games.race.screen import RaceMenu, RaceScreen
from sim.window.games.turns import challenges
from sim.window.games.turns.challenges import ClimbScreen, DailyScreen
from sim.window.games.turns.menu import TurnsMenu
from sim.window.menus.album import AlbumMenu
from sim.window.menus.animals import AnimalsMenu
from sim.window.menus.settings import SettingsMenu
from sim.window.menus.sharing import open_sharing
from sim.window.preferences import Options
from sim.window.ui.canvas import Canvas, OnPress, columns
from sim.window.ui.cheering import best_climb_name, best_height_name, best_pile_name, height_in_words
from sim.window.ui.players import ROBOTS, draw_player, hand

# Pictures, each of about 150 by 110 points round (x, y)


def versus(canvas: Canvas, x: float, y: float) -> None:
    draw_player(canvas, x - 40, y + 6, 84)
    draw_player(canvas, x + 38, y + 4, 80, level="easy")


def two_players(canvas: Canvas, x: float, y: float) -> None:
    draw_player(canvas, x - 38, y + 6, 86)
    draw_player(canvas, x + 38, y + 6, 86, seat=1)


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


def daily(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("sun", x + 44, y - 30, 64)
    canvas.card(x - 10, y + 6, 96, 96, radius=16, shadow=3)
    canvas.text(f"{date.today():%b}", x - 10, y - 22, 20, CORAL, bold=True)
    canvas.text(str(date.today().day), x - 10, y + 18, 48, bold=True)


def climb(canvas: Canvas, x: float, y: float) -> None:
    canvas.icon("cloud", x - 32, y + 40, 86)
    canvas.icon("cloud", x + 28, y + 4, 96)
    canvas.portrait(animal("giraffe"), x + 28, y - 34, 60)
    canvas.portrait(animal("penguin"), x - 34, y + 8, 48)


def race(canvas: Canvas, x: float, y: float) -> None:
    canvas.portrait(cut_out("palm"), x + 32, y - 4, 108)
    canvas.portrait(cut_out("monkey", 2), x - 28, y + 8, 90)
    canvas.portrait(cut_out("coconut"), x + 52, y + 38, 32)


DrawPicture = Callable[[Canvas, float, float], None]

# The best results


class BestMenu(Menu):
    title = "Best"
    icon = "trophy"
    colour = ORANGE

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        options = self.app.options
        results: list[tuple[str, DrawPicture, str, Callable[[float], str]]] = [
            ("Quickest tower", against_the_clock, best_time_name(options.pieces), "{:.1f} s".format),
            ("Highest tower", free_play, best_height_name(options.whole_set), height_in_words),
            ("Highest pile", turns, best_pile_name(options.whole_set), height_in_words),
            ("Today's pile", daily, best_name_of(date.today()), height_in_words),
            ("Highest climb", climb, best_climb_name(options.whole_set), height_in_words),
            ("Shortest race", race, BEST_RACE, "{:.0f} rounds".format),
        ]
        places = [(left, top + 120 + 248 * row) for row in range(2) for left in columns(x, WIDTH, 3)]
        for (title, draw_picture, name, in_words), (left, y) in zip(results, places, strict=True):
            best = self.app.preferences.best.get(name)
            canvas.card(left, y, WIDTH / 3 - 14, 236, radius=26, shadow=0)
            draw_picture(canvas, left, y - 48)
            canvas.text(title, left, y + 40, 22, bold=True)
            canvas.text(
                "Not yet" if best is None else in_words(best),
                left,
                y + 82,
                34,
                FAINT if best is None else GREEN,
                bold=True,
            )


# The main menu

GAMES_WIDTH = 720
GAP = 14
"""Of the buttons together, and between two (points)."""

TITLE = (("T", CORAL, 7), ("e", ORANGE, -5), ("e", GREEN, 3), ("t", TEAL, -8), ("e", BLUE, 4), ("r", PLUM, -13))
"""Each block's letter, paint and tilt (degrees)."""


class Game(NamedTuple):
    first_screen: Callable[[App], Screen]
    taken_up: Callable[[App, Unfinished], Screen]
    colour: str
    draw_picture: DrawPicture


GAMES = {
    Mode.TURNS: Game(TurnsMenu, challenges.taken_up, TurnsMenu.colour, turns),
    Mode.VERSUS: Game(VersusMenu, DuelScreen.taken_up, VersusMenu.colour, versus),
    Mode.TWO_PLAYERS: Game(TwoPlayersMenu, DuelScreen.taken_up, TwoPlayersMenu.colour, two_players),
    Mode.PUZZLES: Game(PuzzleGallery, gallery.taken_up, PuzzleGallery.colour, puzzles),
    Mode.DAILY: Game(DailyScreen, challenges.taken_up, CORAL, daily),
    Mode.CLIMB: Game(ClimbScreen, challenges.taken_up, PLUM, climb),
    Mode.FREE_PLAY: Game(FreePlayScreen, FreePlayScreen.taken_up, ROSE, free_play),
    Mode.RACE: Game(RaceMenu, RaceScreen.taken_up, RaceMenu.colour, race),
    Mode.TOURNAMENT: Game(TournamentMenu, DuelScreen.taken_up, TournamentMenu.colour, two_players),
}
"""The first eight have tiles, in two rows. A tournament is begun from the menu for two players."""


def begin_mode(app: App, mode: Mode) -> None:
    app.begin(mode, partial(GAMES[mode].first_screen, app))


class MainMenu(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._shown_for = 0.0
        self._unfinished = app.album.unfinished()
        app.restore = lambda mode, saved: GAMES[mode].taken_up(app, saved)
        app.open_sharing = partial(open_sharing, app)

    def update(self, seconds: float) -> None:
        if not self.app.preferences.calm:
            self._shown_for += seconds

    def aim_camera(self, seconds: float) -> None:
        aim_beside_tower(self.app, seconds)
        self.app.camera.yaw = -8 + 7 * math.sin(self._shown_for / 3)

    def back(self) -> None:
        """Go to Quit, but do not press it."""
        self.app.focus = [button.label for button in self.app.picture().buttons].index("Quit")

    def _open(self, screen: Callable[[App], Screen]) -> None:
        self.app.show(screen(self.app))

    def draw(self, canvas: Canvas) -> None:
        canvas.pieces(_showpiece(self.app.options.pieces))
        x = canvas.width / 2 - 112
        y = canvas.height / 2
        for letter_x, letter in zip(columns(x, 564, len(TITLE)), TITLE, strict=True):
            canvas.painting(letter_block, letter_x, y - 286, 86, *letter)
        for mode in self._unfinished[:1]:
            go_on = partial(self.app.take_up, mode)
            canvas.tile("Continue", x + 472, y + 268, go_on, width=206, height=124, colour=GAMES[mode].colour, size=22)
            canvas.icon("play", x + 472, y + 236, 44, WHITE)
            canvas.text(mode.value, x + 472, y + 275, 16, WHITE)
        modes = list(GAMES)
        self._draw_games(canvas, modes[:4], x, y - 115)
        self._draw_games(canvas, modes[4:8], x, y + 92)
        self._draw_extras(canvas, x, y + 268)

    def _draw_games(self, canvas: Canvas, modes: Sequence[Mode], x: float, y: float) -> None:
        width = GAMES_WIDTH / len(modes) - GAP
        for mode, tile_x in zip(modes, columns(x, GAMES_WIDTH, len(modes)), strict=True):
            game = GAMES[mode]
            begin = partial(begin_mode, self.app, mode)
            canvas.tile(mode.value, tile_x, y, begin, width=width, height=192, colour=game.colour, size=21)
            game.draw_picture(canvas, tile_x, y - 22)
            if mode is Mode.DAILY and (days := streak(self.app.preferences.best, date.today())):
                canvas.notice(f"{days} day{'s' * (days > 1)}", tile_x + 44, y + 34, 15, CORAL, bold=True)

    def _draw_extras(self, canvas: Canvas, x: float, y: float) -> None:
        extras: list[tuple[str, str, OnPress]] = [
            ("Learn", "learn", partial(self._open, LessonScreen)),
            ("Animals", "paw", partial(self._open, AnimalsMenu)),
            ("Album", "album", partial(self._open, AlbumMenu)),
            ("Best", "trophy", partial(self._open, BestMenu)),
            ("Phones", "phone", self.app.open_sharing),
            ("Settings", "gear", partial(self._open, SettingsMenu)),
            ("Quit", "door", self.app.quit_or_ask),
        ]
        for (label, icon, on_press), tile_x in zip(extras, columns(x, GAMES_WIDTH, len(extras)), strict=True):
            canvas.tile(label, tile_x, y, on_press, width=GAMES_WIDTH / len(extras) - 10, height=124, icon=icon)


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


def prepare_in_background(options: Options) -> None:
    """Paint the wood that games will show, while the player is still choosing one."""

    def prepare() -> None:
        for piece in options.whole_set:
            model_of(piece)
            stances(piece)
        for robot in ROBOTS.values():
            hand(robot.colour)
        if len(options.pieces) == len(ANIMALS):
            die(options.pieces, None)
            for counted in range(len(ANIMALS) + 1):  # Each animal, and the question mark.
                die(options.pieces, counted)
        coin()

    threading.Thread(target=prepare, daemon=True).start()
