"""Playing a match or a tournament."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Literal, NamedTuple

from sim.draw.camera import Camera
from sim.draw.colours import BLUE, GREEN, RED
from sim.games.duel.bot import LEVELS, DuelBot
from sim.games.duel.duel import INSPECTION, Contest, Entrant, Terms
from sim.games.duel.report import Outcome, save_record
from sim.games.duel.side import LEFT, RIGHT, duel_pieces
from sim.play.assistant import Assists
from sim.play.hints import Press
from sim.window.app import App
from sim.window.games.duel import cards
from sim.window.games.duel.table import (
    BOUNCES,
    READY,
    SHOWN,
    TUMBLE,
    Framing,
    aim_at_both_sides,
    aim_at_dice,
    draw_dice,
    draw_mats,
    draw_waiting_coins,
)
from sim.window.games.duel.verdict import REACTION, Aftermath, best_time_name, reacting_layout
from sim.window.input.actions import ARROWS, LETTERS
from sim.window.input.person import Person
from sim.window.play import PlayScreen
from sim.window.preferences import PERSON
from sim.window.ui import legend
from sim.window.ui.advice import draw_finger, draw_hint_button, draw_stop_button
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import draw_flourish
from sim.window.ui.marks import draw_contacts
from sim.window.ui.players import Computer, Mood, from_edge

TIME_LIMIT = 600.0
"""Small children take their time (s)."""

GO = 0.8
"""How long a player is told to go (s)."""

COLUMN = 98
"""A person's buttons are this far from their edge of the page (points)."""

DANCE = 3 * REACTION
"""The winner's animals hop for this long (s)."""


class Entry(NamedTuple):
    name: str
    plays: str
    """PERSON, or a bot's level."""
    assists: Assists = Assists()


class Phase(Enum):
    STANDINGS = auto()
    """Before each duel of a tournament."""
    ROLL = auto()
    BUILDING = auto()
    INSPECTION = auto()
    RULING = auto()
    END = auto()


class DuelScreen(PlayScreen):
    def __init__(
        self,
        app: App,
        kind: Literal["match", "tournament"],
        entries: Sequence[Entry],
        head_start: float = 0,
    ) -> None:
        """The head start (s) is for the first entry, on the left. A negative one is for the right."""
        super().__init__(app)
        self._pieces = duel_pieces(app.options.pieces, app.options.set_name)
        self._rematch = partial(DuelScreen, app, kind, entries, head_start)
        entrants = [self._entrant(entry) for entry in entries]
        names = [entry.name for entry in entries]
        terms = Terms(self._pieces, head_start, TIME_LIMIT + abs(head_start), tracked=True, close=True)
        self.contest = Contest(kind, entrants, terms, app.new_seed(), names)
        self._duels = iter(self.contest)
        self._entries = entries
        self._people = [seat for seat, entry in enumerate(entries) if entry.plays == PERSON]
        self._aftermaths: list[Aftermath] = []
        """Of each duel so far."""
        self._next_duel()

    def _entrant(self, entry: Entry) -> Entrant:
        if entry.plays == PERSON:
            return lambda: self.controls.join(LETTERS, ARROWS)
        return partial(DuelBot, LEVELS[entry.plays], self._pieces, in_background=True)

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
        self.clear_seats()  # People join the controls as the duel is made.
        duel = next(self._duels, None)
        if duel is None:
            self.computers = computers  # Their faces stay.
            self._enter(Phase.END)
            self.app.sound("fanfare" if self._is_cheered else "sigh")
            return
        self.duel = duel
        self.tables = duel.sides
        self._framings = [Framing.of(side.world.layout()) for side in duel.sides]
        for side in (LEFT, RIGHT):
            self._seat(side)
        self._enter(Phase.STANDINGS if self.contest.outcome.kind == "tournament" else Phase.ROLL)

    def _seat(self, side: int) -> None:
        player = self.duel.players[side]
        entry = self._entries[self.duel.seats[side]]
        if isinstance(player, DuelBot):
            self.computers.append(Computer(player, entry.plays, self.tables[side], side))
        elif isinstance(player, Person):
            player.side = side
            player.sit_at(self.tables[side], entry.assists)
            if len(self.controls.people) == 2:
                player.bindings = [(LETTERS, ARROWS)[side]]  # They share the keyboard.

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
        elif self.phase is Phase.BUILDING and duel.caller is not None:
            self._enter(Phase.INSPECTION)
            self.app.sound("stop")

    def frame(self, camera: Camera, seconds: float) -> None:
        if self.phase is Phase.ROLL and self.app.preferences.calm:
            camera.cut()  # To the dice and back, with no swing.
        if self.phase in (Phase.RULING, Phase.END):
            self.aftermath.aim_camera(camera, self._framings, seconds)
        elif self.phase is Phase.ROLL and self.since < SHOWN:
            aim_at_dice(camera, seconds)
        else:
            layouts = [table.world.layout() for table in self.tables]
            held = [table.hand.holding for table in self.tables]
            aim_at_both_sides(camera, self._framings, layouts, seconds, held=held)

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
            cards.draw_order(canvas, self.duel.roll, self._pieces)
        if self.since > SHOWN:
            for side in (LEFT, RIGHT):
                _draw_call(canvas, side, "Ready…", BLUE)

    def _draw_building(self, canvas: Canvas) -> None:
        duel = self.duel
        self._draw_sides(canvas)
        for computer in self.computers:
            computer.draw_hand(canvas)
        self._draw_players(canvas, self.outcome)
        cards.draw_order(canvas, duel.roll, self._pieces)
        if duel.caller is None:
            for side, start in enumerate(duel.waits):
                self._draw_controls(canvas, side, start)
            return
        caller = duel.sides[duel.caller]
        if not self.app.shows_overlay:
            draw_contacts(canvas, caller.world.scene().touches, caller.world.layout())
        count = max(1, int(INSPECTION - caller.left_alone) + 1)
        words = f"{self.outcome.players[duel.seats[duel.caller]]}: Stop!  Does it stand?  {count}"
        canvas.notice(words, canvas.width / 2, canvas.height - 42, 28, RED, bold=True)

    def _draw_sides(self, canvas: Canvas) -> None:
        for side in (LEFT, RIGHT):
            self.draw_table(canvas, side)

    def _draw_controls(self, canvas: Canvas, side: int, start: float) -> None:
        """Of a player who may begin at that time (s)."""
        now = self.duel.seconds
        if now < start:
            _draw_call(canvas, side, f"Wait {int(start - now) + 1}", BLUE)
            return
        if now < start + GO:
            _draw_call(canvas, side, "Go!", GREEN)
        if person := self.controls.person_in(self.tables[side].world):
            x = from_edge(canvas.width, side, COLUMN)
            draw_stop_button(canvas, person, x, 124)
            draw_hint_button(canvas, person, x, 216)
            if person.assistant.advice is Press.STOP:
                draw_finger(canvas, x + 56, 140, pressing=canvas.calm or now % 1 < 0.5)
            legend.draw_legend(canvas, self.controls, person, from_edge(canvas.width, side, legend.WIDEST / 2 + 8))

    def _draw_ruling(self, canvas: Canvas) -> None:
        aftermath = self.aftermath
        aftermath.draw_animals(canvas)
        if not aftermath.replaying:
            cards.draw_order(canvas, self.duel.roll, self._pieces)
        self._draw_players(canvas, aftermath.verdict.score(canvas, aftermath.since), aftermath.mood)
        x = canvas.width - 84
        y = canvas.height - 52
        canvas.button("Next", x, y, self._go_on, width=144, height=72, colour=GREEN, key="enter", icon="play")
        aftermath.draw_cards(canvas)

    def _draw_players(self, canvas: Canvas, score: Outcome, mood: Callable[[int], Mood] | None = None) -> None:
        cards.draw_names(canvas, score, self.duel.seats)
        self._draw_faces(canvas, mood)

    def _draw_faces(self, canvas: Canvas, mood: Callable[[int], Mood] | None) -> None:
        """In the mood that is given for each seat, or else in their own."""
        for computer in self.computers:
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
            canvas.pieces(reacting_layout(layout, self.since, glad=True) if dances else layout)
        self._draw_faces(canvas, lambda seat: Mood.GLAD if seat in outcome.winners else Mood.SAD)
        title = cards.who_wins(outcome)
        if self._is_cheered:
            draw_flourish(canvas, title, self.since, y=64)
        else:
            canvas.notice(title, canvas.width / 2, 64, 30, bold=True, room=canvas.width - 330)
        if outcome.kind == "match":
            cards.draw_match(canvas, outcome, [each.seconds for each in self._aftermaths], self._best_time())
        else:
            cards.draw_standings(canvas, outcome, self._best_time() or "Standings", cards.TOP)
        self.draw_end_buttons(
            canvas, canvas.height - 70, self._rematch, lambda path: save_record(path, self._pieces, [outcome])
        )

    def _best_time(self) -> str:
        best = self.app.preferences.best.get(best_time_name(self._pieces))
        if best is None or not self._people:
            return ""
        is_new = any(each.is_best for each in self._aftermaths)
        return f"★ New best time: {best:.1f} s" if is_new else f"Best time: {best:.1f} s"


def _draw_call(canvas: Canvas, side: int, words: str, colour: str) -> None:
    canvas.notice(words, from_edge(canvas.width, side, 0.3 * canvas.width), 210, 34, colour, bold=True)
