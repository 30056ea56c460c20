"""Setting up a jungle race. Each choice is remembered as it is made."""

from functools import partial

from sim.draw.palette import TEAL
from sim.games.registry import Mode
from sim.race.bots import BOTS, HUMAN
from sim.race.rules import COLOURS
from sim.window.preferences import FEWEST_RACERS
from sim.window.render.jungle.cut_outs import SHIRTS, cut_out
from sim.window.screens.menu import WIDTH, Menu, columns
from sim.window.screens.race import RaceScreen
from sim.window.screens.race_rules import RaceRulesMenu
from sim.window.ui.canvas import Canvas
from sim.window.ui.choices import draw_tick, following
from sim.window.ui.computer import draw_player

FACES = {"random": "easy", "greedy": "medium", "strong": "hard"}
"""Each bot wears the face of a level of the duel."""


class RaceMenu(Menu):
    title = Mode.RACE.value
    colour = TEAL

    @property
    def _players(self) -> list[str]:
        return list(self.app.preferences.race.players)

    def _change(self, **keys: object) -> None:
        self.app.memory.change(race=self.app.preferences.race.replace(**keys))

    def _add(self) -> None:
        self._change(players=[*self._players, HUMAN])

    def _remove(self, seat: int) -> None:
        players = self._players
        del players[seat]
        self._change(players=players)

    def _change_player(self, seat: int) -> None:
        players = self._players
        players[seat] = following([HUMAN, *BOTS], players[seat])
        self._change(players=players)

    def _start(self) -> None:
        self.app.show(RaceScreen(self.app, self._players, self.app.preferences.race.easy))

    def _show_rules(self) -> None:
        self.app.show(RaceRulesMenu(self.app, self))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        lefts = columns(x, WIDTH + 6, len(COLOURS))
        seats = len(self._players)
        for seat in range(seats):
            self._draw_seat(canvas, seat, lefts[seat], top + 170)
        if seats < len(COLOURS):
            canvas.tile("Add", lefts[seats], top + 170, self._add, width=130, height=130, icon="plus")
        easy = self.app.preferences.race.easy
        wide_button = partial(canvas.button, width=428, height=112, size=26)
        wide_button("Rules", x - 222, top + 420, self._show_rules, icon="question")
        wide_button("Show the moves", x + 222, top + 420, partial(self._change, easy=not easy), icon="bulb")
        draw_tick(canvas, x + 412, top + 384, 38, is_on=easy)

    def _draw_seat(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        player = self._players[seat]
        canvas.card(x, y, 210, 336, radius=22, rim=SHIRTS[seat], shadow=0)
        canvas.portrait(cut_out("monkey", seat), x, y - 84, 144)
        label = "Person" if player == HUMAN else player.capitalize()
        canvas.tile(label, x, y + 76, partial(self._change_player, seat), width=180, height=156, size=19)
        draw_player(canvas, x, y + 56, 100, level=FACES.get(player), seat=seat)
        if len(self._players) > FEWEST_RACERS:
            canvas.button("Remove", x + 76, y - 138, partial(self._remove, seat), width=40, height=40, icon="cross")
