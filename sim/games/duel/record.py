"""A record of duels holds the pieces, and every roll, call, ruling and pose."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from sim.games.duel.report import Outcome
from sim.pieces.piece import Piece
from sim.play.record import GameRecord, save_games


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
