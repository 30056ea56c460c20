"""What the two dice ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Self

import numpy as np

from sim.pieces.animals import ANIMALS

ANY = "?"


@dataclass(frozen=True)
class Roll:
    """The big die names the bottom animal and the small die the top one; "?" leaves the choice to the builder."""

    bottom: str = ANY
    top: str = ANY
    animals: tuple[str, ...] = ANIMALS

    @classmethod
    def thrown(cls, animals: tuple[str, ...], rng: np.random.Generator) -> Self:
        """Each die shows the animals, and a question mark on two faces."""
        faces = (*animals, ANY, ANY)
        big, small = rng.integers(len(faces), size=2)
        return cls(faces[big], faces[small], animals)

    def allows(self, order: Sequence[str]) -> bool:
        """Whether the ends of an order, bottom first, obey the dice."""
        bottom_obeys = self.bottom in (ANY, order[0])
        top_obeys = self.top in (ANY, order[-1])
        if self.bottom == self.top:
            return bottom_obeys or top_obeys  # One animal cannot be at both ends.
        return bottom_obeys and top_obeys

    def allows_beginning(self, tower: Sequence[str]) -> bool:
        """Whether some order that obeys the dice begins so."""
        rest = [animal for animal in self.animals if animal not in tower]
        return any(self.allows((*tower, *ends)) for ends in permutations(rest, min(2, len(rest))))

    def orders(self) -> list[tuple[str, ...]]:
        return [order for order in permutations(self.animals) if self.allows(order)]

    def __str__(self) -> str:
        if self.bottom == self.top:
            return "any order" if self.top == ANY else f"the {self.top} at the bottom or on top"
        demands = []
        if self.bottom != ANY:
            demands.append(f"the {self.bottom} at the bottom")
        if self.top != ANY:
            demands.append(f"the {self.top} on top")
        return " and ".join(demands)
