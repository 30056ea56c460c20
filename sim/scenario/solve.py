"""Asking the planner for a tower, and writing its answer as a scenario."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import TeeterError, at, spelling
from sim.physics.moves import finish
from sim.pieces.piece import Piece
from sim.pieces.sets import find, read_set
from sim.planner.plan import plan
from sim.planner.search import Order
from sim.planner.trial import aims
from sim.referee.roll import ANY, Roll
from sim.scenario import write
from sim.scenario.result import Result
from sim.stack.layout import Layout, height
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.balance import analyse
from sim.statics.plane import require_plane

MOST_IN_ORDER, MOST_UNORDERED = 12, 6
"""Pieces in one plan, with an order given and without."""


@dataclass(frozen=True)
class Plan:
    """What `sim.solve` returns: a tower that has been built in the simulation, and how to build it."""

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
    standing = _standing(tower) if tower else ()
    if tower and tower._roll and (order, bottom, top) == (None, ANY, ANY):
        bottom, top = tower._roll.bottom, tower._roll.top
    material = tower._material if tower else Material()
    if friction is not None:
        material = Material.read(material.model_dump() | {"friction": friction})
    in_set = {piece.name: piece for piece in read_set(Path(pieces))} if pieces else {}
    own = {placed.piece.name: placed.piece for placed in standing} | in_set
    if isinstance(order, str):
        order = order.split(",")
    with at("order"):
        chosen = [find(name, own) for name in (in_set or Roll().animals if order is None else order)]
        if not 0 < len(chosen) <= (MOST_IN_ORDER if order else MOST_UNORDERED):
            raise TeeterError(
                f"name 1 to {MOST_IN_ORDER} pieces, bottom first. A set of over {MOST_UNORDERED} needs that."
            )
    names = tuple(piece.name for piece in chosen)
    bottom, top = (spelling(face, [*names, ANY], "animal in this tower called") for face in (bottom, top))
    roll = Roll(bottom, top, names)
    if order and not roll.allows(names):
        raise TeeterError(f"the roll asks for {roll}, and the order does not obey it. Give only one of the two.")
    by_name = dict(zip(names, chosen, strict=True))
    begun = tuple(placed.piece.name for placed in standing)
    orders = [
        [by_name[name] for name in each]
        for each in ([names] if order else roll.orders())
        if each[: len(begun)] == begun
    ]
    rolled = len(set(names)) == len(names) == len(Roll().animals) and (not order or {bottom, top} != {ANY})
    return find_plan(orders, material, seed, standing, roll if rolled else None, tallest=tallest)


def find_plan(
    orders: Sequence[Sequence[Piece]],
    material: Material,
    seed: int,
    standing: Layout = (),
    roll: Roll | None = None,
    *,
    tallest: bool = False,
) -> Plan | None:
    named, rng = [with_ids(order, standing) for order in orders], np.random.default_rng(abs(seed))
    if not (named and (found := finish(plan(named, material, rng, standing=standing, tallest=tallest)))):
        return None
    layout, scene = found
    scenario = write.scenario(", ".join(placed.id for placed in layout), layout, material, len(standing))
    if roll:
        animals = {"animals": list(roll.animals)} if "pieces" in scenario else {}
        scenario["roll"] = {"bottom": roll.bottom, "top": roll.top, **animals}
    scenario["step"] = [write.posed("place", aimed, on=on) for aimed, on in aims(layout, len(standing))]
    poses = {placed.id: placed.pose for placed in scene.layout}
    return Plan(tuple(poses), poses, height(scene.layout), analyse(layout, material).tilt_margin, scenario)


def _standing(tower: Result) -> Layout:
    if tower.order is None or any(violation.rule not in ("complete", "dice_order") for violation in tower.violations):
        raise TeeterError(f"{tower.name}: cannot build on this tower. {tower.violations[0].message} Mend that first.")
    with at(tower.name):
        require_plane(tower._scene.layout)
    return tuple(sorted(tower._scene.layout, key=lambda placed: (tower.order or ()).index(placed.id)))


def with_ids(pieces: Sequence[Piece], standing: Layout = ()) -> Order:
    ids, uses = [placed.id for placed in standing], Counter[str]()
    for piece in pieces[len(standing) :]:
        id = piece.name
        while id.casefold() in map(str.casefold, ["table", *ids]):
            uses[piece.name] += 1
            id = f"{piece.name} {uses[piece.name] + 1}"
        ids.append(id)
    return list(zip(ids, pieces, strict=True))
