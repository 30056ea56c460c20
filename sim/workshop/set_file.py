"""Adding a piece to a set's file, and leaving the rest of the file as its owner wrote it."""

import tomllib
import warnings
from pathlib import Path
from typing import Any

import shapely
import tomlkit

from sim.errors import TeeterError, TeeterWarning, at, folded
from sim.files.locking import turn_at
from sim.files.reading import LARGEST_FILE, read_text, read_toml
from sim.files.writing import write_atomically
from sim.pieces.cutout import Cutout
from sim.pieces.sets import FORMAT, PieceSet, table

DIGITS = 4


def entry_of(piece: Cutout) -> dict[str, Any]:
    """Rounded for people to read, unless it would then cross itself."""
    rounded = shapely.transform(piece.outline, lambda corners: corners.round(DIGITS))
    return {key: value for key, value in table(piece, DIGITS if rounded.is_valid else None).items() if value}


def namesakes_in(path: Path, name: str, *, replace: bool) -> list[str]:
    """The pieces of a set whose place a new one would take. It is an error if there are any, unless to `replace`."""
    with at(path):
        names = PieceSet.read(read_toml(path)).pieces if path.is_file() else {}
        namesakes = [other for other in names if folded(other) == folded(name)]
        if namesakes and not replace:
            raise TeeterError(f"it has a piece '{namesakes[0]}' already. Give another --name, or --replace.")
    return namesakes


def add_to_set(name: str, entry: dict[str, Any], path: Path, *, replace: bool) -> bool:
    """Tells whether it took another's place. The file is written only if the result is a sound set."""
    with turn_at(path):
        return _add(name, entry, path, replace=replace)


def _add(name: str, entry: dict[str, Any], path: Path, *, replace: bool) -> bool:
    namesakes = namesakes_in(path, name, replace=replace)
    with at(path):
        original = read_text(path) if path.is_file() else ""
        text = original.replace("\r\n", "\n") or f"format = {FORMAT}\n"
        try:
            if namesakes:
                text = _without_pieces(text, namesakes)
            text = _with_piece(text, name, entry)
            result = tomllib.loads(text)
        except ValueError:
            advice = "Give each a heading, such as [pieces.brick]."
            raise TeeterError(f"its pieces are in one inline table. {advice}") from None
        _require_sound(result, path.parent)

        newline = "\r\n" if "\r\n" in original else "\n"
        data = text.replace("\n", newline).encode()
        if len(data) > LARGEST_FILE:
            raise TeeterError(f"it would grow past {LARGEST_FILE // 10**6} MB. Begin another set.")
    write_atomically(path, data)
    return bool(namesakes)


def _without_pieces(text: str, names: list[str]) -> str:
    document = tomlkit.parse(text)
    for key in list(document["pieces"]):
        if key.strip() in names:
            del document["pieces"][key]
    return tomlkit.dumps(document)


def _with_piece(text: str, name: str, entry: dict[str, Any]) -> str:
    addition = tomlkit.dumps({"pieces": {name: entry}})
    return f"{text.rstrip()}\n\n{addition}"


def _require_sound(content: dict[str, Any], folder: Path) -> None:
    with warnings.catch_warnings(action="ignore", category=TeeterWarning):  # Each piece's import has told them.
        PieceSet.read(content).cut(folder)
