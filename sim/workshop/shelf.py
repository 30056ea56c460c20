"""Adding a piece to a set's file, and leaving the rest of the file as its owner wrote it."""

import tomllib
from pathlib import Path

import tomlkit

from sim.errors import TeeterError, at
from sim.files.reading import LARGEST_FILE, read_text, read_toml
from sim.files.writing import write_atomically
from sim.pieces.cutout import Cutout
from sim.pieces.sets import FORMAT, PieceSet, table
from sim.scenario.write import toml


def shelve(piece: Cutout, path: Path, *, replace: bool) -> bool:
    """Tells whether it took another's place."""
    with at(path):
        text = read_text(path) if path.is_file() else ""
        before = PieceSet.read(read_toml(path) if text else {}).pieces
        newline, text = "\r\n" if "\r\n" in text else "\n", text.replace("\r\n", "\n") or f"format = {FORMAT}\n"
        namesakes = [name for name in before if name.casefold() == piece.name.casefold()]
        if namesakes and not replace:
            raise TeeterError(f"it has a piece '{namesakes[0]}' already. Give another --name, or --replace.")
        try:
            if namesakes:
                document = tomlkit.parse(text)
                for name in [name for name in document["pieces"] if name.strip() in namesakes]:
                    del document["pieces"][name]
                text = tomlkit.dumps(document)
            entry = {key: value for key, value in table(piece, digits=4).items() if value}
            text = f"{text.rstrip()}\n{toml({'pieces': {piece.name: entry}})}"
            after = PieceSet.read(tomllib.loads(text))
        except ValueError:
            raise TeeterError(
                "its pieces are in one inline table. Give each a heading, such as [pieces.brick]."
            ) from None
        after.cut()
        if len(data := text.replace("\n", newline).encode()) > LARGEST_FILE:
            raise TeeterError(f"it would grow past {LARGEST_FILE // 10**6} MB. Begin another set.")
    write_atomically(path, data)
    return bool(namesakes)
