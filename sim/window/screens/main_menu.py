"""The first screen: a button for each mode in the list of games."""

from functools import partial

from sim.games.registry import Mode
from sim.window.app import Screen
from sim.window.render.colours import BLUE, GREEN, PAPER
from sim.window.screens.duel_menus import TournamentMenu, TwoPlayersMenu, VersusMenu
from sim.window.screens.free_play import FreePlayScreen
from sim.window.screens.menu import Menu
from sim.window.screens.race_menu import RaceMenu
from sim.window.screens.watch_menu import WatchMenu
from sim.window.ui.canvas import Canvas

FIRST_SCREENS: dict[Mode, type[Screen]] = {
    Mode.VERSUS: VersusMenu,
    Mode.TWO_PLAYERS: TwoPlayersMenu,
    Mode.TOURNAMENT: TournamentMenu,
    Mode.FREE_PLAY: FreePlayScreen,
    Mode.RACE: RaceMenu,
}


class MainMenu(Menu):
    title = "Teeter"
    title_size = 64
    subtitle = "Stack the animals. Be quick, but be careful!"
    has_back_button = False

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        def draw_row(row: int, label: str, screen: type[Screen], colour: str) -> None:
            y = top - 6 + 72 * row
            canvas.button(label, x, y, partial(self._open, screen), width=400, height=60, colour=colour, size=25)

        for row, mode in enumerate(Mode):
            draw_row(row, mode.value, FIRST_SCREENS[mode], GREEN if row == 0 else BLUE)
        draw_row(len(Mode), "Watch", WatchMenu, PAPER)
        canvas.button("Quit", x, top + 428, self.app.quit, width=160, height=48, size=18)

    def _open(self, screen: type[Screen]) -> None:
        self.app.show(screen(self.app))

    def back(self) -> None:
        """Go to Quit, but do not press it."""
        self.app.focus = len(self.app.picture().buttons) - 1
