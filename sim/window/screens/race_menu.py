"""Setting up a jungle race."""

from functools import partial

from sim.games.registry import Mode
from sim.race.bots import BOTS, HUMAN
from sim.race.rules import COLOURS
from sim.window.app import App
from sim.window.render.colours import FAINT, GREEN
from sim.window.render.jungle.cut_outs import cut_out
from sim.window.screens.menu import BOTTOM_ROW, Menu
from sim.window.screens.race import RaceScreen
from sim.window.ui.canvas import Canvas

FEWEST_PLAYERS = 2


class RaceMenu(Menu):
    title = Mode.RACE.value
    subtitle = "Run round for three coconuts, and mind the tiger!"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.players = [HUMAN, "greedy"]
        self.easy = False

    def _add_player(self) -> None:
        self.players.append(HUMAN)

    def _change_player(self, seat: int) -> None:
        """To each kind in turn. After the last kind, the last seat is emptied."""
        kinds = [HUMAN, *BOTS]
        following = kinds.index(self.players[seat]) + 1
        can_be_emptied = seat == len(self.players) - 1 and len(self.players) > FEWEST_PLAYERS
        if following == len(kinds) and can_be_emptied:
            self.players.pop()
        else:
            self.players[seat] = kinds[following % len(kinds)]

    def _toggle_rules(self) -> None:
        self.easy = not self.easy

    def _start(self) -> None:
        self.app.show(RaceScreen(self.app, self.players, self.easy))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        canvas.button("Start", x + 110, top + BOTTOM_ROW, self._start, width=250, colour=GREEN)
        for seat in range(min(len(self.players) + 1, len(COLOURS))):
            self._draw_seat(canvas, seat, x, top + 66 * seat)
        rules = "Small children: moves are shown" if self.easy else "Full rules: touched means moved"
        canvas.button(rules, x, top + 290, self._toggle_rules, width=400, size=18)
        if self.easy:
            canvas.text("Nobody is sent back for a wrong touch.", x, top + 340, 15, FAINT)

    def _draw_seat(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        canvas.portrait(cut_out("monkey", seat), x - 175, y, 60)
        if seat == len(self.players):
            canvas.button("+ Add a player", x + 40, y, self._add_player, width=320, size=19)
        else:
            kind = self.players[seat]
            label = "Person" if kind == HUMAN else f"Computer: {kind}"
            canvas.button(label, x + 40, y, partial(self._change_player, seat), width=320, size=19)
