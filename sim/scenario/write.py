"""Writing scenario files that people can read and add to."""

from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any

import tomlkit

from sim.files.tables import LONGEST_NAME
from sim.files.writing import write_atomically
from sim.pieces.sets import tables
from sim.referee.roll import Roll
from sim.referee.rules import ALL_RULES, Rule
from sim.scenario.format import FORMAT
from sim.scenario.scenario import Scenario
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material


def scenario(
    name: str,
    layout: Layout,
    material: Material | None = None,
    standing: int | None = None,
    rules: Set[Rule] = ALL_RULES,
) -> dict[str, Any]:
    """One that knows all these pieces, and starts with the first so many of them in place; by default, all."""
    parts = {
        "rules": rules != ALL_RULES and [str(rule) for rule in Rule if rule in rules],
        "material": material and material.model_dump(exclude_defaults=True),
        "pieces": tables(placed.piece for placed in layout),
        "start": [posed("piece", placed) | {"z": placed.pose.z} for placed in layout[:standing]],
    }
    head = {"format": FORMAT, "name": name[:LONGEST_NAME]}
    return head | {key: part for key, part in parts.items() if part}


def starting_from(layout: Layout, original: Scenario) -> dict[str, Any]:
    """With the name, pieces, material, roll and rules of the original, and no steps. It refers to no other file."""
    file = scenario(original.name, layout, original.material, rules=original.rules)
    pieces = file.get("pieces", {}) | tables(original.pieces.values())
    if pieces:
        file["pieces"] = pieces
    if original.roll:
        file["roll"] = roll_table(original.roll)
    return file


def whole(loaded: Scenario) -> dict[str, Any]:
    """The same scenario, but with no file to refer to and no expectation."""
    steps = [step.model_dump(exclude_defaults=True) for step in loaded.steps]
    file = starting_from(loaded.start, loaded)
    return file | {"gentle": loaded.gentle, "patience": loaded.patience, "step": steps}


def roll_table(roll: Roll) -> dict[str, Any]:
    return {"bottom": roll.bottom, "top": roll.top, "animals": list(roll.animals)}


def posed(piece_key: str, placed: Placed, **more: Any) -> dict[str, Any]:
    """A start entry ("piece") or a place step ("place"), without what goes without saying."""
    id = None if placed.id == placed.piece.name else placed.id
    table = {piece_key: placed.piece.name, "id": id, **more, **placed.pose._asdict(), "fixed": placed.fixed}
    return {key: value for key, value in table.items() if value}


def save(scenario: Mapping[str, Any], path: Path) -> None:
    write_atomically(path, toml(scenario).encode())


def toml(table: Mapping[str, Any]) -> str:
    """An empty list is left out, for TOML would let nobody add a [[block]] to it."""
    return tomlkit.dumps({key: value for key, value in table.items() if value != []})
