"""Choosing who takes turns."""

from collections.abc import Sequence
from functools import partial

from sim.draw.colours import GOLD, ORANGE, PAPER
from sim.games.registry import Mode
from sim.games.turns.report import MOST_PLAYERS
from sim.window.dialogs import WIDTH, PlayersMenu
from sim.window.games.turns.screen import TurnsScreen
from sim.window.preferences import Competitor
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.players import SEATS, draw_level, draw_player
from sim.window.ui.widgets import ASSISTS, draw_switch, draw_tick


class TurnsMenu(PlayersMenu):
    title = Mode.TURNS.value
    colour = ORANGE

    @property
    def players(self) -> Sequence[Competitor]:
        return self.app.preferences.turns.players

    def remember(self, players: Sequence[Competitor]) -> None:
        self._set(players=players)

    def _set(self, **keys: object) -> None:
        self.app.memory.change(turns=self.app.preferences.turns.replace(**keys))

    def _start(self) -> None:
        self.app.show(TurnsScreen.dealt(self.app, self.players, team=self.app.preferences.turns.team))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        places = columns(x, WIDTH + 6, MOST_PLAYERS)
        seats = len(self.players)
        for seat in range(seats):
            self._draw_seat(canvas, seat, places[seat], top + 176)
        if seats < MOST_PLAYERS:
            canvas.tile("Add", places[seats], top + 176, self.add, width=130, height=130, icon="plus")
        if seats > 1:
            self._draw_way(canvas, "Don't drop it", "trophy", x - 222, top + 424, team=False)
            self._draw_way(canvas, "Build together", "arrow-up", x + 222, top + 424, team=True)
        else:
            canvas.notice("How high can you build?", x, top + 424, 26, bold=True)

    def _draw_way(self, canvas: Canvas, label: str, icon: str, x: float, y: float, *, team: bool) -> None:
        is_on = self.app.preferences.turns.team == team
        choose = partial(self._set, team=team)
        canvas.button(label, x, y, choose, width=428, height=108, colour=GOLD if is_on else PAPER, size=26, icon=icon)
        draw_tick(canvas, x + 190, y - 34, 38, is_on=is_on)

    def _draw_seat(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        player = self.players[seat]
        level = player.level
        _, shirt = SEATS[seat]
        canvas.card(x, y, 210, 348, radius=22, rim=shirt, shadow=0)
        change_player = partial(self.change_who_plays, seat)
        canvas.tile(player.plays.capitalize(), x, y - 60, change_player, width=180, height=140, size=19)
        draw_player(canvas, x, y - 76, 92, seat, level)
        if level:
            draw_level(canvas, level, x, y + 88)
        else:
            canvas.button(player.name, x, y + 42, partial(self.rename, seat), width=180, size=18, icon="pencil")
            for name, switch_x in zip(("ghost", "hints"), columns(x, 180, 2), strict=True):
                is_on = getattr(player.assists, name)
                toggle = partial(self.change, seat, "assists", player.assists.replace(**{name: not is_on}))
                draw_switch(canvas, *ASSISTS[name], switch_x, y + 122, toggle, is_on=is_on, size=76)
        if len(self.players) > 1:
            canvas.button("Remove", x + 72, y - 156, partial(self.remove, seat), width=44, height=40, icon="cross")
