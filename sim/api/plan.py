"""`sim.solve`, and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sim.api.result import Result
from sim.errors import TeeterError, at, spelling
from sim.pieces.animals import ANIMALS
from sim.pieces.cutout import cutout
from sim.pieces.piece import Piece
from sim.pieces.sets import find, read_set
from sim.referee.roll import ANY, Roll
from sim.referee.rules import RULES_OF_THE_ROLL
from sim.scenario import write
from sim.scenario.planning import MOST_IN_ORDER, MOST_UNORDERED, find_plan
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, height
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.balance import analyse
from sim.statics.plane import require_plane


@dataclass(frozen=True)
class Plan:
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
) -> Plan | None:
    """Find a legal tower for an order or a roll, or None. With `tower`, go on from where that run ended."""
    begun = _begun(tower) if tower else Scenario("")
    standing = _from_the_table_up(begun.start, tower.order or ()) if tower else ()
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
    orders = _going_on_from(standing, allowed, chosen)
    # The scenario gets a roll only if it could have come from the Duel's dice.
    four_different = len(set(names)) == len(names) == len(ANIMALS)
    names_an_end = bottom != ANY or top != ANY
    rolled = four_different and (names_an_end or not order)
    rng = np.random.default_rng(abs(seed))
    planned = find_plan(orders, material, rng, standing, roll if rolled else None, tallest=tallest)
    if planned is None:
        return None
    poses = {placed.id: placed.pose for placed in planned.scene.layout}
    margin = analyse(planned.layout, material).tilt_margin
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
    found = []
    for order in orders:
        if order[: len(beginning)] == beginning:
            found.append([by_name[name] for name in order])
    return found


def _begun(tower: Result) -> Scenario:
    """A scenario that starts with the tower, if that can be built on."""
    is_sound = all(violation.rule in RULES_OF_THE_ROLL for violation in tower.violations)
    if tower.order is None or not is_sound:
        raise TeeterError(f"{tower.name}: cannot build on this tower. {tower.violations[0].message} Fix that first.")
    begun = load(tower.scenario)
    with at(tower.name):
        for placed in begun.start:
            cutout(placed.piece, "the planner")
            if placed.fixed:
                raise TeeterError(
                    f"'{placed.id}' is fixed, and the planner builds only on the bare table. Remove `fixed`."
                )
        require_plane(begun.start)
    return begun


def _from_the_table_up(layout: Layout, order: Sequence[str]) -> Layout:
    return tuple(sorted(layout, key=lambda placed: order.index(placed.id)))
