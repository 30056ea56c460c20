"""What happened in a match or a tournament, and the record that keeps it to be told or shown again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sim.files.tables import Name, Number, Table
from sim.pieces.piece import Piece
from sim.play.record import GameRecord, Seat, Track, save_games
from sim.referee.roll import Roll
from sim.referee.rules import Violation
from sim.stack.layout import Touch

COINS_TO_WIN = 3
COINS = 5

Seconds = Annotated[Number, Field(ge=0, le=10_000)]


class DuelReport(Table):
    seats: tuple[Seat, Seat]
    """Who built on the left, and who on the right. All players are named by seat."""
    roll: Roll
    seconds: Seconds
    """Until the call, or the time limit."""
    collapses: tuple[tuple[Seconds, Seat], ...] = ()
    void: Literal["time", "both"] | None = None
    """Why nobody won: time ran out, or both called at once."""
    caller: Seat | None = None
    violations: tuple[Violation, ...] = ()
    touches: tuple[Touch, ...] = Field((), repr=False)
    """Those of the caller's animals, as the referee saw them."""
    tracks: tuple[dict[Name, Track], ...] = Field((), repr=False, max_length=2)
    """For each side, if the duel was tracked."""

    @model_validator(mode="after")
    def _players_are_seated(self) -> Self:
        was_called = self.caller in self.seats
        is_void = self.void is not None
        collapses_are_seated = all(seat in self.seats for _, seat in self.collapses)
        if was_called == is_void or not collapses_are_seated:
            raise ValueError("its players do not match its seats.")
        return self

    @property
    def legal(self) -> bool | None:
        return None if self.void else not self.violations

    @property
    def coin_to(self) -> int | None:
        """The caller for a legal tower, and otherwise the opponent."""
        if self.caller is None:
            return None
        left, right = self.seats
        opponent = right if self.caller == left else left
        return self.caller if self.legal else opponent

    def to_dict(self) -> dict[str, Any]:
        return {
            "seats": list(self.seats),
            "roll": {"bottom": self.roll.bottom, "top": self.roll.top},
            "seconds": self.seconds,
            "collapses": [{"seconds": seconds, "seat": seat} for seconds, seat in self.collapses],
            "caller": self.caller,
            "legal": self.legal,
            "violations": [violation.to_dict() for violation in self.violations],
            "coin_to": self.coin_to,
        }


class Outcome(Table):
    """A match or a tournament, so far."""

    kind: Literal["match", "tournament"]
    players: Annotated[tuple[Name, ...], Field(min_length=2)]
    duels: tuple[DuelReport, ...] = ()

    @model_validator(mode="after")
    def _seats_have_players(self) -> Self:
        if any(max(duel.seats) >= len(self.players) for duel in self.duels):
            raise ValueError("a duel has a seat with no player.")
        return self

    @property
    def wins(self) -> list[int]:
        """Duels won, by seat. In a match these are the coins."""
        coins = [duel.coin_to for duel in self.duels]
        return [coins.count(seat) for seat in range(len(self.players))]

    @property
    def winners(self) -> list[int]:
        """Seats. A match has one or none; in a tournament, all who tie for most win."""
        enough = COINS_TO_WIN if self.kind == "match" else max(1, *self.wins)
        return [seat for seat, wins in enumerate(self.wins) if wins >= enough]

    @property
    def who_wins(self) -> str:
        names = [self.players[seat] for seat in self.winners] or ["Nobody"]
        return f"{' and '.join(names)} {'wins' if len(names) == 1 else 'win'}"

    def after(self, duel: DuelReport) -> Self:
        return self.model_copy(update={"duels": (*self.duels, duel)})

    def to_dict(self) -> dict[str, Any]:
        """What `teeter duel --json` or `teeter tournament --json` prints."""
        score: dict[str, Any]
        if self.kind == "match":
            score = {"winner": self.winners[0] if self.winners else None, "coins": self.wins}
        else:
            score = {"wins": self.wins, "winners": self.winners}
        return {"players": list(self.players), **score, "duels": [duel.to_dict() for duel in self.duels]}


class DuelRecord(GameRecord):
    teeter: Literal["duel record"]
    outcomes: tuple[Outcome, ...]

    @model_validator(mode="after")
    def _has_every_track(self) -> Self:
        names = set(self.pieces)
        for outcome in self.outcomes:
            for duel in outcome.duels:
                tracked = [set(side) for side in duel.tracks]
                if tracked != [names, names] or set(duel.roll.animals) != names:
                    raise ValueError("a duel's animals are not those of the record.")
        return self


def save_record(path: Path, pieces: Sequence[Piece], outcomes: Sequence[Outcome]) -> None:
    save_games(path, "duel record", pieces, "outcomes", outcomes)
