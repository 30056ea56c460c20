"""Duels, and the matches and tournaments that are made of them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from sim.errors import TeeterError, spelling
from sim.games.duel.bot import LEVELS, DuelBot
from sim.games.duel.report import DuelReport, Outcome
from sim.games.duel.side import LEFT, RIGHT, DuelPlayer, Side, View, four_pieces
from sim.physics.settings import TICK
from sim.pieces.piece import Piece
from sim.play.bots import told_apart
from sim.play.table import Command
from sim.referee.roll import Roll
from sim.referee.rules import judge
from sim.stack.layout import Scene
from sim.stack.material import Material

# One duel: the building, the call and the inspection

INSPECTION = 2.0
"""After the call, the tower must stand hands-off for this long (s)."""

TIME_LIMIT = 180.0
"""With no call by then (s), a duel is void."""

LONGEST_TIME_LIMIT = 3600
"""In seconds."""


@dataclass(frozen=True)
class Terms:
    """What holds for all duels of a match or a tournament."""

    pieces: tuple[Piece, ...]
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
            advice = f"Give 1 to {LONGEST_TIME_LIMIT} seconds."
            raise TeeterError(f"a time limit of {self.time_limit:g} s is not allowed. {advice}")
        if not abs(self.head_start) < self.time_limit:
            raise TeeterError(f"a head start of {self.head_start:g} s is not allowed. Keep it under the time limit.")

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

        self.sides = [
            Side(side, terms.pieces, self.roll, terms.material, close=terms.close, tracked=terms.tracked)
            for side in (0, 1)
        ]
        left, right = self.sides
        left_rng, right_rng = rng.spawn(2)
        self.views = [View(self.roll, left_rng, left, right), View(self.roll, right_rng, right, left)]
        self.waits = [terms.wait_of(seats[LEFT], seats[RIGHT]), terms.wait_of(seats[RIGHT], seats[LEFT])]
        """How long each side must wait before it may begin (s)."""

        self.ticks = 0
        self.caller: int | None = None
        """The side that has called."""
        self.report: DuelReport | None = None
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

    def _play(self) -> Iterator[None]:
        callers = yield from self._build()
        seconds = self.seconds
        if len(callers) != 1:
            self.report = self._report(seconds, void="both" if callers else "time")
            return
        (self.caller,) = callers
        scene = yield from self._inspect(self.sides[self.caller])
        violations = judge(scene, self.roll, largest_group=True, spot=self.sides[self.caller].spot).violations
        # To a tenth of a millimetre, like all else in a record.
        touches = [(first, second, [round(length, 1) for length in point]) for first, second, point in scene.touches]
        self.report = self._report(seconds, caller=self.seats[self.caller], violations=violations, touches=touches)

    def _build(self) -> Generator[None, None, list[int]]:
        """Until somebody calls, or time is up. Gives the sides that called."""
        while True:
            # Both players decide before either moves.
            commands = [self._ask(LEFT), self._ask(RIGHT)]
            callers = [side for side in (LEFT, RIGHT) if commands[side].stop]
            for side in callers:
                commands[side] = Command()  # Who calls lets go.
            self._tick(commands)
            if callers or self.seconds >= self.terms.time_limit:
                return callers
            yield

    def _inspect(self, caller: Side) -> Generator[None, None, Scene]:
        """Leave the caller's tower alone for a while, and give it as it then is."""
        caller.world.forget_falls()  # Only one from now on counts.
        caller.disturb()
        for side in self.sides:
            side.is_building = False
        for _ in range(round(INSPECTION / TICK)):
            self._tick([Command(side.hand.holding) for side in self.sides])
            yield
        return caller.world.scene(at_rest=caller.at_rest)

    def _ask(self, side: int) -> Command:
        if self.seconds < self.waits[side]:
            return Command()
        player = self.players[side]
        command = player.command(self.views[side])
        if not isinstance(command, Command):
            raise TeeterError(f"{type(player).__name__}.command gave {command!r}. Return a sim.Command.")
        return command

    def _tick(self, commands: Sequence[Command]) -> None:
        for side, command in zip(self.sides, commands, strict=True):
            side.tick(command)
        for side, rival in (self.sides, self.sides[::-1]) if self.terms.close else ():
            side.keep_clear_of(rival)
        self.ticks += 1

    def _report(self, seconds: float, **ending: object) -> DuelReport:
        seated = zip(self.seats, self.sides, strict=True)
        return DuelReport.read(
            {
                "seats": self.seats,
                "roll": self.roll,
                "seconds": seconds,
                "collapses": sorted((seconds, seat) for seat, side in seated for seconds in side.collapses),
                "tracks": [side.tracker.tracks for side in self.sides if side.tracker],
                **ending,
            }
        )


# Which duel comes next

MOST_VOIDS = 5
"""This many void duels end a match without a winner, or a pair's meeting in a tournament."""

DUELS_A_PAIR = 2
"""In a tournament, not counting void ones."""

MOST_PLAYERS = 32

Entrant = str | Callable[[], DuelPlayer]
"""The name of a built-in bot, or a class of players. Every duel gets a new instance."""


class Contest:
    """Iterate over it for one duel after another. Whatever is left of each is played before the next begins."""

    def __init__(
        self,
        kind: Literal["match", "tournament"],
        entrants: Sequence[Entrant],
        terms: Terms,
        seed: Sequence[int],
        names: Sequence[str] = (),
    ) -> None:
        _check_player_count(kind, len(entrants))
        entrants = [spelling(each, LEVELS, "bot") if isinstance(each, str) else each for each in entrants]
        names = names or [_name_of(entrant) for entrant in entrants]
        self.outcome = Outcome.read({"kind": kind, "players": told_apart(names)})
        self.terms = terms
        self._entrants = entrants
        self._rng = np.random.default_rng([abs(number) for number in seed])

    def take_up(self, outcome: Outcome) -> None:
        """Before any duel: go on from there, with the dice that would have come."""
        self.outcome = outcome
        self._rng.spawn(len(outcome.duels))

    def __iter__(self) -> Iterator[Duel]:
        while seats := next_seats(self.outcome):
            players = [self._new_player(self._entrants[seat]) for seat in seats]
            (rng,) = self._rng.spawn(1)
            duel = Duel(players, seats, self.terms, rng)
            yield duel
            self.outcome = self.outcome.after(duel.finish())
            for side in duel.sides:
                side.world.close()  # The animals' last poses can still be read.

    def _new_player(self, entrant: Entrant) -> DuelPlayer:
        return DuelBot(LEVELS[entrant], self.terms.pieces) if isinstance(entrant, str) else entrant()

    def finish(self) -> Outcome:
        for _ in self:
            pass
        return self.outcome


def next_seats(outcome: Outcome) -> tuple[int, int] | None:
    """Who plays next, on the left and on the right. In a tournament, a pair changes sides for its second duel."""
    for first, second in combinations(range(len(outcome.players)), 2):
        duels = [duel for duel in outcome.duels if set(duel.seats) == {first, second}]
        decided = sum(not duel.void for duel in duels)
        is_settled = bool(outcome.winners) if outcome.kind == "match" else decided == DUELS_A_PAIR
        if not is_settled and len(duels) - decided < MOST_VOIDS:
            return (second, first) if outcome.kind == "tournament" and decided else (first, second)
    return None


def _check_player_count(kind: str, players: int) -> None:
    if kind == "match" and players != 2:
        raise TeeterError(f"a duel takes two players, not {players}. For more, play a tournament.")
    if kind == "tournament" and not 3 <= players <= MOST_PLAYERS:
        raise TeeterError(f"a tournament takes 3 to {MOST_PLAYERS} players, not {players}. Two play a duel.")


def _name_of(entrant: Entrant) -> str:
    return entrant if isinstance(entrant, str) else getattr(entrant, "__name__", "bot")


def play_match(
    players: Sequence[Entrant],
    *,
    seed: int = 0,
    pieces: str | PathLike[str] | None = None,
    head_start: float = 0,
    time_limit: float = TIME_LIMIT,
) -> Outcome:
    """Two bots play until one has three coins."""
    terms = Terms(four_pieces(Path(pieces) if pieces else None), head_start, time_limit)
    return Contest("match", players, terms, (seed, 0)).finish()


def play_tournament(
    players: Sequence[Entrant],
    *,
    seed: int = 0,
    pieces: str | PathLike[str] | None = None,
    time_limit: float = TIME_LIMIT,
) -> Outcome:
    """Each pair of three or more bots plays two duels."""
    terms = Terms(four_pieces(Path(pieces) if pieces else None), time_limit=time_limit)
    return Contest("tournament", players, terms, (seed, 0)).finish()
