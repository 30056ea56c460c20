"""A record of duels holds the pieces, and every roll, call, ruling and pose."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import model_validator

from sim.files.records import write_record
from sim.files.tables import version
from sim.games.duel.report import Outcome
from sim.pieces.piece import Piece
from sim.pieces.sets import PieceSet, table

FORMAT = 1


class DuelRecord(PieceSet):
    teeter: Literal["duel record"]
    format: Annotated[int, version(FORMAT)] = FORMAT
    outcomes: tuple[Outcome, ...]

    @model_validator(mode="after")
    def _filmed(self) -> Self:
        for duel in (duel for outcome in self.outcomes for duel in outcome.duels):
            if [set(tracks) for tracks in duel.tracks] != [set(self.pieces)] * 2 or set(duel.roll.animals) != set(
                self.pieces
            ):
                raise ValueError("a duel's animals are not those of the record.")
        return self


def save_record(path: Path, pieces: Sequence[Piece], outcomes: Sequence[Outcome]) -> None:
    # Our own animals are written out too, for they may be redrawn one day.
    record = {"teeter": "duel record", "format": FORMAT, "pieces": {piece.name: table(piece) for piece in pieces}}
    write_record(path, record | {"outcomes": [outcome.model_dump(mode="json") for outcome in outcomes]})
