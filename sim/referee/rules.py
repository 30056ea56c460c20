"""The rules that a tower must obey.

A rule is a name in `Rule`, a function of that name that yields its violations, and a line in `judge`.
docs/rules.md has a heading for each, and scenarios/rules a tower that obeys it and one that does not.
"""

import math
from collections.abc import Container, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations

from sim.referee.roll import Roll
from sim.stack.layout import TABLE, Layout, Placed, Scene, Touch, height, loose

# Who touches whom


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

    def fork(self) -> tuple[str, tuple[str, ...]] | None:
        """The first on the way up: the table or an animal, and the several animals that it holds."""
        below: list[str] = []
        for id in self.group(TABLE):
            below.append(id)
            above = tuple(other for other in self.neighbours(id) if other not in below)
            if len(above) > 1:
                return id, above
        return None

    def chain(self) -> tuple[str, ...] | None:
        """The animals from the table up, if they all form one chain."""
        _, *joined = self.group(TABLE)
        if len(joined) < len(self.animals) or self.fork():
            return None
        return tuple(joined)


# Judging

MOST_LEAN = 30.0
"""An animal is on its narrow side while its flat faces are within this of square to the table (degrees)."""

LEAN_DIGITS = 9
"""So that rounding does not push a lean of exactly that much over the limit."""


class Rule(StrEnum):
    NARROW_SIDE = "narrow_side"
    TWO_NEIGHBOURS = "two_neighbours"
    ONE_BY_ONE = "one_by_one"
    STANDING = "standing"
    COMPLETE = "complete"
    DICE_ORDER = "dice_order"


ALL_RULES = frozenset(Rule)

RULES_OF_THE_ROLL = (Rule.COMPLETE, Rule.DICE_ORDER)
"""They are judged only with a roll, and say nothing against a tower that is not finished."""


@dataclass(frozen=True)
class Violation:
    """A broken rule, the animals concerned (the one at fault first), and a sentence for a child."""

    rule: Rule
    pieces: tuple[str, ...]
    message: str

    def to_dict(self) -> dict[str, object]:
        return {"rule": str(self.rule), "pieces": list(self.pieces), "message": self.message}


@dataclass(frozen=True)
class Ruling:
    violations: tuple[Violation, ...]
    contacts: tuple[tuple[str, str], ...]
    order: tuple[str, ...] | None
    """From the table up, if the animals form one chain."""

    @property
    def legal(self) -> bool:
        return not self.violations


def judge(
    scene: Scene,
    roll: Roll | None = None,
    rules: Container[Rule] = ALL_RULES,
    *,
    largest_group: bool = False,
    spot: float = 0,
) -> Ruling:
    """The tower is every piece that is not fixed, or else only the largest group. A fall counts either way."""
    scene = replace(scene, layout=loose(scene.layout))
    graph = contact_graph(scene)
    falls = list(standing(scene))
    if largest_group:
        scene = replace(scene, layout=tower(scene, graph, spot))
        graph = contact_graph(scene)
    violations = [
        *narrow_side(scene),
        *two_neighbours(graph),
        *one_by_one(graph),
        *falls,
    ]
    if roll:
        missing = list(complete(scene, roll))
        violations += missing
        if not missing:
            violations += dice_order(scene, graph, roll)
    broken = tuple(violation for violation in violations if violation.rule in rules)
    return Ruling(broken, graph.contacts, graph.chain())


def contact_graph(scene: Scene) -> ContactGraph:
    return ContactGraph([placed.id for placed in scene.layout], scene.touches)


def tower(scene: Scene, graph: ContactGraph, spot: float = 0) -> Layout:
    """The largest group of touching animals; of equals, the tallest. If none touch, the animal nearest to that x."""
    if graph.animals and all(len(graph.group(animal)) == 1 for animal in graph.animals):
        return (min(scene.layout, key=lambda placed: math.dist(placed.pose[:2], (spot, 0))),)
    groups = []
    for animal in graph.animals:
        ids = graph.group(animal)
        groups.append(tuple(placed for placed in scene.layout if placed.id in ids))
    return max(groups, key=lambda group: (len(group), height(group)), default=())


# The rules, in the order in which they are reported


def narrow_side(scene: Scene) -> Iterator[Violation]:
    """Every animal stands on its edge. A piece with no flat side, such as a ball or a cube, always does."""
    for placed in scene.layout:
        lean = _lean(placed)
        if lean > MOST_LEAN and placed.id not in scene.lost:
            how = "lies on its flat side" if lean > 90 - MOST_LEAN else "leans too far towards its flat side"
            yield Violation(Rule.NARROW_SIDE, (placed.id,), f"The {placed.id} {how}.")


def _lean(placed: Placed) -> float:
    """How far its flat sides are from square to the table (degrees)."""
    normal = placed.piece.flat_side
    if normal is None:
        return 0
    _, _, rise = placed.pose.rotation @ normal
    lean = math.asin(min(1, abs(rise)))
    return round(math.degrees(lean), LEAN_DIGITS)


def two_neighbours(graph: ContactGraph) -> Iterator[Violation]:
    """No animal touches more than two others."""
    for animal in graph.animals:
        others = graph.neighbours(animal)
        if len(others) > 2:
            message = f"The {animal} touches {_listed(others)}, but it may touch only two animals."
            yield Violation(Rule.TWO_NEIGHBOURS, (animal, *others), message)


def one_by_one(graph: ContactGraph) -> Iterator[Violation]:
    """The contacts form one chain that starts at the table."""
    if fork := graph.fork():
        base, above = fork
        all_of_them = "both" if len(above) == 2 else "all"
        message = f"{_listed(above, 'The')} {all_of_them} stand on the {base}, but only one may."
        concerned = above if base == TABLE else (*above, base)
        yield Violation(Rule.ONE_BY_ONE, concerned, message)
    joined = graph.group(TABLE)
    apart = tuple(animal for animal in graph.animals if animal not in joined)
    if apart:
        yield Violation(Rule.ONE_BY_ONE, apart, f"{_they_are(apart)} not joined to a tower on the table.")


def standing(scene: Scene) -> Iterator[Violation]:
    """The tower is at rest, and nothing has fallen."""
    animals = tuple(placed.id for placed in scene.layout)
    falls = {fall.id: fall for fall in scene.falls}
    for animal in animals:
        if animal in scene.lost:
            yield Violation(Rule.STANDING, (animal,), f"The {animal} fell off the table.")
        elif fall := falls.get(animal):
            how = {"off": f"fell off the {fall.base}", "toppled": "toppled over", "sank": "sank down"}[fall.how]
            yield Violation(Rule.STANDING, (animal,), f"The {animal} {how}.")
    if not scene.at_rest:
        yield Violation(Rule.STANDING, animals, "The tower is still moving.")


def complete(scene: Scene, roll: Roll) -> Iterator[Violation]:
    """All of the player's animals are in the tower."""
    present = {placed.piece.name for placed in scene.present}
    missing = tuple(animal for animal in roll.animals if animal not in present)
    if missing:
        yield Violation(Rule.COMPLETE, missing, f"{_they_are(missing)} missing from the tower.")


def dice_order(scene: Scene, graph: ContactGraph, roll: Roll) -> Iterator[Violation]:
    """The ends of the chain obey the dice."""
    chain = graph.chain()
    names = {placed.id: placed.piece.name for placed in scene.layout}
    if not chain or roll.allows([names[id] for id in chain]):
        return
    bottom = chain[0]
    top = chain[-1]
    faults = {}
    if roll.bottom in roll.animals and names[bottom] != roll.bottom:
        faults[bottom] = f"the {bottom} is at the bottom"
    if roll.top in roll.animals and names[top] != roll.top:
        faults[top] = f"the {top} is on top"
    instead = " and ".join(faults.values())
    yield Violation(Rule.DICE_ORDER, tuple(faults), f"The dice ask for {roll}, but {instead}.")


# Wording


def _listed(names: Sequence[str], article: str = "the") -> str:
    """As in "the tiger, the goose and the octopus"."""
    *most, last = names
    if not most:
        return f"{article} {last}"
    return f"{article} {', the '.join(most)} and the {last}"


def _they_are(names: Sequence[str]) -> str:
    """As in "The tiger is", or "The tiger and the goose are"."""
    verb = "is" if len(names) == 1 else "are"
    return f"{_listed(names, 'The')} {verb}"


def need_only_stand(rules: Set[Rule]) -> bool:
    """Such a pile is not called legal or illegal."""
    return rules <= {Rule.STANDING}


def verdict(rules: Set[Rule], *, legal: bool) -> str:
    if need_only_stand(rules):
        return "It stands" if legal else "It does not stand"
    return "A legal tower" if legal else "Not legal"
