"""One duel: the building, the call and the inspection."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from sim.errors import TeeterError, spelling
from sim.games.duel.player import Command, DuelPlayer, View
from sim.games.duel.report import DuelReport
from sim.games.duel.side import LEFT, RIGHT, Side
from sim.games.duel.tracks import Tracker
from sim.physics.moves import Stillness
from sim.physics.settings import TICK
from sim.pieces.cutout import Cutout
from sim.referee.roll import Roll
from sim.referee.rules import judge
from sim.stack.events import Event
from sim.stack.layout import TABLE, Scene
from sim.stack.material import Material
from sim.stack.pose import Vector

INSPECTION = 2.0
"""After the call, the tower must stand hands-off for this long (s)."""

TIME_LIMIT = 180.0
"""With no call by then (s), a duel is void."""

LONGEST_TIME_LIMIT = 3600
"""In seconds."""

ONE_COLLAPSE = 2.0
"""Animals that fall within this time (s) fall in the same collapse."""


@dataclass(frozen=True)
class Terms:
    """What holds for all duels of a match or a tournament."""

    pieces: tuple[Cutout, ...]
    head_start: float = 0.0
    """For the player in seat 0 (s). A negative one is for that player's opponent."""
    time_limit: float = TIME_LIMIT
    tracked: bool = False
    """Whether each report keeps where the animals were, as a record needs."""
    material: Material = field(default_factory=Material)
    close: bool = False
    """Whether the players sit close together, so that a picture of both can show their animals large."""

    def __post_init__(self) -> None:
        if not 1 <= self.time_limit <= LONGEST_TIME_LIMIT:
            mend = f"Give 1 to {LONGEST_TIME_LIMIT} seconds."
            raise TeeterError(f"a time limit of {self.time_limit:g} s will not do. {mend}")
        if not abs(self.head_start) < self.time_limit:
            raise TeeterError(f"a head start of {self.head_start:g} s will not do. Keep it under the time limit.")

    def wait_of(self, seat: int, opponent: int) -> float:
        """How long a player must wait before beginning (s)."""
        if opponent == 0:
            return max(0, self.head_start)
        if seat == 0:
            return max(0, -self.head_start)
        return 0


class Duel:
    """Iterate over it to play: it yields after every tick, and has its `report` at the end.

    A side is LEFT or RIGHT of the table. A seat is a player's number in the whole match or tournament.
    """

    def __init__(
        self, players: Sequence[DuelPlayer], seats: tuple[int, int], terms: Terms, rng: np.random.Generator
    ) -> None:
        self.players = players
        self.seats = seats
        self.terms = terms
        self.roll = Roll.thrown(tuple(piece.name for piece in terms.pieces), rng)

        left = Side(LEFT, terms.pieces, terms.material, close=terms.close)
        right = Side(RIGHT, terms.pieces, terms.material, close=terms.close)
        self.sides = [left, right]
        left_rng, right_rng = rng.spawn(2)
        self.views = [View(self.roll, left_rng, left, right), View(self.roll, right_rng, right, left)]
        self.waits = [terms.wait_of(seats[LEFT], seats[RIGHT]), terms.wait_of(seats[RIGHT], seats[LEFT])]
        """How long each side must wait before it may begin (s)."""

        self.ticks = 0
        self.events: list[list[Event]] = [[], []]
        """What happened on each side in the last tick."""
        self.caller: int | None = None
        """The side that has called."""
        self.report: DuelReport | None = None
        self._collapses: list[tuple[float, int]] = []
        """When, and whose seat."""
        self._trackers = [Tracker(), Tracker()] if terms.tracked else []
        self._playing = self._play()

    @property
    def seconds(self) -> float:
        return round(self.ticks * TICK, 3)

    def __iter__(self) -> Iterator[None]:
        return self._playing

    def finish(self) -> DuelReport:
        for _ in self:
            pass
        assert self.report
        return self.report

    def close(self) -> None:
        """Give the engines back. The animals' last poses can still be read."""
        for side in self.sides:
            side.world.close()

    def _play(self) -> Iterator[None]:
        callers = yield from self._build()
        seconds = self.seconds
        if not callers:
            self.report = self._report(seconds, void="time")
        elif len(callers) > 1:
            self.report = self._report(seconds, void="both")
        else:
            self.caller = callers[0]
            scene = yield from self._inspect(self.sides[self.caller])
            ruling = judge(scene, self.roll, largest_group=True)
            touches = [(first, second, _rounded(point)) for first, second, point in scene.touches]
            self.report = self._report(
                seconds, caller=self.seats[self.caller], violations=ruling.violations, touches=touches
            )

    def _build(self) -> Generator[None, None, list[int]]:
        """Until somebody calls, or time is up. Gives the sides that called."""
        while True:
            # Both players decide before either moves.
            commands = [self._ask(LEFT), self._ask(RIGHT)]
            callers = [side for side in (LEFT, RIGHT) if commands[side].stop]
            for side in callers:
                commands[side] = Command()  # Who calls lets go.
            self._tick(commands)
            for side in (LEFT, RIGHT):
                self._note_collapse(side)
                self.sides[side].fetch_strays()
            if callers or self.seconds >= self.terms.time_limit:
                return callers
            yield

    def _inspect(self, caller: Side) -> Generator[None, None, Scene]:
        """Leave the caller's tower alone for a while, and give it as it then is."""
        caller.world.forget_falls()  # Only one from now on counts.
        stillness = Stillness(caller.world)
        at_rest = False
        for _ in range(round(INSPECTION / TICK)):
            holding_still = [Command(side.hand.holding) for side in self.sides]
            self._tick(holding_still)
            at_rest = stillness.look()
            yield
        return caller.world.scene(at_rest=at_rest)

    def _ask(self, side: int) -> Command:
        if self.seconds < self.waits[side]:
            return Command()
        player = self.players[side]
        command = player.command(self.views[side])
        if not isinstance(command, Command):
            raise TeeterError(f"{type(player).__name__}.command gave {command!r}. Return a sim.Command.")
        return command

    def _tick(self, commands: Sequence[Command]) -> None:
        self.events = [self._obey(side, command) for side, command in zip(self.sides, commands, strict=True)]
        self.ticks += 1
        for side, tracker in zip(self.sides, self._trackers, strict=False):
            tracker.note(self.seconds, side.world.layout())

    def _obey(self, side: Side, command: Command) -> list[Event]:
        hold = None if command.hold is None else spelling(str(command.hold), self.roll.animals, "animal")
        to = None if command.to is None else side.within_reach(command.to)
        return side.hand.tick(hold, to, lower=command.lower)

    def _note_collapse(self, side: int) -> None:
        """An animal that is knocked over as it waits on the table is none."""
        fallen = {event.pieces[0] for event in self.events[side] if event.kind == "fall"}
        if not fallen or not any(fall.id in fallen and fall.base != TABLE for fall in self.sides[side].world.falls()):
            return
        seat = self.seats[side]
        earlier = [seconds for seconds, whose in self._collapses if whose == seat]
        if not earlier or self.seconds - earlier[-1] >= ONE_COLLAPSE:
            self._collapses.append((self.seconds, seat))

    def _report(self, seconds: float, **ending: object) -> DuelReport:
        return DuelReport.read(
            {
                "seats": self.seats,
                "roll": self.roll,
                "seconds": seconds,
                "collapses": self._collapses,
                "tracks": [tracker.tracks for tracker in self._trackers],
                **ending,
            }
        )


def _rounded(point: Vector) -> list[float]:
    """To a tenth of a millimetre, like all else in a record."""
    return [round(length, 1) for length in point]
