"""A record of taking turns holds the pieces, and every move and pose."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.games.turns.report import Report
from sim.pieces.piece import Piece
from sim.play.record import TICKS_A_SECOND, GameRecord, pose_at, save_games
from sim.stack.layout import Layout, Placed


class TurnsRecord(GameRecord):
    teeter: Literal["turns record"]
    games: Annotated[tuple[Report, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _has_every_animal(self) -> Self:
        for game in self.games:
            if not set(game.animals.values()) <= set(self.pieces):
                raise ValueError("a game's animals are not those of the record. Record a new game.")
            if not {game.base, *(move.animal for move in game.moves)} <= set(game.tracks):
                raise ValueError("an animal of a game has no track. Record a new game.")
        return self


def save_record(path: Path, pieces: Sequence[Piece], games: Sequence[Report]) -> None:
    save_games(path, "turns record", pieces, "games", games)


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
