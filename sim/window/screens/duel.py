"""Playing a match or a tournament."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache, partial
from typing import Literal, NamedTuple

from sim import workers
from sim.games.duel.bot import LEVELS, Bot
from sim.games.duel.contest import Contest, Entrant
from sim.games.duel.duel import INSPECTION, Terms
from sim.games.duel.record import save_record
from sim.games.duel.report import Outcome
from sim.physics.settings import TICK
from sim.window.app import App, Screen, unused
from sim.window.input.controls import ARROWS, LETTERS, Controls, Person
from sim.window.render.art import BLUE, GREEN, RED
from sim.window.render.picture import Picture
from sim.window.sound import Ears
from sim.window.ui import board
from sim.window.ui.marks import Overlay, draw_contacts, draw_world

PERSON = "person"

TIME_LIMIT = 600.0
"""Small children take their time (s)."""

READY = board.TUMBLE + 1.2
"""From the throw until building may begin (s): time to take in the order."""

MOUSE = "Drag an animal · wheel turns · right click flips"


class Entry(NamedTuple):
    name: str
    plays: str
    """PERSON, or a bot's level."""


@cache
def _thinker() -> Executor:
    """Where the bots plan, so that no thought holds up a frame. It gets ready while the dice tumble."""
    thinker = workers.pool(1)
    thinker.submit(Bot, LEVELS["easy"])
    return thinker


class DuelScreen(Screen):
    def __init__(
        self,
        app: App,
        kind: Literal["match", "tournament"],
        entries: Sequence[Entry],
        head_start: float = 0,
        number: int = 0,
    ) -> None:
        super().__init__(app)
        self._again = partial(DuelScreen, app, kind, entries, head_start, number + 1)
        entrants: list[Entrant] = [
            self._join if entry.plays == PERSON else partial(Bot, LEVELS[entry.plays], _thinker()) for entry in entries
        ]
        terms = Terms(app.options.pieces, head_start, TIME_LIMIT, tracked=True)
        self.contest = Contest(kind, entrants, terms, (app.options.seed, number), [entry.name for entry in entries])
        self._duels = iter(self.contest)
        self.phase: Literal["roll", "race", "ruling", "standings", "end"] = "roll"
        self._next_duel()

    @property
    def has_hands(self) -> bool:  # type: ignore[override]
        return self.phase in ("roll", "race")

    @property
    def outcome(self) -> Outcome:
        ruled = self.phase == "ruling" and self.duel.report
        return self.contest.outcome.after(ruled) if ruled else self.contest.outcome

    def _join(self) -> Person:
        return self.controls.join(LETTERS, ARROWS)

    def _next_duel(self) -> None:
        self.controls, self._clock, self._owed = Controls(self.app), 0.0, 0.0
        if not (duel := next(self._duels, None)):
            self.phase = "end"
            return
        self.duel, self.phase = duel, "standings" if self.contest.outcome.kind == "tournament" else "roll"
        self._ears, self._overlays = [Ears(), Ears()], [Overlay(), Overlay()]
        for player, side, keys in zip(duel.players, duel.sides, (LETTERS, ARROWS), strict=True):
            if isinstance(player, Person):
                player.world = side.world
                player.keys = [keys] if len(self.controls.people) == 2 else player.keys

    def _begin(self) -> None:
        self.phase, self._clock = "roll", 0.0

    def update(self, seconds: float) -> None:
        before, self._clock = self._clock, self._clock + seconds
        if self.phase == "roll":
            if any(before < board.TUMBLE * bounce / 7 <= self._clock for bounce in (1, 3, 5, 7)):
                self.app.sound("clack", 1 - 0.5 * before)
            if self._clock >= READY:
                self.phase = "race"
                self.app.sound("tick")
        elif self.phase == "race":
            self._owed += seconds
            while self._owed >= TICK and self.phase == "race":
                self._owed -= TICK
                self._tick()
        if self.phase == "race" and self.duel.caller is None and self.controls.with_mouse:
            return  # A camera that moved now would move the animal.
        inspected = self.duel.caller if self.phase in ("race", "ruling") else None
        board.frame(self.app.camera, [side.world.layout() for side in self.duel.sides], seconds, inspected)

    def _tick(self) -> None:
        duel, racing = self.duel, self.duel.caller is None
        next(iter(duel), None)
        for ears, side in zip(self._ears, duel.sides, strict=True):
            if volume := ears.listen(side.world.layout(), None if side.hand.touching else side.hand.holding):
                self.app.sound("clack", volume)
        if racing and duel.caller is not None:
            self._called_at = duel.seconds
            self.app.sound("stop")
        if duel.report:
            self.phase, self._clock, self.app.focus = "ruling", 0.0, None
            self.app.sound("coin" if duel.report.legal else "oops")

    @property
    def _racing(self) -> bool:
        return self.phase == "race" and self.duel.caller is None

    def press(self, button: str) -> bool:
        return self.controls.press(button) if self._racing else self.phase == "roll"

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self._racing and self.controls.scroll(notches)

    def key(self, name: str) -> bool:
        return self._racing and self.controls.key(name)

    def draw(self, picture: Picture) -> None:
        duel, outcome = self.duel, self.outcome
        ruled = duel.report if self.phase == "ruling" else None
        for number, side in enumerate(duel.sides):
            violations = ruled.violations if ruled and duel.caller == number else ()
            draw_world(picture, side.world, self.controls if self._racing else None, violations)
            if self.phase == "race" and self.app.overlay:
                self._overlays[number].draw(picture, side.world, side.hand.holding)
            elif self.phase in ("race", "ruling") and duel.caller == number:
                draw_contacts(picture, side.world.scene().touches)
        board.draw_mats_and_coins(picture, outcome, self._clock / board.COIN_FLIGHT if ruled and not ruled.void else 1)
        if self.phase in ("standings", "end"):
            self._draw_standings(picture, outcome)
            return
        board.draw_dice(picture, duel.roll, duel.terms.pieces, self._clock if self.phase == "roll" else board.TUMBLE)
        board.draw_names(picture, outcome, duel.seats)
        if ruled:
            board.draw_ruling(picture, ruled, outcome, picture.height - 14)
            picture.button(
                "Next",
                picture.width - 82,
                picture.height - 52,
                self._next_duel,
                width=132,
                height=72,
                colour=GREEN,
                key="enter",
            )
        elif duel.caller is not None:
            name, left = outcome.players[duel.seats[duel.caller]], INSPECTION + self._called_at - duel.seconds
            picture.notice(f"{name}: Stop!", picture.width / 2, 46, 30, RED, bold=True)
            picture.notice(
                f"Hands off… does it stand?  {int(left) + 1}", picture.width / 2, picture.height - 60, 24, bold=True
            )
        else:
            if self.phase == "race" or self._clock > board.TUMBLE:
                board.draw_order(picture, duel.roll, duel.terms.pieces)
            self._draw_controls(picture)

    def _draw_controls(self, picture: Picture) -> None:
        duel, people = self.duel, self.controls.people
        for side, player in enumerate(duel.players):
            x, y = picture.width * (0.25 + 0.5 * side), picture.height
            if self.phase == "roll" or duel.seconds < duel.waits[side] + 0.8:
                wait = duel.waits[side] - duel.seconds
                words = "Ready…" if self.phase == "roll" else f"Wait {int(wait) + 1}" if wait > 0 else "Go!"
                picture.notice(words, x, 210, 34, GREEN if words == "Go!" else BLUE, bold=True)
            if isinstance(player, Person):
                if self._racing and duel.seconds >= duel.waits[side]:
                    picture.button(
                        "STOP!",
                        (112, picture.width - 112)[side],
                        y - 116,
                        player.call,
                        width=190,
                        height=92,
                        colour=RED,
                        key=player.keys[0].stop,
                        size=36,
                    )
                picture.notice(player.keys[0].legend, picture.width * side, y - 46, 14)
        extras = "O contacts · M sound · Esc pause"
        picture.notice(
            f"{MOUSE} · Shift: depth, yaw, lean · {extras}" if people else extras,
            picture.width / 2,
            picture.height - 17,
            14,
        )

    def _draw_standings(self, picture: Picture, outcome: Outcome) -> None:
        x = picture.width / 2
        y = (
            board.draw_standings(picture, outcome, board.winners(outcome) if self.phase == "end" else "Standings", 70)
            + 56
        )
        if self.phase == "end":
            picture.button("Play again", x, y, lambda: self.app.show(self._again()), colour=GREEN)
            picture.button("Save this game", x, y + 66, self._save)
            picture.button("Main menu", x, y + 132, self.app.go_home)
        else:
            left, right = (outcome.players[seat] for seat in self.duel.seats)
            picture.notice(f"Next: {left} on the left, {right} on the right", x, y, 21, bold=True)
            picture.button("Roll the dice", x, y + 70, self._begin, colour=GREEN)

    def _save(self) -> None:
        save_record(path := unused("game", ".teeter"), self.app.options.pieces, [self.outcome])
        self.app.tell(f"Saved as {path}. Find it under Watch.")
