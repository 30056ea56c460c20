"""A record of duels holds the pieces, and every roll, call, ruling and pose."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import model_validator

from sim.files.records import write_record
from sim.files.tables import version
from sim.games.duel.report import Outcome
from sim.pieces.cutout import Cutout
from sim.pieces.sets import PieceSet, table

FORMAT = 1


class DuelRecord(PieceSet):
    teeter: Literal["duel record"]
    format: Annotated[int, version(FORMAT)] = FORMAT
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


def save_record(path: Path, pieces: Sequence[Cutout], outcomes: Sequence[Outcome]) -> None:
    record = {
        "teeter": "duel record",
        "format": FORMAT,
        # Our own animals are written out too, for they may be redrawn one day.
        "pieces": {piece.name: table(piece) for piece in pieces},
        "outcomes": [outcome.model_dump(mode="json") for outcome in outcomes],
    }
    write_record(path, record)
