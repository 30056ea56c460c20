"""The puzzles that there are to play, which of them are open, and making a new one."""

import math
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sim.assets import SCENARIOS
from sim.errors import TeeterError
from sim.files.reading import read_bytes, read_text, read_toml, toml_files
from sim.games.free_play import FreePlay
from sim.games.puzzles.game import MOST_STARS
from sim.games.puzzles.puzzle import MOST_MOVES, open_puzzle
from sim.numbers import clamp, tidy
from sim.physics.moves import finish
from sim.referee.rules import Rule, contact_graph, judge, tower
from sim.scenario import write
from sim.stack.layout import Layout, Placed, height, loose

PUZZLES = SCENARIOS / "puzzles"

OPEN_AT_ONCE = 3
"""So many unsolved puzzles of ours are open, so that a hard one stops nobody."""


class Entry(NamedTuple):
    path: Path
    name: str
    """That its stars are kept under, among the best results."""

    @property
    def is_ours(self) -> bool:
        return self.path.parent == PUZZLES

    def stars(self, best: Mapping[str, float]) -> int:
        return int(clamp(best.get(self.name, 0), 0, MOST_STARS))


def entry(path: Path) -> Entry:
    """Ours keep their stars if they are numbered anew. A friend's go by what the file holds, whatever its name."""
    if path.resolve().parent == PUZZLES.resolve():
        _, _, stem = path.stem.partition("-")
        return Entry(PUZZLES / path.name, f"puzzle {stem}")
    data = b""
    with suppress(TeeterError, OSError):  # Opening it will say what is wrong.
        data = read_bytes(path) if path.is_file() else b""
    return Entry(path, f"puzzle {zlib.crc32(data):08x}")


def ours() -> list[Entry]:
    """The easiest first."""
    return [entry(path) for path in toml_files(PUZZLES)]


def own(album: Path) -> list[Entry]:
    """In the album, and then in the working folder."""
    found = []
    for folder in (album, Path()):
        with suppress(OSError):
            found += [entry(path) for path in sorted(folder.iterdir()) if is_puzzle(path)]
    return [each for each in found if not each.is_ours]


def is_puzzle(path: Path) -> bool:
    """Or was meant to be one, but is misspelt or not valid TOML."""
    with suppress(TeeterError, OSError):
        if path.suffix.lower() == ".toml" and not path.name.startswith(".") and path.is_file():
            with suppress(TeeterError):
                return any(key.lower().startswith("puzzle") for key in read_toml(path))
            return bool(re.search(r"^\W*puzzle\b", read_text(path), re.MULTILINE))
    return False


def locked(entries: Sequence[Entry], best: Mapping[str, float]) -> list[Entry]:
    unsolved = [each for each in entries if each.is_ours and not each.stars(best)]
    return unsolved[OPEN_AT_ONCE:]


def following(solved: Entry, entries: Sequence[Entry], best: Mapping[str, float]) -> Entry | None:
    """The next that is open and has no star, or else the first such."""
    later = entries[entries.index(solved) + 1 :] if solved in entries else []
    shut = locked(entries, best)
    return next((each for each in (*later, *entries) if not each.stars(best) and each not in shut), None)


# Making a puzzle of a tower: build as high, with the same pieces

SLACK = 3.0
"""The line to reach is at least this far below the tower's top (mm), for no hand builds it quite the same."""


def puzzle_of(game: FreePlay, name: str) -> dict[str, Any]:
    """The file for its largest group of pieces. That has been played through, so `teeter run` passes it."""
    if game.tilt_wanted:
        raise TeeterError("A puzzle needs a level table.")
    scene = game.scene()
    built = loose(tower(scene, contact_graph(scene)))
    if len(built) < 2:
        raise TeeterError("Stack one piece on another first.")
    fixed = tuple(placed for placed in scene.layout if placed.fixed)
    is_tower = not game.is_pile and judge(scene, largest_group=True).legal
    goal = {
        "puzzle": {"about": "Build up to the line."},
        "expect": {"legal": True, "height": {"min": math.floor(height(built) - SLACK)}},
    }
    for standing, given in _ways_to_build(built):
        file = write.scenario(name, (*fixed, *standing, *given), game.material, len(fixed) + len(standing))
        if not is_tower:
            file["rules"] = [str(Rule.STANDING)]
        file |= {"step": [_place_step(placed) for placed in given], **goal}
        with suppress(TeeterError):
            finish(open_puzzle(file))
            return file
    raise TeeterError("This tower falls when it is built again, piece by piece. Make it steadier.")


def _ways_to_build(built: Layout) -> Iterator[tuple[Layout, Layout]]:
    """What is set out, and what the player gets. If the whole cannot be built from the table up, its top may."""
    upwards = tuple(sorted(built, key=lambda placed: placed.pose.z))
    if len(built) <= MOST_MOVES:
        for order in dict.fromkeys((upwards, built)):
            yield (), order
    for count in sorted({min(MOST_MOVES, len(built) // 2), 1}, reverse=True):
        yield upwards[:-count], upwards[-count:]


def _place_step(placed: Placed) -> dict[str, Any]:
    step = write.posed("place", placed)
    step.pop("z", None)
    rounded = {key: tidy(value, 2) if isinstance(value, float) else value for key, value in step.items()}
    return {key: value for key, value in rounded.items() if value}
