"""Who touches whom."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from sim.stack.layout import TABLE, Touch


class Fork(NamedTuple):
    base: str
    """An animal, or the table."""
    above: tuple[str, ...]
    """The several animals that it holds."""


class ContactGraph:
    """The animals and the table. Many contact points between two of them count once."""

    def __init__(self, animals: Iterable[str], touches: Iterable[Touch]) -> None:
        self.animals = tuple(animals)
        self._pairs = {frozenset((touch.first, touch.second)) for touch in touches}
        everything = (TABLE, *self.animals)
        self.contacts = tuple(pair for pair in combinations(everything, 2) if self.touch(*pair))
        """Each pair that touches, once."""
        self._neighbours: dict[str, list[str]] = {id: [] for id in everything}
        for first, second in self.contacts:
            self._neighbours[first].append(second)
            if first != TABLE:
                self._neighbours[second].append(first)

    def touch(self, first: str, second: str) -> bool:
        return frozenset((first, second)) in self._pairs

    def neighbours(self, id: str) -> tuple[str, ...]:
        """The animals that touch this animal, or the table."""
        return tuple(self._neighbours[id])

    def group(self, id: str) -> list[str]:
        """This animal, or the table, and then every animal joined to it, nearest first."""
        found = [id]
        for member in found:  # The list grows as the loop goes: a breadth-first search.
            found += [other for other in self.neighbours(member) if other not in found]
        return found

    def fork(self) -> Fork | None:
        """The first on the way up from the table."""
        below: list[str] = []
        for id in self.group(TABLE):
            below.append(id)
            above = tuple(other for other in self.neighbours(id) if other not in below)
            if len(above) > 1:
                return Fork(id, above)
        return None

    def chain(self) -> tuple[str, ...] | None:
        """The animals from the table up, if they all form one chain."""
        _, *joined = self.group(TABLE)
        if len(joined) < len(self.animals) or self.fork():
            return None
        return tuple(joined)
