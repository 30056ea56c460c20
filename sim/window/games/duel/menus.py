"""Setting up a match or a tournament. Each choice is remembered as it is made."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from sim.draw.colours import BLUE, GOLD, GREEN, MATS, PAPER, PLUM
from sim.games.registry import Mode
from sim.play.assistant import Assists
from sim.window.dialogs import BOTTOM_ROW, Menu, NameMenu, PlayersMenu, eight_places
from sim.window.games.duel.screen import DuelScreen
from sim.window.preferences import FEWEST_COMPETITORS, MOST_COMPETITORS, PERSON, Competitor, Profile
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.players import ROBOTS, draw_level, draw_player
from sim.window.ui.widgets import draw_assists

HEAD_STARTS = (40, 20, 10, 5, 0, -5, -10, -20, -40)
"""In seconds, for the left player."""

SIDES = ("left", "right")

COMPUTER = "Computer"


class MatchMenu(Menu):
    rival: Literal["computer", "person"]
    unnamed: tuple[str, str]
    """What each side is called until it is given a name."""

    @property
    def _head_start(self) -> float:
        head_starts = self.app.preferences.head_start
        return head_starts.against_computer if self.rival == "computer" else head_starts.against_person

    def _set_head_start(self, seconds: float) -> None:
        head_starts = self.app.preferences.head_start.replace(**{f"against_{self.rival}": seconds})
        self.app.memory.change(head_start=head_starts)

    def _profile(self, side: int) -> Profile:
        return self.app.preferences.right if side else self.app.preferences.left

    def _name(self, side: int) -> str:
        if side and self.rival == "computer":
            return COMPUTER
        return self._profile(side).name or self.unnamed[side]

    def _change(self, side: int, key: str, value: str | Assists) -> None:
        self.app.memory.change(**{SIDES[side]: self._profile(side).replace(**{key: value})})

    def _rename(self, side: int) -> None:
        self.app.show(NameMenu(self.app, self, self._name(side), partial(self._change, side, "name")))

    def start(self, right_plays: str) -> None:
        plays = (PERSON, right_plays)
        players = [
            Competitor(name=self._name(side), plays=plays[side], assists=self._profile(side).assists) for side in (0, 1)
        ]
        self.app.show(DuelScreen(self.app, players, self._head_start))

    def draw_person(self, canvas: Canvas, side: int, x: float, top: float) -> None:
        canvas.card(x, top + 186, 424, 368, radius=26, rim=MATS[side], shadow=0)
        draw_player(canvas, x, top + 80, 130, seat=side)
        rename = partial(self._rename, side)
        canvas.button(self._name(side), x, top + 184, rename, width=376, height=62, size=26, icon="pencil")
        change_assists = partial(self._change, side, "assists")
        draw_assists(canvas, self._profile(side).assists, x, top + 292, change_assists, size=118)

    def draw_head_start(self, canvas: Canvas, x: float, y: float) -> None:
        """A row of times between the two faces: the nearer to a face, the longer that player's head start."""
        chosen = self._head_start
        canvas.card(x, y, 872, 104, radius=26, shadow=0)
        draw_player(canvas, x - 386, y, 72)
        draw_player(canvas, x + 386, y, 72, level="easy" if self.rival == "computer" else None, seat=1)
        whose = self._name(0 if chosen > 0 else 1)
        caption = f"Head start for {whose}: {abs(chosen):g} s" if chosen else "No head start"
        canvas.text(caption, x, y - 33, 17, bold=True, room=640)
        for seconds, button_x in zip(HEAD_STARTS, columns(x, 684, len(HEAD_STARTS)), strict=True):
            choose = partial(self._set_head_start, seconds)
            label = f"{abs(seconds)} s" if seconds else "="
            colour, icon = (GOLD, "clock") if seconds == chosen else (PAPER, "")
            canvas.button(label, button_x, y + 14, choose, width=68, height=58, colour=colour, size=18, icon=icon)


class VersusMenu(MatchMenu):
    title = Mode.VERSUS.value
    subtitle = "Choose a robot to begin."
    colour = GREEN
    rival = "computer"
    unnamed = ("Player", COMPUTER)

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        for row, level in enumerate(ROBOTS):
            y = top + 45 + 94 * row
            start = partial(self.start, level)
            canvas.button(level.capitalize(), x + 224, y, start, width=424, height=86, colour=GREEN, size=26)
            draw_player(canvas, x + 66, y - 4, 72, level=level)
            draw_level(canvas, level, x + 355, y - 3)
        canvas.paragraph("waits for little ones", x + 355, top + 32, 120, 17, PAPER)
        self.draw_person(canvas, 0, x - 224, top)
        self.draw_head_start(canvas, x, top + 436)


class TwoPlayersMenu(MatchMenu):
    title = Mode.TWO_PLAYERS.value
    colour = BLUE
    rival = "person"
    unnamed = ("Blue", "Green")

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        self.draw_go_button(canvas, "Start", partial(self.start, PERSON))
        more = partial(self.app.begin, Mode.TOURNAMENT, partial(TournamentMenu, self.app))
        canvas.button("Tournament", x - 70, top + BOTTOM_ROW, more, height=76, colour=PLUM, size=24, icon="trophy")
        self.draw_person(canvas, 0, x - 224, top)
        self.draw_person(canvas, 1, x + 224, top)
        self.draw_head_start(canvas, x, top + 436)


class TournamentMenu(PlayersMenu):
    title = Mode.TOURNAMENT.value
    icon = "trophy"
    colour = PLUM

    @property
    def players(self) -> Sequence[Competitor]:
        return self.app.preferences.tournament

    def remember(self, players: Sequence[Competitor]) -> None:
        self.app.memory.change(tournament=players)

    def _start(self) -> None:
        self.app.show(DuelScreen(self.app, self.players))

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
            draw_level(canvas, level, x, y + 78)
        else:
            draw_assists(canvas, competitor.assists, x, y + 81, partial(self.change, seat, "assists"), size=58)
