"""Adding a piece to a set's file, and leaving the rest of the file as its owner wrote it."""

import re
import tomllib
import uuid
import warnings
from pathlib import Path
from typing import Any

import shapely
import tomlkit
from tomlkit.items import Table

from sim.errors import TeeterError, TeeterWarning, at, folded
from sim.files.locking import turn_at
from sim.files.reading import LARGEST_FILE, read_text, read_toml
from sim.files.writing import write_atomically
from sim.pieces.cutout import Cutout
from sim.pieces.piece import BEECH
from sim.pieces.sets import FORMAT, OWN_KEYS, PieceSet, table

DIGITS = 4

CLOSING = re.compile(r"(?m)(?:^[ \t]*(?:#.*)?\n)*\Z")
"""The comments and empty lines at the end of a table."""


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


def add_to_set(name: str, entry: dict[str, Any], path: Path, *, replace: bool) -> dict[str, Any] | None:
    """Gives what it has kept of a piece whose place it took. The file is written only if the result is a sound set."""
    with turn_at(path):
        return _add(name, entry, path, replace=replace)


def _add(name: str, entry: dict[str, Any], path: Path, *, replace: bool) -> dict[str, Any] | None:
    namesakes = namesakes_in(path, name, replace=replace)
    with at(path):
        original = read_text(path) if path.is_file() else ""
        text = original.replace("\r\n", "\n") or f"format = {FORMAT}\n"
        try:
            text, kept = _replaced(text, namesakes, name, entry) if namesakes else (_appended(text, name, entry), None)
            result = tomllib.loads(text)
        except ValueError:
            advice = "Give each a heading, such as [pieces.brick]."
            raise TeeterError(f"its pieces are in one inline table. {advice}") from None
        with warnings.catch_warnings(action="ignore", category=TeeterWarning):  # Each piece's import has told them.
            PieceSet.read(result).cut(path.parent)  # It must be sound.

        newline = "\r\n" if "\r\n" in original else "\n"
        data = text.replace("\n", newline).encode()
        if len(data) > LARGEST_FILE:
            raise TeeterError(f"it would grow past {LARGEST_FILE // 10**6} MB. Begin another set.")
    write_atomically(path, data, is_update=True)
    return kept


def _replaced(text: str, namesakes: list[str], name: str, entry: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """With a new shape in the old one's place. Its material stays, and so do the comments."""
    document: Any = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
    pieces = document["pieces"]
    first, *others = [key for key in pieces if key.strip() in namesakes]
    for key in others:
        del pieces[key]
    old = pieces[first]
    kept = _lasting(old.unwrap(), entry)
    shape = {key: value for key, value in entry.items() if key not in kept}
    if not isinstance(old, Table) or old.is_super_table():  # It has no heading of its own.
        del pieces[first]
        return _appended(tomlkit.dumps(document), name, shape | kept), kept

    closing = CLOSING.findall(old.as_string())[0]  # It is about the next piece.
    for key in set(old) - set(kept):
        del old[key]
    mark = uuid.uuid4().hex  # tomlkit would put new keys after that comment.
    old.add(tomlkit.comment(mark))
    before, _, after = tomlkit.dumps(document).partition(f"# {mark}\n")
    _, _, body = tomlkit.dumps({"pieces": {first: shape}}).partition("\n")
    return before.removesuffix(closing) + body + closing + after, kept


def _lasting(old: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    """The old piece's own keys, as far as they go with the new shape."""
    kept = {key: value for key, value in old.items() if key in OWN_KEYS}
    if kept.get("colour") == BEECH:  # An import writes that when it finds no colour.
        del kept["colour"]
    if "mass" in entry:  # The file brings its own.
        kept = {key: value for key, value in kept.items() if key not in ("density", "mass", "centre", "inertia")}
    if "outline" in entry:
        kept.pop("flat", None)
    return kept


def _appended(text: str, name: str, entry: dict[str, Any]) -> str:
    addition = tomlkit.dumps({"pieces": {name: entry}})
    return f"{text.rstrip()}\n\n{addition}"
