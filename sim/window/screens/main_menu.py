"""The first screen: a picture for each mode in the list of games, and a tower beside them."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from sim.draw.palette import BLUE, CORAL, GREEN, ORANGE, PLUM, ROSE, TEAL
from sim.games.registry import Mode
from sim.pieces.piece import Piece
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.stack.stances import at_ease
from sim.window.app import App, Screen
from sim.window.screens.animals import AnimalsMenu
from sim.window.screens.best import BestMenu
from sim.window.screens.duel_menus import TwoPlayersMenu, VersusMenu
from sim.window.screens.free_play import FreePlayScreen
from sim.window.screens.lesson import LessonScreen
from sim.window.screens.menu import aim_beside_tower, columns
from sim.window.screens.puzzle_gallery import PuzzleGallery
from sim.window.screens.race_menu import RaceMenu
from sim.window.screens.settings import SettingsMenu
from sim.window.screens.tournament_menu import TournamentMenu
from sim.window.screens.turns_menu import TurnsMenu
from sim.window.screens.watch_menu import WatchMenu
from sim.window.ui import menu_pictures
from sim.window.ui.canvas import Canvas, OnPress
from sim.window.ui.wood import letter_block

WIDTH = 690
GAP = 14
"""Of the buttons together, and between two (points)."""

TITLE = (("T", CORAL, 7), ("e", ORANGE, -5), ("e", GREEN, 3), ("t", TEAL, -8), ("e", BLUE, 4), ("r", PLUM, -13))
"""Each block's letter, paint and tilt (degrees)."""


class Game(NamedTuple):
    first_screen: Callable[[App], Screen]
    colour: str
    draw_picture: Callable[[Canvas, float, float], None]


GAMES = {
    Mode.VERSUS: Game(VersusMenu, VersusMenu.colour, menu_pictures.versus),
    Mode.TWO_PLAYERS: Game(TwoPlayersMenu, TwoPlayersMenu.colour, menu_pictures.two_players),
    Mode.TOURNAMENT: Game(TournamentMenu, TournamentMenu.colour, menu_pictures.tournament),
    Mode.TURNS: Game(TurnsMenu, TurnsMenu.colour, menu_pictures.turns),
    Mode.PUZZLES: Game(PuzzleGallery, PuzzleGallery.colour, menu_pictures.puzzles),
    Mode.FREE_PLAY: Game(FreePlayScreen, ROSE, menu_pictures.free_play),
    Mode.RACE: Game(RaceMenu, RaceMenu.colour, menu_pictures.race),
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
        width = WIDTH / len(modes) - GAP
        for mode, tile_x in zip(modes, columns(x, WIDTH, len(modes)), strict=True):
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
        for (label, icon, on_press), tile_x in zip(extras, columns(x, WIDTH, len(extras)), strict=True):
            canvas.tile(label, tile_x, y, on_press, width=WIDTH / len(extras) - GAP, height=124, icon=icon)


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
