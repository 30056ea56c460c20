"""A dataset's folder. Its journal has a line for each pair, which is added only once the pair's files are whole."""

import json
import math
import os
import tomllib
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image, ImageOps

from sim.dataset.job import PATHS, Made, Row
from sim.dataset.recipe import PIECES, RECIPE, SPLITS, Recipe
from sim.dataset.towers import STILL
from sim.draw import sprites
from sim.draw.colours import GREEN, PAPER, RED
from sim.errors import TeeterError, at
from sim.files.locking import own_folder
from sim.files.reading import read_text
from sim.files.writing import DRAFTS, encoded, write_atomically, writing
from sim.jobs.batches import versions
from sim.pieces import sets
from sim.scenario import write
from sim.stack.material import Material

JOURNAL = "journal.jsonl"
METADATA = "metadata.csv"
CARD = "README.md"
SHEET = "contact-sheet.png"

OTHER_FOLDER = "Give another folder with --out."


class Folder:
    """Of so many towers. If that is odd, the last pair gives only its first."""

    def __init__(self, path: Path, recipe: Recipe, towers: int) -> None:
        self.path = path
        self.recipe = recipe
        self.towers = towers
        self._pairs = (towers + 1) // 2
        self._journal = path / JOURNAL
        self._journalled = 0
        """How many pairs the journal had when the folder was claimed."""
        self._damaged: dict[int, bytes] = {}
        """The journal's line for each of those that lacks a sound file."""

    @contextmanager
    def claimed(self) -> Iterator[list[int]]:
        """For this run alone. It gives the pairs that are still to be made, or made again."""
        self._require_free()
        with own_folder(self.path):
            self._require_free()  # Another run may have been quicker.
            if not self._has_recipe():
                self._write_recipe()
            self._tidy_up()
            yield [*self._damaged, *range(self._journalled, self._pairs)]

    def add(self, number: int, made: Made) -> None:
        for row, files in islice(zip(made.rows, made.files, strict=True), self.towers - 2 * number):
            for key, data in zip(PATHS, files, strict=True):
                write_atomically(self.path / row[key], data)
        line = json.dumps({"rows": made.rows, "left_out": made.left_out}).encode() + b"\n"
        if number >= self._journalled:
            with writing(self._journal), self._journal.open("ab") as file:
                file.write(line)
        elif line != self._damaged[number]:  # Another version makes other towers.
            lines = self._journal.read_bytes().splitlines(keepends=True)
            lines[number] = line
            write_atomically(self._journal, lines)

    def rows(self) -> Iterator[Row]:
        return islice((row for entry in self._entries() for row in entry["rows"]), self.towers)

    def left_out(self) -> int:
        return sum(entry["left_out"] for entry in islice(self._entries(), self._pairs))

    def _entries(self) -> Iterator[dict[str, Any]]:
        with self._journal.open("rb") as file:
            yield from map(json.loads, file)

    def _require_free(self) -> None:
        """It may hold this same dataset, or else none of a dataset's files."""
        if not os.path.lexists(self.path / RECIPE):
            for name in (PIECES, JOURNAL, METADATA, CARD, SHEET, *SPLITS):
                if os.path.lexists(self.path / name):
                    raise TeeterError(f"{self.path}: its {name} would be overwritten. {OTHER_FOLDER}")
            return
        found = _read_recipe(self.path / RECIPE)
        if not any(self.path.glob("*/*.png")):
            return  # That run made nothing.
        if changed := [key for key, value in self.recipe if value != getattr(found, key)]:
            problem = f"it holds a different dataset (not the same {', '.join(changed)})."
            raise TeeterError(f"{self.path}: {problem} {OTHER_FOLDER}")
        if any(self.path.glob(f"*/{self.towers + 1:06}.png")):
            raise TeeterError(f"{self.path}: it holds more than {self.towers:,} towers already. {OTHER_FOLDER}")

    def _has_recipe(self) -> bool:
        lacks_pieces = self.recipe.pieces and not (self.path / PIECES).exists()
        return (self.path / RECIPE).exists() and _read_recipe(self.path / RECIPE) == self.recipe and not lacks_pieces

    def _write_recipe(self) -> None:
        write_atomically(self.path / RECIPE, self.recipe.model_dump_json().encode(), is_update=True)
        if self.recipe.pieces:
            piece_set = self.recipe.model_dump(mode="json", include={"pieces"}, exclude_defaults=True)
            write.save({"format": sets.FORMAT} | piece_set, self.path / PIECES)

    def _tidy_up(self) -> None:
        """After a kill. The journal is cut at the first line that is not whole."""
        with writing(self._journal), self._journal.open("a+b") as file:
            for folder in (self.path, *(self.path / split for split in set(SPLITS))):
                for draft in folder.glob(DRAFTS):
                    draft.unlink()
            file.seek(0)
            length = 0
            for number, line in enumerate(takewhile(_files_named, islice(file, self._pairs))):
                if not all(_is_sound(self.path / name) for name in _files_named(line)):
                    self._damaged[number] = line
                self._journalled = number + 1
                length += len(line)
            file.truncate(length)


def _files_named(line: bytes) -> list[str]:
    """By a line of the journal; none if that is damaged."""
    try:
        return [str(row[key]) for row in json.loads(line)["rows"] for key in PATHS] if line.endswith(b"\n") else []
    except (ValueError, LookupError, TypeError):
        return []


def _is_sound(path: Path) -> bool:
    try:
        if path.suffix == ".toml":
            return bool(tomllib.loads(path.read_text("utf-8-sig")))
        with warnings.catch_warnings(action="error"), Image.open(path) as image:
            if image.format == "PNG":
                image.verify()  # Its checksums are quicker than decoding.
            else:
                image.load()
    except Exception:  # Damaged bytes can fail anywhere in the libraries.
        return False
    return True


def _read_recipe(path: Path) -> Recipe:
    with at(path):
        try:
            return Recipe.read(json.loads(read_text(path)))
        except ValueError:
            raise TeeterError(f"it is damaged, or not Teeter's. {OTHER_FOLDER}") from None


# The card, which says how it was made


def counts(folder: Folder) -> dict[str, Any]:
    """What `teeter dataset --json` prints."""
    standing = sum(row["stands"] for row in folder.rows())
    return {
        "towers": folder.towers,
        "stand": standing,
        "fall": folder.towers - standing,
        "left_out": folder.left_out(),
        "splits": dict(Counter(row["split"] for row in folder.rows())),
    }


def write_card(folder: Folder) -> None:
    """One that is there may have been edited, so only our lines that are out of date are changed."""
    path = folder.path / CARD
    card = _card(folder)
    if path.is_file():
        text = path.read_bytes().decode(errors="surrogateescape")
        metadata = folder.path / METADATA
        towers_before = metadata.read_bytes().count(b"\n") - 1 if metadata.is_file() else folder.towers
        before = _card(Folder(folder.path, folder.recipe, max(0, towers_before)))
        for old, new in zip(before.splitlines(), card.splitlines(), strict=True):
            text = text.replace(old, new)
        card = text
    write_atomically(path, card.encode(errors="surrogateescape"))


def _card(folder: Folder) -> str:
    template = jinja2.Template(Path(__file__).with_name("card.md").read_text("utf-8"), keep_trailing_newline=True)
    facts = {"recipe": folder.recipe, "material": Material(), "still": STILL, "versions": versions()}
    return str(template.render(counts(folder) | facts))


# The contact sheet: its first towers at a glance

COLUMNS = 10
MOST_SHOWN = 40

CELL = 160
CAPTION = 30
GAP = 6
"""In pixels."""


def write_sheet(folder: Folder) -> None:
    rows = list(islice(folder.rows(), MOST_SHOWN))
    across = CELL + GAP
    down = CELL + CAPTION
    size = (GAP + across * min(COLUMNS, len(rows)), GAP + down * math.ceil(len(rows) / COLUMNS))
    sheet = Image.new("RGB", size, PAPER)
    for index, row in enumerate(rows):
        line, column = divmod(index, COLUMNS)
        left = GAP + column * across
        top = GAP + line * down
        with Image.open(folder.path / row["file_name"]) as picture:
            sheet.paste(ImageOps.fit(picture, (CELL, CELL)), (left, top))
        word, colour = ("stands", GREEN) if row["stands"] else ("falls", RED)
        caption = sprites.text(f"{word} by {abs(row['tipping_margin']):.1f}°", 15, colour, bold=True)
        sheet.paste(caption, (left + (CELL - caption.width) // 2, top + CELL + 2), caption)
    write_atomically(folder.path / SHEET, encoded(sheet, "png"))
