"""The puzzles that there are to play, and which of them are open."""

import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sim.assets import SCENARIOS
from sim.errors import TeeterError
from sim.files.reading import read_bytes, read_text, read_toml, toml_files
from sim.games.puzzles.game import MOST_STARS
from sim.numbers import clamp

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


def in_working_folder() -> list[Entry]:
    found = []
    with suppress(OSError):
        found = [entry(path) for path in sorted(Path().iterdir()) if is_puzzle(path)]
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
