"""One duel: the race, the call and the inspection."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim.errors import TeeterError, spelling
from sim.games.duel.player import Command, DuelPlayer, View
from sim.games.duel.report import DuelReport
from sim.games.duel.side import Side
from sim.games.duel.tracks import Tracker
from sim.physics.moves import Stillness
from sim.physics.settings import TICK
from sim.pieces.piece import Piece
from sim.referee.roll import Roll
from sim.referee.rules import judge
from sim.stack.events import Event
from sim.stack.material import Material

INSPECTION = 2.0
"""After the call, the tower must stand hands-off for this long (s)."""

TIME_LIMIT = 180.0
"""With no call by then (s), a duel is void."""

ONE_COLLAPSE = 2.0
"""Animals that fall within this time (s) fall in the same collapse."""


@dataclass(frozen=True)
class Terms:
    """What holds for all duels of a match or a tournament."""

    pieces: tuple[Piece, ...]
    head_start: float = 0.0
    """For the player in seat 0 (s). A negative one is for that player's opponent."""
    time_limit: float = TIME_LIMIT
    tracked: bool = False
    material: Material = field(default_factory=Material)

    def __post_init__(self) -> None:
        if not 1 <= self.time_limit <= 3600:
            raise TeeterError(f"a time limit of {self.time_limit:g} s will not do. Give 1 to 3600 seconds.")
        if not abs(self.head_start) < self.time_limit:
            raise TeeterError(f"a head start of {self.head_start:g} s will not do. Keep it under the time limit.")


class Duel:
    """Iterate over it to play: it yields after every tick, and has its `report` at the end."""

    def __init__(
        self, players: Sequence[DuelPlayer], seats: tuple[int, int], terms: Terms, rng: np.random.Generator
    ) -> None:
        self.players, self.seats, self.terms = players, seats, terms
        self.roll = Roll.thrown(tuple(piece.name for piece in terms.pieces), rng)
        self.sides = [Side(side, terms.pieces, terms.material) for side in (0, 1)]
        self.views = [View(self.roll, own, self.sides[n], self.sides[1 - n]) for n, own in enumerate(rng.spawn(2))]
        self.waits = [max(0, terms.head_start if seat else -terms.head_start) * (0 in seats) for seat in seats]
        """How long each side must wait before it may begin (s)."""
        self.ticks = 0
        self.events: list[list[Event]] = [[], []]
        """What happened on each side in the last tick."""
        self.caller: int | None = None
        """The side that has called."""
        self.report: DuelReport | None = None
        self._collapses: list[tuple[float, int]] = []
        self._films = [Tracker(), Tracker()] if terms.tracked else []
        self._ticks = self._play()

    @property
    def seconds(self) -> float:
        return round(self.ticks * TICK, 3)

    def __iter__(self) -> Iterator[None]:
        return self._ticks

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
        while not (callers := self._race()) and self.seconds < self.terms.time_limit:
            yield
        end: dict[str, Any] = {"seconds": self.seconds, "void": "both" if callers else "time"}
        if len(callers) == 1:
            self.caller = callers[0]
            world = self.sides[self.caller].world
            # Earlier falls are forgotten: only one from now on counts.
            world.forget_falls()
            stillness, at_rest = Stillness(world), False
            for _ in range(round(INSPECTION / TICK)):
                self._tick([Command(side.hand.holding) for side in self.sides])
                at_rest = stillness.look()
                yield
            scene = world.scene(at_rest=at_rest)
            touches = [(a, b, [round(length, 1) for length in point]) for a, b, point in scene.touches]
            violations = judge(scene, self.roll, largest_group=True).violations
            end |= {"void": None, "caller": self.seats[self.caller], "violations": violations, "touches": touches}
        tracks = [film.tracks() for film in self._films]
        self.report = DuelReport.read(
            {"seats": self.seats, "roll": self.roll, "collapses": self._collapses, "tracks": tracks, **end}
        )

    def _race(self) -> list[int]:
        """Play one tick, in which both players decide before either moves. Gives the sides that called."""
        commands = [self._command(side) for side in (0, 1)]
        self._tick([Command() if command.stop else command for command in commands])
        for seat, side, events in zip(self.seats, self.sides, self.events, strict=True):
            last = max((seconds for seconds, whose in self._collapses if whose == seat), default=-ONE_COLLAPSE)
            if any(event.kind == "fall" for event in events) and self.seconds - last >= ONE_COLLAPSE:
                self._collapses.append((self.seconds, seat))
            side.fetch_strays()
        return [side for side, command in enumerate(commands) if command.stop]

    def _command(self, side: int) -> Command:
        if self.seconds < self.waits[side]:
            return Command()
        command = self.players[side].command(self.views[side])
        if not isinstance(command, Command):
            raise TeeterError(f"{type(self.players[side]).__name__}.command gave {command!r}. Return a sim.Command.")
        return command

    def _tick(self, commands: Sequence[Command]) -> None:
        self.events = []
        for side, command in zip(self.sides, commands, strict=True):
            hold = None if command.hold is None else spelling(str(command.hold), self.roll.animals, "animal")
            to = command.to and side.within_reach(command.to)
            self.events.append(side.hand.tick(hold, to, lower=command.lower))
        self.ticks += 1
        for side, film in zip(self.sides, self._films, strict=False):
            film.shoot(self.seconds, side.world.layout())
