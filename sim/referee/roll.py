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
        """Each die shows the four animals, and a question mark on two faces."""
        big, small = ((*animals, ANY, ANY)[face] for face in rng.integers(6, size=2))
        return cls(big, small, animals)

    def allows(self, order: Sequence[str]) -> bool:
        """Whether the ends of an order, bottom first, obey the dice."""
        ends = (self.bottom in (ANY, order[0]), self.top in (ANY, order[-1]))
        return any(ends) if self.bottom == self.top else all(ends)

    def orders(self) -> list[tuple[str, ...]]:
        return [order for order in permutations(self.animals) if self.allows(order)]

    def __str__(self) -> str:
        if self.bottom == self.top:
            return "any order" if self.top == ANY else f"the {self.top} at the bottom or on top"
        wishes = ((self.bottom, "at the bottom"), (self.top, "on top"))
        return " and ".join(f"the {animal} {place}" for animal, place in wishes if animal != ANY)
