"""What the window plays with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece
from sim.pieces.sets import read_set


@dataclass(frozen=True)
class Options:
    pieces: tuple[Piece, ...]
    """Those that are chosen for a duel."""
    seed: int
    set_name: str = "the set"
    """Of the file that the pieces are from, for errors."""
    spare: tuple[Piece, ...] = ()
    """The rest of their set."""
    set_path: Path = Path("herd")

    @classmethod
    def of_set(cls, path: Path, seed: int, names: Sequence[str] = ()) -> Self:
        """With these chosen, as far as the set has them, and then its first pieces."""
        return cls(tuple(read_set(path)), seed, path.name, set_path=path).choosing(names)

    @property
    def whole_set(self) -> tuple[Piece, ...]:
        return self.pieces + self.spare

    def choosing(self, names: Sequence[str]) -> Self:
        """The first four of these names, made up with those that were chosen before."""
        by_name = {piece.name: piece for piece in self.whole_set}
        in_order = tuple(by_name[name] for name in dict.fromkeys([*names, *by_name]) if name in by_name)
        return replace(self, pieces=in_order[: len(ANIMALS)], spare=in_order[len(ANIMALS) :])
