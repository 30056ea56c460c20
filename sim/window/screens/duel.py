"""Playing a match or a tournament."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from enum import Enum, auto
from functools import cache, partial
from typing import Literal, NamedTuple

from sim import workers
from sim.games.duel.bot import LEVELS, Bot
from sim.games.duel.contest import Contest, Entrant
from sim.games.duel.duel import Terms
from sim.games.duel.report import Outcome
from sim.games.duel.side import duel_pieces
from sim.window.app import App, Screen
from sim.window.input.actions import ARROWS, LETTERS, Intent
from sim.window.input.controls import Controls
from sim.window.input.person import Person
from sim.window.preferences import PERSON, Assists
from sim.window.render.colours import GREEN
from sim.window.render.robots import Mood
from sim.window.screens.duel_aftermath import Aftermath
from sim.window.screens.duel_building import Building
from sim.window.screens.duel_end import End
from sim.window.ui import duel_cards, duel_coins, duel_dice, duel_score, duel_table
from sim.window.ui.canvas import Canvas
from sim.window.ui.duel_dice import READY

TIME_LIMIT = 600.0
"""Small children take their time (s)."""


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
    def outcome(self) -> Outcome:
        """With the duel whose ruling is being shown."""
        return self.aftermath.verdict.outcome if self.phase is Phase.RULING else self.contest.outcome

    @property
    def aftermath(self) -> Aftermath:
        return self._aftermaths[-1]

    # From phase to phase

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._in_phase = 0.0
        """For how long (s)."""
        self.app.focus = None

    def _go_on(self) -> None:
        self.aftermath.skip_replay()
        self._next_duel()

    def _next_duel(self) -> None:
        self.controls = Controls(self.app.devices, self.app.camera)  # People join it as the duel is made.
        duel = next(self._duels, None)
        if duel is None:
            self._end = End(self.app, self._pieces, self.contest.outcome, self._people, self._aftermaths, self._rematch)
            self._enter(Phase.END)
            self.app.sound("fanfare" if self._end.cheered else "sigh")
            return
        self.duel = duel
        sharing_keyboard = len(self.controls.people) == 2
        for player, side, bindings in zip(duel.players, duel.sides, (LETTERS, ARROWS), strict=True):
            if isinstance(player, Person):
                player.world = side.world
                if sharing_keyboard:
                    player.bindings = [bindings]
        _, levels, assists = zip(*(self._entries[seat] for seat in duel.seats), strict=True)
        self.building = Building(self.app, duel, self.controls, levels, assists)
        self._enter(Phase.STANDINGS if self.contest.outcome.kind == "tournament" else Phase.ROLL)

    def update(self, seconds: float) -> None:
        before = self._in_phase
        self._in_phase += seconds
        self.building.update(seconds, playing=self.phase is Phase.BUILDING)
        if self.phase in (Phase.RULING, Phase.END):
            self.aftermath.update(seconds)
        if self.phase is not Phase.ROLL:
            return
        if any(before < bounce <= self._in_phase for bounce in duel_dice.BOUNCES):
            self.app.sound("clack", volume=1 - 0.5 * before)
        if self._in_phase >= READY:
            self._enter(Phase.BUILDING)
            self.app.sound("tick")

    def tick(self) -> None:
        if not self._ticking:
            return  # An earlier tick of this frame ended the duel.
        duel = self.duel
        self.building.tick()
        if duel.report:
            outcome = self.contest.outcome.after(duel.report)
            self._aftermaths.append(Aftermath(self.app, duel, outcome, self._people))
            self._enter(Phase.RULING)
        elif self.phase is Phase.BUILDING and duel.caller is not None:
            self._enter(Phase.INSPECTION)
            self.app.sound("stop")

    def aim_camera(self, seconds: float) -> None:
        camera = self.app.camera
        if self.phase is Phase.ROLL and self.app.preferences.calm:
            camera.cut()  # To the dice and back, with no swing.
        if self.phase in (Phase.RULING, Phase.END):
            self.aftermath.aim_camera(camera, self.building.framings, seconds)
        elif self.phase is Phase.ROLL and self._in_phase < duel_dice.SHOWN:
            duel_dice.aim_at_dice(camera, seconds)
        else:
            self.building.aim_camera(seconds)

    # Input

    def press(self, button: str) -> bool:
        if self.phase is Phase.BUILDING:
            return self.controls.press(button)
        return self.phase is Phase.ROLL  # Reaching for an animal too soon must not turn the table.

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.phase is Phase.BUILDING and self.controls.scroll(notches)

    def act(self, intent: Intent) -> bool:
        return self.phase is Phase.BUILDING and self.controls.act(intent)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        duel_table.draw_mats(canvas, self.building.framings)
        duel_coins.draw_waiting_coins(canvas, self.outcome)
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
        self.building.draw_animals(canvas, playing=False)
        x = canvas.width / 2
        y = duel_score.draw_standings(canvas, self.outcome, "Standings", top=70)
        left, right = [self.outcome.players[seat] for seat in self.duel.seats]
        canvas.notice(f"Next: {left} on the left, {right} on the right", x, y + 56, 21, bold=True)
        roll = partial(self._enter, Phase.ROLL)
        canvas.button("Roll the dice", x, y + 136, roll, height=76, colour=GREEN, size=24, icon="play")

    def _draw_roll(self, canvas: Canvas) -> None:
        self.building.draw_animals(canvas, playing=False)
        duel_dice.draw_dice(canvas, self.duel.roll, self._pieces, self._in_phase)
        self._draw_players(canvas, self.outcome)
        if self._in_phase > duel_dice.TUMBLE:
            duel_cards.draw_order(canvas, self.duel.roll, self._pieces)
        if self._in_phase > duel_dice.SHOWN:
            self.building.draw_ready(canvas)

    def _draw_building(self, canvas: Canvas) -> None:
        duel = self.duel
        self.building.draw_animals(canvas, playing=duel.caller is None)
        self.building.draw_hands(canvas)
        self._draw_players(canvas, self.outcome)
        duel_cards.draw_order(canvas, duel.roll, self._pieces)
        if duel.caller is None:
            self.building.draw_controls(canvas)
        else:
            self.building.draw_inspection(canvas, self.outcome.players[duel.seats[duel.caller]])

    def _draw_ruling(self, canvas: Canvas) -> None:
        aftermath = self.aftermath
        aftermath.draw_animals(canvas)
        if not aftermath.replaying:
            duel_cards.draw_order(canvas, self.duel.roll, self._pieces)
        self._draw_players(canvas, aftermath.verdict.score(canvas, aftermath.since), aftermath.mood)
        x = canvas.width - 84
        y = canvas.height - 52
        canvas.button("Next", x, y, self._go_on, width=144, height=72, colour=GREEN, key="enter", icon="play")
        aftermath.draw_cards(canvas)

    def _draw_end(self, canvas: Canvas) -> None:
        self._end.draw_animals(canvas, self._in_phase)
        self.building.draw_faces(canvas, self._end.mood)
        self._end.draw_cards(canvas, self._in_phase)

    def _draw_players(self, canvas: Canvas, score: Outcome, mood: Callable[[int], Mood] | None = None) -> None:
        duel_cards.draw_names(canvas, score, self.duel.seats)
        self.building.draw_faces(canvas, mood)
