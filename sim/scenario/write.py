"""Writing scenario files that people can read and add to."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sim.files import LONGEST_NAME, write_atomically
from sim.pieces.sets import tables
from sim.scenario.format import FORMAT
from sim.scenario.scenario import Scenario
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material


def scenario(
    name: str, layout: Layout, material: Material | None = None, standing: int | None = None
) -> dict[str, Any]:
    """One that knows all these pieces, and starts with the first so many of them in place; by default, all."""
    start = [posed("piece", placed) | {"z": placed.pose.z} for placed in layout[:standing]]
    parts = {
        "material": material and material.model_dump(exclude_defaults=True),
        "pieces": tables(p.piece for p in layout),
        "start": start,
    }
    return {"format": FORMAT, "name": name[:LONGEST_NAME]} | {key: part for key, part in parts.items() if part}


def whole(loaded: Scenario) -> dict[str, Any]:
    """The same scenario, but with no file to refer to and no expectation."""
    file = scenario(loaded.name, loaded.start, loaded.material)
    file |= {"gentle": loaded.gentle, "patience": loaded.patience}
    if pieces := file.get("pieces", {}) | tables(loaded.pieces.values()):
        file["pieces"] = pieces
    if loaded.roll:
        file["roll"] = {"bottom": loaded.roll.bottom, "top": loaded.roll.top, "animals": list(loaded.roll.animals)}
    return file | {"step": [step.model_dump(exclude_defaults=True) for step in loaded.steps]}


def posed(key: str, placed: Placed, **more: Any) -> dict[str, Any]:
    """A start or place table, without what goes without saying."""
    table = {
        key: placed.piece.name,
        "id": placed.id != placed.piece.name and placed.id,
        **more,
        **placed.pose._asdict(),
    }
    return {key: value for key, value in table.items() if value}


def save(scenario: Mapping[str, Any], path: Path) -> None:
    write_atomically(path, toml(scenario).encode())


def toml(table: Mapping[str, Any]) -> str:
    return "\n".join([*_lines(table), ""])


def _lines(table: Mapping[str, Any], heading: str = "") -> Iterator[str]:
    """Every list of tables is written as [[blocks]], for TOML lets nobody append to one in a single line."""
    keys = {key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key): value for key, value in table.items()}
    tables = {key: value for key, value in keys.items() if isinstance(value, Mapping)}
    blocks = {
        key: value
        for key, value in keys.items()
        if isinstance(value, list) and all(isinstance(v, Mapping) for v in value)
    }
    yield from (f"{key} = {_value(value)}" for key, value in keys.items() if key not in tables | blocks)
    for key, value in tables.items():
        if not all(isinstance(inner, Mapping) for inner in value.values()):
            yield f"\n[{heading}{key}]"
        yield from _lines(value, f"{heading}{key}.")
    for key, values in blocks.items():
        for value in values:
            yield f"\n[[{heading}{key}]]"
            yield from _lines(value, f"{heading}{key}.")


def _value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
