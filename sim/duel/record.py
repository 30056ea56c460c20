"""Record files: gzipped JSON that holds the pieces, and every roll, call, ruling and pose."""

import contextlib
import gzip
import io
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import model_validator

from sim.duel.report import Outcome
from sim.errors import TeeterError, at
from sim.files import read_bytes, version, write_atomically
from sim.pieces.piece import Piece
from sim.pieces.sets import PieceSet, table

FORMAT = 1

LARGEST = 300_000_000
"""Unpacked, in bytes: some 5,000 duels."""


class Record(PieceSet):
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
    text = json.dumps(
        record | {"outcomes": [outcome.model_dump(mode="json") for outcome in outcomes]}, separators=(",", ":")
    )
    write_atomically(path, gzip.compress(text.encode(), mtime=0))


def is_record(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(2) == b"\x1f\x8b"
    except OSError:
        return False


def read_record(path: Path) -> Record:
    with at(path):
        data, found = read_bytes(path, LARGEST), None
        try:
            if is_record(path):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST + 1)
        except (EOFError, OSError, zlib.error):
            raise TeeterError("this record is cut short or damaged. Copy it again, or record a new game.") from None
        if len(data) > LARGEST:
            raise TeeterError(f"this unpacks to over {LARGEST // 10**6} MB. Record fewer matches in one file.")
        with contextlib.suppress(ValueError, RecursionError):
            found = json.loads(data)
        if not (isinstance(found, dict) and "teeter" in found):
            raise TeeterError("this is not a Teeter record. Make one with `teeter duel --record FILE`.")
        return Record.read(found)
