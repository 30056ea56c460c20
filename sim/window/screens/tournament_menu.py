"""Setting up a tournament. Its players are remembered."""

from functools import partial
from itertools import count

from sim.games.duel.bot import LEVELS
from sim.games.registry import Mode
from sim.window.preferences import FEWEST_COMPETITORS, MOST_COMPETITORS, PERSON, Assists, Competitor
from sim.window.render.colours import GOLD
from sim.window.screens.duel import DuelScreen, Entry
from sim.window.screens.menu import Menu, eight_places
from sim.window.screens.naming import NameMenu
from sim.window.ui.canvas import Canvas
from sim.window.ui.choices import draw_assists, following
from sim.window.ui.menu_pictures import draw_player
from sim.window.ui.wood import PLUM


class TournamentMenu(Menu):
    title = Mode.TOURNAMENT.value
    icon = "cup"
    colour = PLUM

    @property
    def _competitors(self) -> list[Competitor]:
        return list(self.app.preferences.tournament)

    def _change(self, seat: int, key: str, value: str | Assists) -> None:
        competitors = self._competitors
        competitors[seat] = competitors[seat].but(**{key: value})
        self.app.memory.change(tournament=competitors)

    def _rename(self, seat: int) -> None:
        self.app.show(NameMenu(self.app, self, self._competitors[seat].name, partial(self._change, seat, "name")))

    def _add(self) -> None:
        taken = {competitor.name for competitor in self._competitors}
        name = next(name for number in count(1) if (name := f"Player {number}") not in taken)
        self.app.memory.change(tournament=[*self._competitors, Competitor(name=name)])

    def _remove(self, seat: int) -> None:
        competitors = self._competitors
        del competitors[seat]
        self.app.memory.change(tournament=competitors)

    def _start(self) -> None:
        entries = [Entry(competitor.name, competitor.plays, competitor.assists) for competitor in self._competitors]
        self.app.show(DuelScreen(self.app, "tournament", entries))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", self._start)
        places = eight_places(x, top)
        seats = len(self._competitors)
        for seat in range(seats):
            self._draw_competitor(canvas, seat, *places[seat])
        if seats < MOST_COMPETITORS:
            canvas.tile("Add", *places[seats], self._add, width=130, height=130, icon="plus")

    def _draw_competitor(self, canvas: Canvas, seat: int, x: float, y: float) -> None:
        competitor = self._competitors[seat]
        level = None if competitor.plays == PERSON else competitor.plays
        canvas.card(x, y, 210, 236, radius=22, shadow=0)
        change_player = partial(self._change, seat, "plays", following([PERSON, *LEVELS], competitor.plays))
        canvas.tile(competitor.plays.capitalize(), x, y - 60, change_player, width=104, height=102, size=14)
        draw_player(canvas, x, y - 74, 66, level=level, seat=seat)
        if len(self._competitors) > FEWEST_COMPETITORS:
            canvas.button("Remove", x + 79, y - 90, partial(self._remove, seat), width=40, height=40, icon="cross")
        rename = partial(self._rename, seat)
        canvas.button(competitor.name, x, y + 20, rename, width=190, height=46, size=18, icon="pencil")
        if level:
            canvas.text("★" * (list(LEVELS).index(level) + 1), x, y + 78, 44, GOLD)
        else:
            draw_assists(canvas, competitor.assists, x, y + 81, partial(self._change, seat, "assists"), size=58)
