"""Playing a match or a tournament."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from enum import Enum, auto
from functools import cache, partial
from typing import Literal, NamedTuple

from sim import workers
from sim.games.duel.bot import LEVELS, Bot
from sim.games.duel.contest import Contest, Entrant
from sim.games.duel.duel import INSPECTION, Terms
from sim.games.duel.record import save_record
from sim.games.duel.report import DuelReport, Outcome
from sim.games.duel.side import duel_pieces
from sim.window.app import App, Screen
from sim.window.input.actions import ARROWS, LETTERS, MOUSE_LEGEND
from sim.window.input.controls import Controls
from sim.window.input.person import Person
from sim.window.render.colours import BLUE, GREEN, RED
from sim.window.screens.saving import free_path
from sim.window.sound import impact_volume
from sim.window.ui import duel_cards, duel_table
from sim.window.ui.canvas import Canvas
from sim.window.ui.contacts import draw_contacts
from sim.window.ui.marks import Overlay, draw_world

PERSON = "person"

TIME_LIMIT = 600.0
"""Small children take their time (s)."""

READY = duel_table.TUMBLE + 1.2
"""From the throw until building may begin (s): time to take in the order."""

GO = 0.8
"""How long a player is told to go (s)."""


class Entry(NamedTuple):
    name: str
    plays: str
    """PERSON, or a bot's level."""


class Phase(Enum):
    STANDINGS = auto()
    """Before each duel of a tournament."""
    ROLL = auto()
    BUILDING = auto()
    INSPECTION = auto()
    RULING = auto()
    END = auto()


@cache
def _bot_pool() -> Executor:
    """Where the bots plan, so that no thought holds up a frame. It gets ready while the dice tumble."""
    pool = workers.pool(1)
    pool.submit(Bot, LEVELS["easy"])
    return pool


class DuelScreen(Screen):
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
        terms = Terms(self._pieces, head_start, TIME_LIMIT + abs(head_start), tracked=True)
        self.contest = Contest(kind, entrants, terms, app.new_seed(), names)
        self._duels = iter(self.contest)
        self._called_at = 0.0
        self._next_duel()

    def _entrant(self, entry: Entry) -> Entrant:
        if entry.plays == PERSON:
            return lambda: self.controls.join(LETTERS, ARROWS)
        return partial(Bot, LEVELS[entry.plays], _bot_pool())

    @property
    def has_hands(self) -> bool:
        return self.phase in (Phase.ROLL, Phase.BUILDING, Phase.INSPECTION)

    @property
    def unfinished(self) -> bool:
        return self.phase is not Phase.END

    @property
    def _ticking(self) -> bool:
        return self.phase in (Phase.BUILDING, Phase.INSPECTION)

    @property
    def pace(self) -> float:
        return 1 if self._ticking else 0

    @property
    def _ruling(self) -> DuelReport | None:
        return self.duel.report if self.phase is Phase.RULING else None

    @property
    def outcome(self) -> Outcome:
        """With the duel whose ruling is being shown."""
        so_far = self.contest.outcome
        return so_far.after(self._ruling) if self._ruling else so_far

    # From phase to phase

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._in_phase = 0.0
        """For how long (s)."""

    def _next_duel(self) -> None:
        self.controls = Controls(self.app.devices, self.app.camera)  # People join it as the duel is made.
        duel = next(self._duels, None)
        if duel is None:
            self._enter(Phase.END)
            return
        self.duel = duel
        self._overlays = [Overlay(), Overlay()]
        sharing_keyboard = len(self.controls.people) == 2
        for player, side, bindings in zip(duel.players, duel.sides, (LETTERS, ARROWS), strict=True):
            if isinstance(player, Person):
                player.world = side.world
                if sharing_keyboard:
                    player.bindings = [bindings]
        self._enter(Phase.STANDINGS if self.contest.outcome.kind == "tournament" else Phase.ROLL)

    def update(self, seconds: float) -> None:
        before = self._in_phase
        self._in_phase += seconds
        if self.phase is not Phase.ROLL:
            return
        if any(before < bounce <= self._in_phase for bounce in duel_table.BOUNCES):
            self.app.sound("clack", volume=1 - 0.5 * before)
        if self._in_phase >= READY:
            self._enter(Phase.BUILDING)
            self.app.sound("tick")

    def tick(self) -> None:
        if not self._ticking:
            return  # An earlier tick of this frame ended the duel.
        duel = self.duel
        next(iter(duel), None)
        if duel.report:
            self._enter(Phase.RULING)
            self.app.focus = None
            self.app.sound("coin" if duel.report.legal else "oops")
            return
        for events in duel.events:
            self.app.sound("clack", impact_volume(events))
        if self.phase is Phase.BUILDING and duel.caller is not None:
            self._enter(Phase.INSPECTION)
            self._called_at = duel.seconds
            self.app.sound("stop")

    def aim_camera(self, seconds: float) -> None:
        if self.phase is Phase.BUILDING and self.controls.with_mouse:
            return  # A camera that moved now would move the animal.
        layouts = [side.world.layout() for side in self.duel.sides]
        if self.phase in (Phase.INSPECTION, Phase.RULING) and self.duel.caller is not None:
            duel_table.aim_at_one_side(self.app.camera, layouts[self.duel.caller], seconds)
        else:
            duel_table.aim_at_both_sides(self.app.camera, layouts, seconds)

    def _save(self) -> None:
        path = free_path("game", ".teeter")
        save_record(path, self._pieces, [self.outcome])
        self.app.tell(f"Saved as {path}. Find it under Watch.")

    # Input

    def press(self, button: str) -> bool:
        if self.phase is Phase.BUILDING:
            return self.controls.press(button)
        return self.phase is Phase.ROLL  # Reaching for an animal too soon must not turn the table.

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.phase is Phase.BUILDING and self.controls.scroll(notches)

    def key(self, name: str) -> bool:
        return self.phase is Phase.BUILDING and self.controls.key(name)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        duel = self.duel
        outcome = self.outcome
        ruling = self._ruling
        self._draw_sides(canvas)
        coin_is_new = ruling is not None and not ruling.void
        duel_table.draw_mats_and_coins(canvas, outcome, since_won=self._in_phase if coin_is_new else math.inf)
        if self.phase is Phase.STANDINGS:
            self._draw_standings(canvas)
            return
        if self.phase is Phase.END:
            self._draw_end(canvas)
            return
        since_throw = self._in_phase if self.phase is Phase.ROLL else math.inf
        duel_table.draw_dice(canvas, duel.roll, duel.terms.pieces, since_throw)
        duel_cards.draw_names(canvas, outcome, duel.seats)
        if ruling:
            self._draw_ruling(canvas, ruling)
        elif duel.caller is not None:
            self._draw_inspection(canvas, caller=outcome.players[duel.seats[duel.caller]])
        else:
            if since_throw > duel_table.TUMBLE:
                duel_cards.draw_order(canvas, duel.roll, duel.terms.pieces)
            self._draw_controls(canvas)

    def _draw_sides(self, canvas: Canvas) -> None:
        controls = self.controls if self.phase is Phase.BUILDING else None
        ruling = self._ruling
        for number, side in enumerate(self.duel.sides):
            is_judged = self.phase in (Phase.INSPECTION, Phase.RULING) and self.duel.caller == number
            draw_world(canvas, side.world, controls, ruling.violations if ruling and is_judged else ())
            if self._ticking and self.app.shows_overlay:
                self._overlays[number].draw(canvas, side.world, side.hand.holding)
            elif is_judged:
                draw_contacts(
                    canvas, side.world.scene().touches, side.world.layout(), ruling.violations if ruling else ()
                )

    def _draw_controls(self, canvas: Canvas) -> None:
        for side, player in enumerate(self.duel.players):
            self._draw_countdown(canvas, side)
            if isinstance(player, Person):
                self._draw_persons_controls(canvas, player, side)
        legend = "O contacts · M sound · Esc pause"
        if self.controls.people:
            legend = f"{MOUSE_LEGEND} · Shift: depth, yaw, lean · {legend}"
        canvas.notice(legend, canvas.width / 2, canvas.height - 17, 14)

    def _draw_countdown(self, canvas: Canvas, side: int) -> None:
        x = canvas.width * (0.25 + 0.5 * side)
        start = self.duel.waits[side]
        now = self.duel.seconds
        if self.phase is Phase.ROLL:
            canvas.notice("Ready…", x, 210, 34, BLUE, bold=True)
        elif now < start:
            canvas.notice(f"Wait {int(start - now) + 1}", x, 210, 34, BLUE, bold=True)
        elif now < start + GO:
            canvas.notice("Go!", x, 210, 34, GREEN, bold=True)

    def _draw_persons_controls(self, canvas: Canvas, person: Person, side: int) -> None:
        bindings = person.bindings[0]
        if self.phase is Phase.BUILDING and self.duel.seconds >= self.duel.waits[side]:
            x = 112 if side == 0 else canvas.width - 112
            y = canvas.height - 116
            key = bindings.stop_key
            canvas.button("STOP!", x, y, person.call_stop, width=190, height=92, colour=RED, key=key, size=36)
        edge = 0 if side == 0 else canvas.width
        canvas.notice(bindings.legend, edge, canvas.height - 46, 14)

    def _draw_inspection(self, canvas: Canvas, caller: str) -> None:
        x = canvas.width / 2
        left = INSPECTION + self._called_at - self.duel.seconds
        canvas.notice(f"{caller}: Stop!", x, 46, 30, RED, bold=True)
        canvas.notice(f"Hands off… does it stand?  {int(left) + 1}", x, canvas.height - 60, 24, bold=True)

    def _draw_ruling(self, canvas: Canvas, ruling: DuelReport) -> None:
        duel_cards.draw_ruling(canvas, ruling, self.outcome, bottom=canvas.height - 14)
        x = canvas.width - 82
        y = canvas.height - 52
        canvas.button("Next", x, y, self._next_duel, width=132, height=72, colour=GREEN, key="enter")

    def _draw_standings(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = duel_cards.draw_standings(canvas, self.outcome, "Standings", top=70)
        left, right = [self.outcome.players[seat] for seat in self.duel.seats]
        canvas.notice(f"Next: {left} on the left, {right} on the right", x, y + 56, 21, bold=True)
        canvas.button("Roll the dice", x, y + 126, partial(self._enter, Phase.ROLL), colour=GREEN)

    def _draw_end(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = duel_cards.draw_standings(canvas, self.outcome, duel_cards.who_wins(self.outcome), top=70)
        canvas.button("Play again", x, y + 56, lambda: self.app.show(self._rematch()), colour=GREEN)
        canvas.button("Save this game", x, y + 122, self._save)
        canvas.button("Main menu", x, y + 188, self.app.go_home)
