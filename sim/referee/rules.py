"""The six rules that a tower must obey."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from sim.referee.graph import ContactGraph
from sim.referee.roll import Roll
from sim.stack.layout import TABLE, Layout, Scene, height

MOST_LEAN = 30.0
"""An animal is on its narrow side while its flat faces are within this of square to the table (degrees)."""


class Rule(StrEnum):
    NARROW_SIDE = "narrow_side"
    TWO_NEIGHBOURS = "two_neighbours"
    ONE_BY_ONE = "one_by_one"
    STANDING = "standing"
    COMPLETE = "complete"
    DICE_ORDER = "dice_order"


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


def judge(scene: Scene, roll: Roll | None = None, *, largest_group: bool = False) -> Ruling:
    """The tower is every piece, or else only the largest group. A fall counts either way."""
    fallen = list(standing(scene, graph := contact_graph(scene)))
    if largest_group:
        scene = replace(scene, layout=tower(scene, graph))
        graph = contact_graph(scene)
    violations = [*narrow_side(scene), *two_neighbours(graph), *one_by_one(graph), *fallen]
    if roll:
        violations += list(complete(scene, roll)) or dice_order(scene, graph, roll)
    return Ruling(tuple(violations), graph.contacts, graph.chain())


def contact_graph(scene: Scene) -> ContactGraph:
    return ContactGraph((placed.id for placed in scene.layout), ((a, b) for a, b, _ in scene.touches))


def tower(scene: Scene, graph: ContactGraph) -> Layout:
    """The largest group of touching animals; of equals, the tallest."""
    groups = (graph.group(animal) for animal in graph.animals)
    layouts = (tuple(placed for placed in scene.layout if placed.id in group) for group in groups)
    return max(layouts, key=lambda layout: (len(layout), height(layout)), default=())


def narrow_side(scene: Scene) -> Iterator[Violation]:
    """Every animal stands on its edge."""
    for placed in scene.layout:
        lean = abs((placed.pose.lean + 90) % 180 - 90)
        if lean > MOST_LEAN and placed.id not in scene.lost:
            how = "lies on its flat side" if lean > 90 - MOST_LEAN else "leans too far towards its flat side"
            yield Violation(Rule.NARROW_SIDE, (placed.id,), f"The {placed.id} {how}.")


def two_neighbours(graph: ContactGraph) -> Iterator[Violation]:
    """No animal touches more than two others."""
    for animal in graph.animals:
        if len(others := graph.neighbours(animal)) > 2:
            message = f"The {animal} touches {listed(others)}, but it may touch only two animals."
            yield Violation(Rule.TWO_NEIGHBOURS, (animal, *others), message)


def one_by_one(graph: ContactGraph) -> Iterator[Violation]:
    """The contacts form one chain that starts at the table."""
    if fork := graph.fork():
        base, above = fork
        message = (
            f"{listed(above, 'The')} {'both' if len(above) == 2 else 'all'} stand on the {base}, but only one may."
        )
        yield Violation(Rule.ONE_BY_ONE, tuple(above) if base == TABLE else (*above, base), message)
    joined = graph.group(TABLE)
    if apart := tuple(animal for animal in graph.animals if animal not in joined):
        message = f"{listed(apart, 'The')} {'is' if len(apart) == 1 else 'are'} not joined to a tower on the table."
        yield Violation(Rule.ONE_BY_ONE, apart, message)


def standing(scene: Scene, graph: ContactGraph) -> Iterator[Violation]:
    """The tower is at rest, and nothing has fallen."""
    for animal in graph.animals:
        if animal in scene.lost:
            yield Violation(Rule.STANDING, (animal,), f"The {animal} fell off the table.")
        elif animal in scene.stacked and animal in graph.neighbours(TABLE):
            yield Violation(Rule.STANDING, (animal,), f"The {animal} fell down onto the table.")
    if not scene.at_rest:
        yield Violation(Rule.STANDING, graph.animals, "The tower is still moving.")


def complete(scene: Scene, roll: Roll) -> Iterator[Violation]:
    """All of the player's animals are in the tower."""
    present = {placed.piece.name for placed in scene.layout if placed.id not in scene.lost}
    if missing := tuple(animal for animal in roll.animals if animal not in present):
        message = f"{listed(missing, 'The')} {'is' if len(missing) == 1 else 'are'} missing from the tower."
        yield Violation(Rule.COMPLETE, missing, message)


def dice_order(scene: Scene, graph: ContactGraph, roll: Roll) -> Iterator[Violation]:
    """The ends of the chain obey the dice."""
    names = {placed.id: placed.piece.name for placed in scene.layout}
    if (chain := graph.chain()) and not roll.allows([names[id] for id in chain]):
        ends = ((chain[0], roll.bottom, "at the bottom"), (chain[-1], roll.top, "on top"))
        wrong = {
            id: f"the {id} is {place}" for id, wanted, place in ends if wanted in roll.animals and names[id] != wanted
        }
        yield Violation(Rule.DICE_ORDER, tuple(wrong), f"The dice ask for {roll}, but {' and '.join(wrong.values())}.")


def listed(names: Sequence[str], article: str = "the") -> str:
    """As in "the tiger, the goose and the octopus"."""
    *most, last = names
    return f"{article} {', the '.join(most)} and the {last}" if most else f"{article} {last}"
