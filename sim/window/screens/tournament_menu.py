"""Setting up a tournament. Its players are remembered."""

from collections.abc import Sequence
from functools import partial

from sim.draw.palette import GOLD, PLUM
from sim.games.duel.bot import LEVELS
from sim.games.registry import Mode
from sim.window.preferences import FEWEST_COMPETITORS, MOST_COMPETITORS, Competitor
from sim.window.screens.duel import DuelScreen, Entry
from sim.window.screens.menu import eight_places
from sim.window.screens.naming import PlayersMenu
from sim.window.ui.canvas import Canvas
from sim.window.ui.choices import draw_assists
from sim.window.ui.computer import draw_player


class TournamentMenu(PlayersMenu):
    title = Mode.TOURNAMENT.value
    icon = "cup"
    colour = PLUM

    @property
    def players(self) -> Sequence[Competitor]:
        return self.app.preferences.tournament

    def remember(self, players: Sequence[Competitor]) -> None:
        self.app.memory.change(tournament=players)

    def _start(self) -> None:
        entries = [Entry(competitor.name, competitor.plays, competitor.assists) for competitor in self.players]
        self.app.show(DuelScreen(self.app, "tournament", entries))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        places = eight_places(x, top)
        seats = len(self.players)
        for seat in range(seats):
            self._draw_competitor(canvas, seat, *places[seat])
        if seats < MOST_COMPETITORS:
            canvas.tile("Add", *places[seats], self.add, width=130, height=130, icon="plus")

    def _draw_competitor(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        competitor = self.players[seat]
        level = competitor.level
        canvas.card(x, y, 210, 236, radius=22, shadow=0)
        change_player = partial(self.change_who_plays, seat)
        canvas.tile(competitor.plays.capitalize(), x, y - 60, change_player, width=104, height=102, size=14)
        draw_player(canvas, x, y - 74, 66, level=level, seat=seat)
        if len(self.players) > FEWEST_COMPETITORS:
            canvas.button("Remove", x + 79, y - 90, partial(self.remove, seat), width=40, height=40, icon="cross")
        rename = partial(self.rename, seat)
        canvas.button(competitor.name, x, y + 20, rename, width=190, height=46, size=18, icon="pencil")
        if level:
            canvas.text("★" * (list(LEVELS).index(level) + 1), x, y + 78, 44, GOLD)
        else:
            draw_assists(canvas, competitor.assists, x, y + 81, partial(self.change, seat, "assists"), size=58)
