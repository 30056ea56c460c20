"""Setting up a game of taking turns. Each choice is remembered as it is made."""

from functools import partial
from itertools import count

from sim.games.registry import Mode
from sim.games.turns.bot import LEVELS
from sim.games.turns.report import MOST_PLAYERS
from sim.window.preferences import PERSON, Assists, Competitor
from sim.window.render.colours import GOLD, PAPER
from sim.window.screens.menu import WIDTH, Menu, columns
from sim.window.screens.naming import NameMenu
from sim.window.screens.turns import TurnsScreen
from sim.window.ui.canvas import Canvas
from sim.window.ui.choices import ASSISTS, draw_switch, draw_tick, following
from sim.window.ui.turns_cards import SEATS, draw_player
from sim.window.ui.wood import ORANGE


class TurnsMenu(Menu):
    title = Mode.TURNS.value
    colour = ORANGE

    @property
    def _players(self) -> list[Competitor]:
        return list(self.app.preferences.turns.players)

    def _set(self, **keys: object) -> None:
        self.app.memory.change(turns=self.app.preferences.turns.but(**keys))

    def _change(self, seat: int, key: str, value: str | Assists) -> None:
        players = self._players
        players[seat] = players[seat].but(**{key: value})
        self._set(players=players)

    def _rename(self, seat: int) -> None:
        self.app.show(NameMenu(self.app, self, self._players[seat].name, partial(self._change, seat, "name")))

    def _add(self) -> None:
        taken = {player.name for player in self._players}
        name = next(name for number in count(1) if (name := f"Player {number}") not in taken)
        self._set(players=[*self._players, Competitor(name=name)])

    def _remove(self, seat: int) -> None:
        players = self._players
        del players[seat]
        self._set(players=players)

    def _start(self) -> None:
        self.app.show(TurnsScreen(self.app, self.app.options, self._players, team=self.app.preferences.turns.team))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        places = columns(x, WIDTH + 6, MOST_PLAYERS)
        seats = len(self._players)
        for seat in range(seats):
            self._draw_seat(canvas, seat, places[seat], top + 176)
        if seats < MOST_PLAYERS:
            canvas.tile("Add", places[seats], top + 176, self._add, width=130, height=130, icon="plus")
        if seats > 1:
            self._draw_way(canvas, "Don't drop it", "cup", x - 222, top + 424, team=False)
            self._draw_way(canvas, "Build together", "arrow-up", x + 222, top + 424, team=True)
        else:
            canvas.notice("How high can you build?", x, top + 424, 26, bold=True)

    def _draw_way(self, canvas: Canvas, label: str, icon: str, x: float, y: float, *, team: bool) -> None:
        is_on = self.app.preferences.turns.team == team
        choose = partial(self._set, team=team)
        canvas.button(label, x, y, choose, width=428, height=108, colour=GOLD if is_on else PAPER, size=26, icon=icon)
        draw_tick(canvas, x + 190, y - 34, 38, is_on=is_on)

    def _draw_seat(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        player = self._players[seat]
        level = None if player.plays == PERSON else player.plays
        _, shirt = SEATS[seat]
        canvas.card(x, y, 210, 348, radius=22, rim=shirt, shadow=0)
        change_player = partial(self._change, seat, "plays", following([PERSON, *LEVELS], player.plays))
        canvas.tile(player.plays.capitalize(), x, y - 60, change_player, width=180, height=140, size=19)
        draw_player(canvas, seat, level, x, y - 76, 92)
        if level:
            canvas.text("★" * (list(LEVELS).index(level) + 1), x, y + 88, 52, GOLD)
        else:
            canvas.button(player.name, x, y + 42, partial(self._rename, seat), width=180, size=18, icon="pencil")
            for name, switch_x in zip(("ghost", "hints"), columns(x, 180, 2), strict=True):
                is_on = getattr(player.assists, name)
                toggle = partial(self._change, seat, "assists", player.assists.but(**{name: not is_on}))
                draw_switch(canvas, *ASSISTS[name], switch_x, y + 122, toggle, is_on=is_on, size=76)
        if len(self._players) > 1:
            canvas.button("Remove", x + 72, y - 156, partial(self._remove, seat), width=44, height=40, icon="cross")
