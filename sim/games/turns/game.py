"""One game of taking turns: the herd that is dealt, the pile, and the rules."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from sim.errors import TeeterError, at
from sim.games.turns.report import MOST_PLAYERS, Move, Report, Result
from sim.jobs.pools import Job
from sim.physics import moves
from sim.pieces.animals import HERD, animal
from sim.pieces.piece import Piece
from sim.planner.places import Effort, find_places
from sim.planner.trial import Pile
from sim.play.hints import Advice, Hint
from sim.play.record import Tracker
from sim.play.table import Command, Tabletop, as_offered
from sim.referee.rules import narrow_side
from sim.stack.layout import MOST_PIECES, TABLE, TOUCH_GAP, Layout, Placed, Scene, free_id, height
from sim.stack.pose import Pose
from sim.stack.stances import at_ease

# Which animal is the base, and in which order the others come

FEWEST = 22
"""Animals are dealt, besides the base: our eleven others twice. A small set comes round more often."""

LARGEST = 150.0
"""A piece reaches at most this far from its centre (mm), so that the base and a pile fit on the table."""


def whole_herd() -> tuple[Piece, ...]:
    return tuple(map(animal, HERD))


def require_playable(pieces: Sequence[Piece], path: Path | str) -> None:
    """The path of their set is for errors."""
    with at(path):
        for piece in pieces:
            if piece.reach > LARGEST:
                raise TeeterError(f"'{piece.name}' is too large to play. Keep it within {LARGEST:g} mm of its centre.")


def base_of(pieces: Sequence[Piece]) -> Piece:
    return max(pieces, key=lowness)


def lowness(piece: Piece) -> float:
    """By how much its length exceeds its height, as it stands (mm)."""
    length, _, height = np.ptp(at_ease(piece).carry(piece.corners), axis=0)
    return float(length - height)


def deal(pieces: Sequence[Piece], rng: np.random.Generator, base: Piece | None = None) -> list[Piece]:
    """The base, and then the others, shuffled. Each comes once before any comes again."""
    base = base or base_of(pieces)
    others = [piece for piece in pieces if piece is not base] or [base]
    dealt = [base]
    for _ in range(math.ceil(FEWEST / len(others))):
        dealt += [others[index] for index in rng.permutation(len(others))]
    return dealt[:MOST_PIECES]


# The game

HINT = Effort(breadth=20, trials=8)

TRIES = 3
"""An animal that has been left on its flat side so often is out of the game."""

ELBOW_ROOM = 8.0
"""However it is turned, a waiting animal is this far from the pile, and a carried one from the table (mm)."""

CRASH = 2.0
"""The animals tumble for this long (s) after the first has touched the table."""


class Phase(Enum):
    WAITING = auto()
    """The animal is held out beside the pile, for its player to take."""
    CARRYING = auto()
    SETTLING = auto()
    FALLING = auto()
    OVER = auto()


class TurnsGame(Tabletop):
    phase: Phase
    animal: str
    """The id of this turn's."""
    summit = math.inf
    """The game ends once the pile is so high (mm)."""
    _held_out: Pose
    _over_at: float
    """When the animals have tumbled for long enough (s)."""

    def __init__(
        self,
        players: Sequence[str],
        dealt: Sequence[Piece],
        first: int = 0,
        *,
        team: bool = False,
        tracked: bool = False,
    ) -> None:
        """The players go by their names. The first piece that is dealt is the base."""
        self._pieces: dict[str, Piece] = {}
        """By id."""
        for piece in dealt:
            self._pieces[free_id(piece.name, self._pieces)] = piece
        self.base = next(iter(self._pieces))
        super().__init__((Placed(self.base, dealt[0], at_ease(dealt[0])),), tracked=tracked)
        self.report = Report(
            players=tuple(players),
            team=team or len(players) == 1,
            first=first,
            animals={id: piece.name for id, piece in self._pieces.items()},
            base_height=round(height(self.world.layout()), 1),
        )
        self._next_turn()
        self._track()

    @classmethod
    def shuffled(
        cls,
        players: Sequence[str],
        pieces: Sequence[Piece],
        seed: tuple[int, int],
        *,
        team: bool = False,
        tracked: bool = False,
    ) -> Self:
        """The seed is that of a series, and the game's number in it. A lot picks who begins, and then each does."""
        if not 1 <= len(players) <= MOST_PLAYERS:
            raise TeeterError(f"{len(players)} players cannot take turns. Name 1 to {MOST_PLAYERS}.")
        series, number = seed
        lot = int(np.random.default_rng(abs(series)).integers(len(players)))
        dealt = deal(pieces, np.random.default_rng([abs(series), number]))
        return cls(players, dealt, (lot + number) % len(players), team=team, tracked=tracked)

    @classmethod
    def taken_up(cls, report: Report, pieces: Mapping[str, Piece], pile: Layout) -> Self:
        """From between two moves, with its tracks."""
        game = cls(report.players, [pieces[name] for name in report.animals.values()], tracked=True)
        game.start_from(pile)
        game._earlier = report.seconds
        game.report = report
        game.tracker = Tracker(report.tracks)
        game._next_turn()
        return game

    # What the players can see

    @property
    def is_in_hand(self) -> bool:
        """Whether this turn's animal has still to be let go."""
        return self.phase in (Phase.WAITING, Phase.CARRYING)

    @property
    def pile(self) -> Layout:
        """Without an animal that is in hand."""
        return Pile.of(self.world, without=self.animal if self.is_in_hand else None).layout

    def ask_for_hint(self, held: Placed | None, *, is_calm: bool) -> Job[Advice] | None:
        return Job(partial(_hint, Pile(self.pile), self.world.placed(self.animal))) if is_calm else None

    def full_report(self) -> Report:
        """With its length, and with its tracks if it is tracked."""
        tracks = {id: tuple(track) for id, track in self.tracker.tracks.items()} if self.tracker else {}
        return self.report.model_copy(update={"seconds": round(self.seconds, 3), "tracks": tracks})

    # Time

    def tick(self, command: Command) -> None:
        """The command is that of the player whose turn it is."""
        if self.phase is Phase.OVER:
            self.events = []
        else:
            super().tick(command)

    def hand_back(self) -> None:
        """A player who is carrying the animal gives it back, to take it anew."""
        if self.phase is Phase.CARRYING:
            self.world.remove(self.animal)
            self._hold_out()

    # The rules

    def may_take(self, id: str) -> bool:
        return id == self.animal and self.is_in_hand

    def allowed(self, command: Command) -> Command:
        holds_it = command.hold == self.animal
        if self.phase is Phase.WAITING and holds_it:
            self.phase = Phase.CARRYING
            self._is_taken = True
        elif self.phase is Phase.CARRYING and not holds_it:
            self.phase = Phase.SETTLING
        if self.phase is Phase.WAITING:
            return Command(self.animal, self._held_out)
        if self.phase is not Phase.CARRYING:
            return Command()
        lowest = self._pieces[self.animal].reach + ELBOW_ROOM  # So that nobody loses by brushing the table on the way.
        return replace(command, to=command.to and command.to._replace(z=max(command.to.z, lowest)))

    def apply_rules(self) -> None:
        if self.phase is Phase.FALLING:
            if self.world.time >= self._over_at:
                self.phase = Phase.OVER
        elif self._has_fallen():
            self._fall()
        elif self.phase is Phase.SETTLING and (self.at_rest or self.left_alone >= moves.PATIENCE):
            self._judge()

    def _has_fallen(self) -> bool:
        """Whether any animal but the base has touched the table, or any has left it."""
        for event in self.events:
            has_bounced = event.pieces[0] == TABLE and event.pieces[1] != self.base
            if has_bounced or event.kind == "loss":
                return True
        for id, transform in self.world.transforms().items():
            is_low = transform.position[2] < self._pieces[id].reach + TOUCH_GAP
            if id != self.base and is_low and self.world.placed(id).bottom < TOUCH_GAP:
                return True
        return False

    def _fall(self) -> None:
        """Until the next player takes their animal, a fall is the doing of the move before."""
        earlier = self.report.moves
        if earlier and earlier[-1].result == "stays" and not self._is_taken:
            self.report = self.report.with_moves(*earlier[:-1])
            self.animal = earlier[-1].animal
        self._note("falls")
        self.phase = Phase.FALLING
        self._over_at = self.world.time + CRASH

    def _judge(self) -> None:
        """Once the pile is at rest. Only the new animal must be on its narrow side."""
        if _lies_flat(self.world.placed(self.animal)):
            tries = 1 + sum(move.animal == self.animal for move in self.report.moves)
            self.world.remove(self.animal)
            self._note("again" if tries < TRIES else "out")
        else:
            self._note("stays")
        self._next_turn()

    def _note(self, result: Result) -> None:
        report = self.report
        high = round(height(self.pile), 1) if result == "stays" else report.height
        move = Move(seat=report.seat, animal=self.animal, result=result, height=high, seconds=round(self.seconds, 3))
        self.report = report.with_moves(*report.moves, move)

    def _next_turn(self) -> None:
        to_come = self.report.to_come
        if not to_come or self.report.height >= self.summit:
            self.phase = Phase.OVER
            return
        self.animal = to_come[0]
        self._is_taken = False
        self._hold_out()

    def _hold_out(self) -> None:
        """To the left of the pile, and above all of it."""
        piece = self._pieces[self.animal]
        pile = [self.world.placed(id) for id in self.world.ids]
        left = min(float(placed.corners[:, 0].min()) for placed in pile)
        clear = piece.reach + ELBOW_ROOM
        self._held_out = _on_its_edge(piece)._replace(x=left - clear, z=height(pile) + clear)
        self.world.add(Placed(self.animal, piece, self._held_out))
        self.phase = Phase.WAITING


def _lies_flat(placed: Placed) -> bool:
    return any(narrow_side(Scene((placed,), touches=())))


def _on_its_edge(piece: Piece) -> Pose:
    """A solid may be at ease on its flat side, but must not be dealt so."""
    turns = (as_offered(piece), Pose(), Pose(lean=90), Pose(angle=90))
    return next((pose for pose in turns if not _lies_flat(Placed(piece.name, piece, pose))), turns[0])


def _hint(pile: Pile, animal: Placed) -> Advice:
    for place in find_places(pile, [[(animal.id, animal.piece)]], HINT):
        if place.stays:
            return Hint(place.plan[0])
    raise TeeterError("I see no safe place on this pile.")
