"""Who touches whom."""

from collections.abc import Iterable

from sim.stack.layout import TABLE


class ContactGraph:
    """The animals and the table. Many contact points between two of them count once."""

    def __init__(self, animals: Iterable[str], contacts: Iterable[tuple[str, str]]) -> None:
        self.animals = tuple(animals)
        pairs, everyone = {frozenset(pair) for pair in contacts}, (TABLE, *self.animals)
        self._touching = {a: tuple(b for b in everyone if frozenset((a, b)) in pairs) for a in everyone}
        self.contacts = tuple((a, b) for i, a in enumerate(everyone) for b in self._touching[a] if b in everyone[i:])

    def neighbours(self, id: str) -> tuple[str, ...]:
        """The animals that touch this animal, or the table."""
        return tuple(other for other in self._touching[id] if other != TABLE)

    def group(self, id: str) -> list[str]:
        """This animal, or the table, and then every animal joined to it, nearest first."""
        found = [id]
        for member in found:
            found += [other for other in self.neighbours(member) if other not in found]
        return found

    def fork(self) -> tuple[str, list[str]] | None:
        """On the way up from the table, the first thing that holds several animals, and those animals."""
        below: list[str] = []
        for id in self.group(TABLE):
            below.append(id)
            if len(above := [other for other in self.neighbours(id) if other not in below]) > 1:
                return id, above
        return None

    def chain(self) -> tuple[str, ...] | None:
        """The animals from the table up, if they all form one chain."""
        _, *order = self.group(TABLE)
        return tuple(order) if len(order) == len(self.animals) and not self.fork() else None
