"""What happened in a game, and the record that keeps it to be told or shown again."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, model_validator

from sim.files.tables import Name, Number, Table
from sim.pieces.piece import Piece
from sim.play.record import TICKS_A_SECOND, GameRecord, Seat, Track, pose_at, save_games
from sim.stack.layout import Layout, Placed

MOST_PLAYERS = 4

Seconds = Annotated[Number, Field(ge=0, le=1e7)]

Result = Literal["stays", "again", "out", "falls"]
"""The animal stays; it lay flat, and is put down again or else is out of the game; or the pile falls."""


class Move(Table):
    seat: Seat
    animal: str
    """Its id."""
    result: Result
    height: Annotated[Number, Field(ge=0, le=1e6)]
    """Of the pile (mm), once the animal stays. Otherwise it is as it was before."""
    seconds: Seconds
    """When the result was known."""


class Report(Table):
    """Of a game so far."""

    players: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MOST_PLAYERS)]
    team: StrictBool
    """Whether they play together, for height. A player alone does."""
    first: Seat
    animals: Annotated[dict[str, Name], Field(min_length=2)]
    """The name of each one's piece, by its id: the base, and then the others as they were dealt."""
    base_height: Annotated[Number, Field(ge=0, le=1e6)]
    moves: tuple[Move, ...] = ()
    seconds: Seconds = 0
    tracks: dict[str, Track] = Field(default_factory=dict, repr=False)
    """By id, if the game was tracked."""

    @model_validator(mode="after")
    def _knows_its_players_and_animals(self) -> Self:
        if max([self.first, *(move.seat for move in self.moves)]) >= len(self.players):
            raise ValueError("a move has a seat with no player.")
        if not {*self.tracks, *(move.animal for move in self.moves)} <= set(self.animals):
            raise ValueError("a move or a track is of an animal that was not dealt.")
        return self

    @property
    def base(self) -> str:
        return next(iter(self.animals))

    @property
    def fell(self) -> bool:
        return bool(self.moves) and self.moves[-1].result == "falls"

    @property
    def loser(self) -> int | None:
        return self.moves[-1].seat if self.fell and not self.team else None

    @property
    def winners(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat != self.loser]

    @property
    def placed(self) -> int:
        """How many animals stayed, without the base."""
        return sum(move.result == "stays" for move in self.moves)

    @property
    def height(self) -> float:
        """Before any fall (mm)."""
        return self.moves[-1].height if self.moves else self.base_height

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return (self.first + self.placed) % len(self.players)

    @property
    def to_come(self) -> list[str]:
        """The ids of this turn's animal, and of all after it."""
        gone = sum(move.result in ("stays", "out") for move in self.moves)
        return [] if self.fell else list(self.animals)[1 + gone :]

    @property
    def score(self) -> str:
        """In words."""
        animals = "1 animal" if self.placed == 1 else f"{self.placed} animals"
        return f"{animals}, {self.height:.0f} mm high"

    @property
    def who_wins(self) -> str:
        """In words. There are none for a team whose pile has fallen: it played for height."""
        if not self.fell:
            return "Everybody wins!"
        if self.team:
            return ""
        *others, last = [self.players[seat] for seat in self.winners]
        return f"{', '.join(others)} and {last} win!" if others else f"{last} wins!"

    def until(self, seconds: float) -> Self:
        return self.with_moves(*(move for move in self.moves if move.seconds <= seconds))

    def with_moves(self, *moves: Move) -> Self:
        return self.model_copy(update={"moves": moves})

    def to_dict(self) -> dict[str, Any]:
        """What `teeter turns --json` prints."""
        moves = [
            {"seat": move.seat, "animal": self.animals[move.animal], "result": move.result, "height": move.height}
            for move in self.moves
        ]
        return {
            "players": list(self.players),
            "first": self.first,
            "loser": self.loser,
            "fell": self.fell,
            "placed": self.placed,
            "height": self.height,
            "moves": moves,
        }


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
