"""Which animal is the base, and in which order the others come."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sim.errors import TeeterError, at
from sim.pieces.animals import HERD, animal
from sim.pieces.piece import Piece
from sim.planner.places import require_plannable
from sim.stack.layout import MOST_PIECES
from sim.stack.stances import at_ease

FEWEST = 22
"""Animals are dealt, besides the base: our eleven others twice. A small set comes round more often."""

LARGEST = 150.0
"""A piece reaches at most this far from its centre (mm), so that the base and a pile fit on the table."""


def whole_herd() -> tuple[Piece, ...]:
    return tuple(map(animal, HERD))


def require_playable(pieces: Sequence[Piece], path: Path | str, *, by_bots: bool) -> None:
    """The path of their set is for errors."""
    with at(path):
        if by_bots:
            require_plannable(pieces, "a bot")
        for piece in pieces:
            if piece.reach > LARGEST:
                raise TeeterError(f"'{piece.name}' is too large to play. Keep it within {LARGEST:g} mm of its centre.")


def base_of(pieces: Sequence[Piece]) -> Piece:
    """The longest and lowest: the one whose length most exceeds its height, as it stands."""

    def length_over_height(piece: Piece) -> float:
        length, _, height = np.ptp(at_ease(piece).carry(piece.corners), axis=0)
        return float(length - height)

    return max(pieces, key=length_over_height)


def deal(pieces: Sequence[Piece], rng: np.random.Generator) -> list[Piece]:
    """The base, and then the others, shuffled. Each comes once before any comes again."""
    base = base_of(pieces)
    others = [piece for piece in pieces if piece is not base] or [base]
    dealt = [base]
    for _ in range(math.ceil(FEWEST / len(others))):
        dealt += [others[index] for index in rng.permutation(len(others))]
    return dealt[:MOST_PIECES]
