"""All that decides what a dataset's towers are. With the same recipe, a larger dataset begins with a smaller one."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from sim.draw.picture import BACKDROPS
from sim.files.tables import one_of, version
from sim.pieces.sets import PieceSet, read_set, table

FORMAT = 1

RECIPE = "recipe.json"
PIECES = "pieces.toml"
"""Its files in a dataset's folder."""

FEWEST_PIECES = 2
MOST_PIECES = 10

TALLEST_OF_BLOCKS = 6
TALLEST_OF_A_SET = 4
"""Unless another number is asked for. Few random towers of more animals stand."""

SPLITS = ("train", "train", "validation", "train", "test", "train", "train", "train", "train", "train")


class Recipe(PieceSet):
    """With no pieces, each tower has blocks of its own."""

    format: Annotated[int, version(FORMAT)] = FORMAT
    seed: int
    size: tuple[int, int]
    tallest: Annotated[int, Field(ge=FEWEST_PIECES, le=MOST_PIECES)]
    backdrop: Annotated[str, one_of(BACKDROPS, "backdrop")] = "room"

    @classmethod
    def of(
        cls, pieces: Path | None, seed: int, size: tuple[int, int], tallest: int | None, backdrop: str = "room"
    ) -> Self:
        tables = {piece.name: table(piece) for piece in read_set(pieces)} if pieces else {}
        if tallest is None:
            tallest = TALLEST_OF_A_SET if pieces else TALLEST_OF_BLOCKS
        return cls.read({"pieces": tables, "seed": abs(seed), "size": size, "tallest": tallest, "backdrop": backdrop})

    def count(self, pair: int) -> int:
        """Of the pieces in each tower of a pair."""
        return FEWEST_PIECES + pair % self._heights

    def split(self, pair: int) -> str:
        """Each number of pieces goes through the splits in turn, from a start of its own."""
        lap, height = divmod(pair, self._heights)
        return SPLITS[(lap + 2 * height) % len(SPLITS)]

    @property
    def _heights(self) -> int:
        return self.tallest - FEWEST_PIECES + 1
