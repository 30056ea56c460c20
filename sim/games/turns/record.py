"""A record of taking turns holds the pieces, and every move and pose."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.files.records import write_record
from sim.files.tables import version
from sim.games.duel.tracks import TICKS_A_SECOND, pose_at
from sim.games.turns.report import Report
from sim.pieces.meshes.packing import PACKED
from sim.pieces.piece import Piece
from sim.pieces.sets import PieceSet, table
from sim.stack.layout import Layout, Placed

FORMAT = 1


class TurnsRecord(PieceSet):
    teeter: Literal["turns record"]
    format: Annotated[int, version(FORMAT)] = FORMAT
    games: Annotated[tuple[Report, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _has_every_animal(self) -> Self:
        if any(piece.mesh and not piece.mesh.startswith(PACKED) for piece in self.pieces.values()):
            raise ValueError("a piece names a file, and a record holds all of its own. Record a new game.")
        for game in self.games:
            if not set(game.animals.values()) <= set(self.pieces):
                raise ValueError("a game's animals are not those of the record. Record a new game.")
            if not {game.base, *(move.animal for move in game.moves)} <= set(game.tracks):
                raise ValueError("an animal of a game has no track. Record a new game.")
        return self

    def by_name(self) -> dict[str, Piece]:
        return {piece.name: piece for piece in self.cut()}


def save_record(path: Path, pieces: Sequence[Piece], games: Sequence[Report]) -> None:
    record = {
        "teeter": "turns record",
        "format": FORMAT,
        # Our own animals are written out too, for they may be redrawn one day.
        "pieces": {piece.name: table(piece) for piece in pieces},
        "games": [game.model_dump(mode="json") for game in games],
    }
    write_record(path, record)


def layout_at(game: Report, pieces: Mapping[str, Piece], seconds: float) -> Layout:
    """The animals that have been held out by then, and are not out of the game."""
    out = {move.animal for move in game.until(seconds).moves if move.result == "out"}
    layout = []
    for id, track in game.tracks.items():
        first_tick, *_ = track[0]
        if first_tick <= round(seconds * TICKS_A_SECOND) and id not in out:
            layout.append(Placed(id, pieces[game.animals[id]], pose_at(track, seconds)))
    return tuple(layout)


def last_pile(game: Report, pieces: Mapping[str, Piece]) -> Layout:
    """As it stood after the last animal that stayed."""
    stayed = [move for move in game.moves if move.result == "stays"]
    ids = {game.base, *(move.animal for move in stayed)}
    layout = layout_at(game, pieces, stayed[-1].seconds if stayed else 0)
    return tuple(placed for placed in layout if placed.id in ids)
