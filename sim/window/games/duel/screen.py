"""Playing a match or a tournament."""

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial

from sim.draw.camera import Camera
from sim.draw.colours import BLUE, GREEN, ORANGE, RED
from sim.files.tables import Number, Table
from sim.games.duel.bot import LEVELS, DuelBot, keeping_pace
from sim.games.duel.duel import INSPECTION, Contest, Terms, next_seats
from sim.games.duel.report import DuelReport, Outcome, save_record
from sim.games.duel.side import LEFT, RIGHT, DuelPlayer, duel_pieces
from sim.games.registry import Mode
from sim.pieces.piece import Piece
from sim.play.hints import Press
from sim.referee.rules import contact_graph, tower
from sim.window.album import Unfinished
from sim.window.app import App
from sim.window.games.duel import cards
from sim.window.games.duel.table import (
    BOUNCES,
    READY,
    SHOWN,
    TUMBLE,
    Framing,
    aim_at_dice,
    aim_at_sides,
    draw_dice,
    draw_mats,
    draw_waiting_coins,
)
from sim.window.games.duel.verdict import REACTION, Aftermath, best_time_name, reacting_layout, time_taken
from sim.window.input.person import Person
from sim.window.play import PlayScreen, draw_end_buttons, names_of
from sim.window.preferences import BUDDY, PERSON, RECENT, Competitor
from sim.window.ui import legend
from sim.window.ui.advice import draw_finger, draw_hint_button, draw_stop_button
from sim.window.ui.canvas import Canvas, columns, from_edge
from sim.window.ui.cheering import WINNER, draw_flourish
from sim.window.ui.marks import draw_contacts
from sim.window.ui.players import Computer, Mood

TIME_LIMIT = 600.0
"""Small children take their time (s)."""

GO = 0.8
"""How long a player is told to go (s)."""

COLUMN = 98
"""A person's buttons are this far from their edge of the page (points)."""

ASKING = 3.0
"""Stop waits so long (s) to be pressed again."""

BEATEN = 1.25
"""A person whom the buddy has beaten is taken to need this many times as long."""

DANCE = 3 * REACTION
"""The winner's animals hop for this long (s)."""


class Phase(Enum):
    STANDINGS = auto()
    """Before each duel of a tournament."""
    ROLL = auto()
    BUILDING = auto()
    INSPECTION = auto()
    RULING = auto()
    END = auto()


class _Saved(Table):
    players: tuple[Competitor, ...]
    head_start: Number
    seed: tuple[int, int]
    outcome: Outcome


class DuelScreen(PlayScreen):
    def __init__(
        self, app: App, players: Sequence[Competitor], head_start: float = 0, saved: Unfinished | None = None
    ) -> None:
        """The head start (s) is for the first player, on the left. A negative one is for the right."""
        super().__init__(app)
        so_far = _Saved.read(saved.game) if saved else None
        self._pieces = saved.pieces if saved else duel_pieces(app.options.pieces, app.options.set_name)
        self._players = tuple(players)
        self._people = [seat for seat, player in enumerate(players) if player.plays == PERSON]
        self._seed = so_far.seed if so_far else app.new_seed()
        is_match = len(players) == 2
        self.mode = (Mode.TWO_PLAYERS if len(self._people) == 2 else Mode.VERSUS) if is_match else Mode.TOURNAMENT
        terms = Terms(self._pieces, head_start, TIME_LIMIT + abs(head_start), tracked=True, close=True)
        entrants = [partial(self._new_player, seat) for seat in range(len(players))]
        self.contest = Contest(
            "match" if is_match else "tournament", entrants, terms, self._seed, names_of(app, players)
        )
        if so_far:
            self.contest.take_up(so_far.outcome)
        self._duels = iter(self.contest)
        self._aftermaths: list[Aftermath] = []
        """Of each duel on this screen."""
        self._next_duel()

    @classmethod
    def taken_up(cls, app: App, saved: Unfinished) -> "DuelScreen":
        """The duel that was broken off begins again, with the same dice."""
        so_far = _Saved.read(saved.game)
        return cls(app, so_far.players, so_far.head_start, saved)

    @property
    def progress(self) -> object:
        is_begun = bool(self.outcome.duels or self.duel.ticks)
        return len(self.outcome.duels) if is_begun and next_seats(self.outcome) else None

    def set_aside(self) -> Unfinished:
        head_start = self.contest.terms.head_start
        return Unfinished(
            _Saved(players=self._players, head_start=head_start, seed=self._seed, outcome=self.outcome), self._pieces
        )

    def _new_player(self, seat: int) -> DuelPlayer:
        plays = self._players[seat].plays
        if plays == PERSON:
            return Person(self._people.index(seat))
        level = keeping_pace(self.app.preferences.recent_times) if plays == BUDDY else LEVELS[plays]
        return DuelBot(level, self._pieces, in_background=True)

    @property
    def seats(self) -> int:
        return len(self._people)

    @property
    def has_hands(self) -> bool:
        return self.phase in (Phase.ROLL, Phase.BUILDING, Phase.INSPECTION)

    @property
    def unfinished(self) -> bool:
        return self.phase is not Phase.END

    @property
    def pace(self) -> float:
        return 1 if self.phase in (Phase.BUILDING, Phase.INSPECTION) else 0

    @property
    def is_playing(self) -> bool:
        return self.phase is Phase.BUILDING

    @property
    def outcome(self) -> Outcome:
        """With the duel whose ruling is being shown."""
        return self.aftermath.verdict.outcome if self.phase is Phase.RULING else self.contest.outcome

    @property
    def aftermath(self) -> Aftermath:
        return self._aftermaths[-1]

    # From phase to phase

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self.since = 0.0
        self.app.focus = None

    def _go_on(self) -> None:
        self.aftermath.skip_replay()
        self._next_duel()

    def _next_duel(self) -> None:
        computers = self.computers
        self.clear_seats()
        duel = next(self._duels, None)
        if duel is None:
            self.computers = computers  # Their faces stay.
            self._enter(Phase.END)
            self.app.sound("fanfare" if self._is_cheered else "sigh")
            return
        self.duel = duel
        self._asked_at = [-math.inf, -math.inf]
        """When each side's Stop last asked again."""
        self.tables = duel.sides
        self._framings = [Framing.of(side.world.layout()) for side in duel.sides]
        for side in (LEFT, RIGHT):
            self._seat(side)
        self.share_out_seats()
        self._enter(Phase.STANDINGS if self.contest.outcome.kind == "tournament" else Phase.ROLL)

    def _seat(self, side: int) -> None:
        player = self.duel.players[side]
        entry = self._players[self.duel.seats[side]]
        if isinstance(player, DuelBot):
            self.computers.append(Computer(player, entry.plays, self.tables[side], side))
        elif isinstance(player, Person):
            player.side = side
            player.sit_at(self.tables[side], entry.assists)
            self.people.append(player)

    def update(self, seconds: float) -> None:
        before = self.since
        super().update(seconds)
        if self.phase in (Phase.RULING, Phase.END):
            self.aftermath.update(seconds)
        if self.phase is not Phase.ROLL:
            return
        if any(before < bounce <= self.since for bounce in BOUNCES):
            self.app.sound("clack", volume=1 - 0.5 * before)
        if self.since >= READY:
            self._enter(Phase.BUILDING)
            self.app.sound("tick")

    def play(self) -> None:
        duel = self.duel
        next(iter(duel), None)
        if duel.report:
            outcome = self.contest.outcome.after(duel.report)
            self._aftermaths.append(Aftermath(self.app, duel, outcome, self._people))
            self._enter(Phase.RULING)
            self._note_pace(duel.report)
            if not next_seats(outcome):
                title = f"{outcome.who_wins}! {outcome.kind.capitalize()}"
                self.app.album.keep(title, ".teeter", partial(save_record, pieces=self._pieces, outcomes=[outcome]))
        elif self.phase is Phase.BUILDING and duel.caller is not None:
            self._enter(Phase.INSPECTION)
            self.app.sound("stop")

    def _note_pace(self, report: DuelReport) -> None:
        """Of a person who plays the computer. One whom the buddy has beaten needs longer than that took."""
        has_won = report.caller in self._people
        is_beaten_by_buddy = not has_won and any(player.plays == BUDDY for player in self._players)
        if self.mode is Mode.VERSUS and report.legal and (has_won or is_beaten_by_buddy):
            seconds = time_taken(report, self.contest.terms) * (1 if has_won else BEATEN)
            self.app.memory.change(recent_times=(*self.app.preferences.recent_times, round(seconds, 1))[-RECENT:])

    def _call(self, person: Person) -> None:
        """With assists on, it asks again if animals are missing."""
        has_asked = self.duel.seconds < self._asked_at[person.side] + ASKING
        if person.assistant.assists.bottom and _missing(person) and not has_asked:
            self._asked_at[person.side] = self.duel.seconds
            self.app.sound("oops")
        else:
            person.call_stop()

    @property
    def _own_side(self) -> int | None:
        """Of a viewer who sees no more than that: a guest, or anyone on a phone."""
        people = self.controls.people
        return people[0].side if len(people) == 1 and (self.app.viewer.is_small or not self.app.is_host) else None

    def frame(self, camera: Camera, seconds: float) -> None:
        if self.phase is Phase.ROLL and self.app.preferences.calm:
            camera.cut()  # To the dice and back, with no swing.
        sides = (LEFT, RIGHT) if self._own_side is None else (self._own_side,)
        if self.phase in (Phase.RULING, Phase.END):
            judged = (
                (self.duel.caller,)
                if camera.size[0] < camera.size[1] and self.duel.caller is not None
                else (LEFT, RIGHT)
            )
            self.aftermath.aim_camera(camera, self._framings, seconds, judged)
        elif self.phase is Phase.ROLL and self.since < SHOWN:
            aim_at_dice(camera, seconds)
        else:
            layouts = [table.world.layout() for table in self.tables]
            held = [table.hand.holding for table in self.tables]
            aim_at_sides(camera, self._framings, layouts, seconds, held=held, sides=sides)

    def press(self, button: str) -> bool:
        return super().press(button) or self.phase is Phase.ROLL  # Reaching too soon must not turn the table.

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        draw_mats(canvas, self._framings)
        draw_waiting_coins(canvas, self.outcome)
        if self.phase is Phase.STANDINGS:
            self._draw_standings(canvas)
        elif self.phase is Phase.ROLL:
            self._draw_roll(canvas)
        elif self.phase is Phase.RULING:
            self._draw_ruling(canvas)
        elif self.phase is Phase.END:
            self._draw_end(canvas)
        else:
            self._draw_building(canvas)

    def _draw_standings(self, canvas: Canvas) -> None:
        self._draw_sides(canvas)
        x = canvas.width / 2
        y = cards.draw_standings(canvas, self.outcome, "Standings", top=70)
        left, right = [self.outcome.players[seat] for seat in self.duel.seats]
        canvas.notice(f"Next: {left} on the left, {right} on the right", x, y + 56, 21, bold=True)
        roll = partial(self._enter, Phase.ROLL)
        canvas.button("Roll the dice", x, y + 136, roll, height=76, colour=GREEN, size=24, icon="play")

    def _draw_roll(self, canvas: Canvas) -> None:
        self._draw_sides(canvas)
        draw_dice(canvas, self.duel.roll, self._pieces, self.since)
        self._draw_players(canvas, self.outcome)
        if self.since > TUMBLE:
            self._draw_order(canvas)
        if self.since > SHOWN:
            for side in (LEFT, RIGHT):
                self._draw_call(canvas, side, "Ready…", BLUE)

    def _draw_building(self, canvas: Canvas) -> None:
        duel = self.duel
        self._draw_sides(canvas)
        for computer in self.computers if self._own_side is None else ():
            computer.draw_hand(canvas)
        self._draw_players(canvas, self.outcome)
        self._draw_order(canvas)
        if duel.caller is None:
            for side, start in enumerate(duel.waits):
                with canvas.for_players():
                    self._draw_controls(canvas, side, start)
            self.draw_handle(canvas)
            return
        caller = duel.sides[duel.caller]
        if not self.app.shows_overlay:
            draw_contacts(canvas, caller.world.scene().touches, caller.world.layout())
        count = max(1, int(INSPECTION - caller.left_alone) + 1)
        words = f"{self.outcome.players[duel.seats[duel.caller]]}: Stop!  Does it stand?  {count}"
        canvas.notice(words, canvas.width / 2, canvas.height - 42, 28, RED, bold=True)

    def _draw_order(self, canvas: Canvas) -> None:
        """Between the towers, or else across the page from one's own buttons."""
        side = self._own_side
        x = None if side is None or not self.has_hands else from_edge(canvas.width, side, canvas.width)
        cards.draw_order(canvas, self.duel.roll, self._pieces, x)

    def _draw_sides(self, canvas: Canvas) -> None:
        for side in (LEFT, RIGHT):
            self.draw_table(canvas, side)

    def _draw_controls(self, canvas: Canvas, side: int, start: float) -> None:
        """Of a player who may begin at that time (s)."""
        now = self.duel.seconds
        if now < start:
            self._draw_call(canvas, side, f"Wait {int(start - now) + 1}", BLUE)
            return
        if now < start + GO:
            self._draw_call(canvas, side, "Go!", GREEN)
        if person := self.controls.person_in(self.tables[side].world):
            x = from_edge(canvas.width, side, COLUMN)
            draw_stop_button(canvas, person, x, 124, partial(self._call, person))
            draw_hint_button(canvas, person, x, 216)
            if person.assistant.advice is Press.STOP:
                draw_finger(canvas, x + 56, 140)
            if now < self._asked_at[side] + ASKING:
                _draw_missing(canvas, person, from_edge(canvas.width, side, 170), 330)
            legend.draw_legend(canvas, self.controls, person, from_edge(canvas.width, side, legend.WIDEST / 2 + 8))

    def _draw_ruling(self, canvas: Canvas) -> None:
        aftermath = self.aftermath
        aftermath.draw_animals(canvas)
        if not aftermath.replaying:
            self._draw_order(canvas)
        self._draw_players(canvas, aftermath.verdict.score(canvas, aftermath.since), aftermath.mood)
        x = canvas.width - 84
        y = canvas.height - 52
        if self.app.is_host or self.controls.people:
            with canvas.for_players():
                canvas.button("Next", x, y, self._go_on, width=144, height=72, colour=GREEN, key="enter", icon="play")
        aftermath.draw_cards(canvas)

    def _draw_players(self, canvas: Canvas, score: Outcome, mood: Callable[[int], Mood] | None = None) -> None:
        cards.draw_names(canvas, score, self.duel.seats)
        self._draw_faces(canvas, mood)

    def _draw_faces(self, canvas: Canvas, mood: Callable[[int], Mood] | None) -> None:
        """In the mood that is given for each seat, or else in their own."""
        for computer in self.computers if self._own_side is None else ():
            computer.draw_face(canvas, mood(self.duel.seats[computer.side]) if mood else None)

    # The end of the match or the tournament

    @property
    def _is_cheered(self) -> bool:
        """Unless the computer has beaten the people, or nobody has won."""
        return any(seat in self._people or not self._people for seat in self.contest.outcome.winners)

    def _draw_end(self, canvas: Canvas) -> None:
        outcome = self.outcome
        for seat, layout in zip(self.duel.seats, self.aftermath.layouts, strict=True):
            dances = seat in outcome.winners and self.since < DANCE and not canvas.calm
            canvas.pieces(
                reacting_layout(layout, self.since, glad=True) if dances else layout,
                "glad" if seat in outcome.winners else None,
            )
        self._draw_faces(canvas, lambda seat: Mood.GLAD if seat in outcome.winners else Mood.SAD)
        draw_flourish(canvas, f"{outcome.who_wins}!", self.since, WINNER, is_cheered=self._is_cheered)
        if outcome.kind == "match":
            times = [time_taken(duel, self.contest.terms) for duel in outcome.duels]
            cards.draw_match(canvas, outcome, times, self._best_time())
        else:
            cards.draw_standings(canvas, outcome, self._best_time() or "Standings", cards.TOP)
        again = partial(DuelScreen, self.app, self._players, self.contest.terms.head_start)
        draw_end_buttons(canvas, self.app, canvas.height - 52, again)

    def _best_time(self) -> str:
        best = self.app.preferences.best.get(best_time_name(self._pieces))
        if best is None or not self._people:
            return ""
        is_new = any(each.is_best for each in self._aftermaths)
        return f"New best time: {best:.1f} s" if is_new else f"Best time: {best:.1f} s"

    def _draw_call(self, canvas: Canvas, side: int, words: str, colour: str) -> None:
        if self._own_side in (None, side):
            x = from_edge(canvas.width, side, (0.3 if self._own_side is None else 0.5) * canvas.width)
            canvas.notice(words, x, 210, 34, colour, bold=True)


def _missing(person: Person) -> list[Piece]:
    """From the tower."""
    scene = person.world.scene().without(person.holding)
    built = {placed.id for placed in tower(scene, contact_graph(scene), person.table.goal.spot)}
    return [placed.piece for placed in person.world.layout() if placed.id not in built]


def _draw_missing(canvas: Canvas, person: Person, x: float, y: float) -> None:
    pieces = _missing(person)
    canvas.card(x, y, 316, 132, rim=ORANGE, radius=22)
    canvas.text("Not on your tower yet:", x, y - 44, 19, bold=True)
    for piece, piece_x in zip(pieces, columns(x, 66 * len(pieces), len(pieces)), strict=True):
        canvas.portrait(piece, piece_x, y, 56)
    canvas.text("Press again to stop anyway.", x, y + 46, 16)
