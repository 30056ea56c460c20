"""`sim.solve`, and what it returns."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.api.result import Result, result_of
from sim.api.showing import Shown
from sim.errors import TeeterError, at, spelling
from sim.pieces.animals import ANIMALS
from sim.pieces.piece import Piece, all_flat
from sim.pieces.sets import find, read_set
from sim.referee.roll import ANY, Roll
from sim.referee.rules import RULES_OF_THE_ROLL, Rule
from sim.scenario import write
from sim.scenario.planning import MOST_IN_ORDER, MOST_UNORDERED, find_plan
from sim.scenario.runner import simulate
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, height, loose
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.balance import analyse
from sim.statics.plane import is_planar

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Plan(Shown):
    """A tower that has been built in the simulation, and how to build it."""

    order: tuple[str, ...]
    """Ids, from the table up."""
    poses: Mapping[str, Pose]
    height: float
    tilt_margin: float
    scenario: dict[str, Any] = field(repr=False)
    """For `sim.run`. Its `step` list holds the placements that are still to be made."""

    def save(self, path: str | PathLike[str]) -> None:
        write.save(self.scenario, Path(path))

    def __repr__(self) -> str:
        standing = f"It stands {self.height:.1f} mm high, up to a tilt of {self.tilt_margin:.1f}°."
        return f"<Plan: {', '.join(self.order)}. {standing}>"

    def _figure(self) -> "Figure":
        return result_of(simulate(load(self.scenario)))._figure()  # noqa: SLF001


def solve(
    order: Sequence[str] | None = None,
    *,
    bottom: str = ANY,
    top: str = ANY,
    pieces: str | PathLike[str] | None = None,
    tower: Result | None = None,
    friction: float | None = None,
    tallest: bool = False,
    seed: int = 0,
    rules: Sequence[str] | None = None,
) -> Plan | None:
    """Find a legal tower for an order or a roll, or None. With `tower`, go on from where that run ended."""
    begun = load(tower.scenario) if tower else Scenario("")
    to_obey = begun.rules if rules is None else _read_rules(rules)
    ground, standing = _ground_and_tower(tower, begun.start, to_obey) if tower else ((), ())
    asks_nothing = order is None and bottom == top == ANY
    if begun.roll and asks_nothing:
        bottom = begun.roll.bottom
        top = begun.roll.top
    material = begun.material
    if friction is not None:
        material = Material.read(material.model_dump() | {"friction": friction})

    chosen = _chosen(order, Path(pieces) if pieces else None, standing)
    names = tuple(piece.name for piece in chosen)
    bottom = spelling(bottom, [*names, ANY], "animal in this tower called")
    top = spelling(top, [*names, ANY], "animal in this tower called")
    roll = Roll(bottom, top, names)
    if order and not roll.allows(names):
        raise TeeterError(f"the roll asks for {roll}, and the order does not obey it. Give only one of the two.")

    allowed = [names] if order else roll.orders()
    orders = [[*(placed.piece for placed in ground), *each] for each in _going_on_from(standing, allowed, chosen)]
    # The scenario gets a roll only if it could have come from the Duel's dice.
    four_different = len(set(names)) == len(names) == len(ANIMALS)
    names_an_end = bottom != ANY or top != ANY
    rolled = four_different and (names_an_end or not order) and not loose(ground)
    rng = np.random.default_rng(abs(seed))
    planned = find_plan(
        orders, material, rng, ground + standing, roll if rolled else None, tallest=tallest, rules=to_obey
    )
    if planned is None:
        return None
    poses = {placed.id: placed.pose for placed in loose(planned.scene.layout)}
    # Only in the plane is the paper exact enough for statics.
    is_exact = all_flat(chosen) and is_planar(planned.layout) and not ground
    margin = analyse(planned.layout if is_exact else planned.scene.layout, material).tilt_margin
    return Plan(tuple(poses), poses, height(planned.scene.layout), margin, planned.scenario)


def _chosen(order: Sequence[str] | None, piece_set: Path | None, standing: Layout) -> list[Piece]:
    """The pieces of the order, or else of the set, or else the four animals."""
    in_set = {piece.name: piece for piece in read_set(piece_set)} if piece_set else {}
    own = {placed.piece.name: placed.piece for placed in standing} | in_set
    if order is None:
        names: Sequence[str] = list(in_set) or ANIMALS
    else:
        names = order.split(",") if isinstance(order, str) else order
    with at("order"):
        chosen = [find(name, own) for name in names]
        most = MOST_IN_ORDER if order else MOST_UNORDERED
        if not 0 < len(chosen) <= most:
            raise TeeterError(
                f"name 1 to {MOST_IN_ORDER} pieces, bottom first. A set of over {MOST_UNORDERED} needs an order."
            )
    return chosen


def _going_on_from(standing: Layout, orders: Sequence[tuple[str, ...]], pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces of each order that begins with what stands."""
    by_name = {piece.name: piece for piece in pieces}
    beginning = tuple(placed.piece.name for placed in standing)
    going_on = [order for order in orders if order[: len(beginning)] == beginning]
    return [[by_name[name] for name in order] for order in going_on]


def _read_rules(rules: Sequence[str]) -> frozenset[Rule]:
    names = rules.split(",") if isinstance(rules, str) else rules
    with at("rules"):
        return frozenset({Rule.STANDING, *(Rule(spelling(str(name), list(Rule), "rule")) for name in names)})


def _ground_and_tower(result: Result, layout: Layout, rules: Set[Rule]) -> tuple[Layout, Layout]:
    """What is only there to be built on, and the chain with which the order begins. Both go from the table up."""
    broken = [each.message for each in result.violations if each.rule in rules and each.rule not in RULES_OF_THE_ROLL]
    if result.order is None and Rule.ONE_BY_ONE in rules:
        broken.append("It is not one chain.")
    if broken:
        raise TeeterError(
            f"{result.name}: cannot build on this tower. {broken[0]} Fix that first, or name fewer rules."
        )
    by_id = {placed.id: placed for placed in layout}
    chain = tuple(by_id.pop(id) for id in result.order or ())
    return tuple(sorted(by_id.values(), key=lambda placed: (not placed.fixed, placed.bottom))), chain
