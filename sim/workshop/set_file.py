"""Adding a piece to a set's file, and leaving the rest of the file as its owner wrote it."""

import tomllib
from pathlib import Path

import tomlkit

from sim.errors import TeeterError, at
from sim.files.reading import LARGEST_FILE, read_text, read_toml
from sim.files.writing import write_atomically
from sim.pieces.cutout import Cutout
from sim.pieces.sets import FORMAT, PieceSet, table


def add_to_set(piece: Cutout, path: Path, *, replace: bool) -> bool:
    """Tells whether it took another's place. The file is written only if the result is a sound set."""
    with at(path):
        original = read_text(path) if path.is_file() else ""
        names = PieceSet.read(read_toml(path)).pieces if original else {}
        namesakes = [name for name in names if name.casefold() == piece.name.casefold()]
        if namesakes and not replace:
            raise TeeterError(f"it has a piece '{namesakes[0]}' already. Give another --name, or --replace.")

        text = original.replace("\r\n", "\n") or f"format = {FORMAT}\n"
        try:
            if namesakes:
                text = _without_pieces(text, namesakes)
            text = _with_piece(text, piece)
            result = tomllib.loads(text)
        except ValueError:
            mend = "Give each a heading, such as [pieces.brick]."
            raise TeeterError(f"its pieces are in one inline table. {mend}") from None
        PieceSet.read(result).cut(path.parent)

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


def _with_piece(text: str, piece: Cutout) -> str:
    entry = {key: value for key, value in table(piece, digits=4).items() if value}
    addition = tomlkit.dumps({"pieces": {piece.name: entry}})
    return f"{text.rstrip()}\n\n{addition}"
