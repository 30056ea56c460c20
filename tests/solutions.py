"""The bundled puzzles as tables, and other ways to build them than their stored solutions."""

import tomllib

from sim.assets import SCENARIOS

FOLDER = SCENARIOS / "puzzles"
PUZZLES = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml"))}


def with_places(puzzle, change):
    steps = [change(step) if "place" in step else step for step in puzzle["step"]]
    return puzzle | {"step": steps}


def in_the_middle(puzzle):
    """Every piece comes down upright at x = 0, in the given order."""
    return with_places(puzzle, lambda step: {key: step[key] for key in ("place", "id") if key in step})
