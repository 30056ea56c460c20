"""Two ways to take turns alone: the pile of the day, and the endless climb."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from hashlib import sha256

import numpy as np

from sim.files.tables import Table
from sim.games.turns.game import TurnsGame, base_of, deal, lowness, whole_herd
from sim.games.turns.report import Report
from sim.pieces.piece import Piece

A_DAY = 10
"""Animals, besides the base."""


def pile_of(day: date) -> list[Piece]:
    """The base, and then the others. A hash shuffles them, for that is the same in every version of everything."""
    herd = whole_herd()
    base = base_of(herd)
    others = sorted(set(herd) - {base}, key=lambda piece: sha256(f"{day} {piece.name}".encode()).digest())
    return [base, *others[:A_DAY]]


def best_name_of(day: date) -> str:
    return f"pile of {day}"


def streak(best: Mapping[str, float], today: date) -> int:
    """How many days in a row have a result. Today need not have one yet."""
    last = today if best_name_of(today) in best else today - timedelta(1)
    days = 0
    while best_name_of(last - timedelta(days)) in best:
        days += 1
    return days


HEARTS = 3
"""A climb ends with so many falls."""

FIRST_RISE = 1.7
STEEPER = 0.5
"""In reaches of a middling piece: the first cloud is so far above the base, and each after it so much further."""


class Climb(Table):
    """Each pile must reach a cloud, and the next begins up there, on a narrower base."""

    seed: tuple[int, int]
    piles: tuple[Report, ...] = ()
    """Those that have ended."""

    @property
    def hearts(self) -> int:
        return HEARTS - sum(pile.fell for pile in self.piles)

    @property
    def clouds(self) -> int:
        return sum(not pile.fell for pile in self.piles)

    @property
    def height(self) -> float:
        """Of the latest cloud (mm)."""
        return sum(pile.height for pile in self.piles if not pile.fell)

    def next_game(self, player: str, pieces: Sequence[Piece]) -> TurnsGame:
        bases = sorted(pieces, key=lowness, reverse=True)
        rng = np.random.default_rng([*map(abs, self.seed), len(self.piles)])
        return TurnsGame([player], deal(pieces, rng, bases[min(self.clouds, len(bases) // 2)]), tracked=True)

    def summit(self, pile: Report, reach: float) -> float:
        return pile.base_height + reach * (FIRST_RISE + STEEPER * self.clouds)
