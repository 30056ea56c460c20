"""A dataset's folder. Its journal has a line for each pair, which is added only once the pair's files are whole."""

import json
import math
import os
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
        self._journal = path / JOURNAL

    @contextmanager
    def claimed(self) -> Iterator[int]:
        """For this run alone. It gives the number of pairs that are there already."""
        self._require_free()
        with own_folder(self.path):
            self._require_free()  # Another run may have been quicker.
            self._write_recipe()
            yield self._tidy_up()

    def add(self, number: int, made: Made) -> None:
        for row, files in islice(zip(made.rows, made.files, strict=True), self.towers - 2 * number):
            for key, data in zip(PATHS, files, strict=True):
                write_atomically(self.path / row[key], data)
        with writing(self._journal), self._journal.open("ab") as file:
            file.write(json.dumps({"rows": made.rows, "left_out": made.left_out}).encode() + b"\n")

    def rows(self) -> Iterator[Row]:
        return islice((row for entry in self._entries() for row in entry["rows"]), self.towers)

    def left_out(self) -> int:
        return sum(entry["left_out"] for entry in self._entries())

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

    def _write_recipe(self) -> None:
        write_atomically(self.path / RECIPE, self.recipe.model_dump_json().encode())
        if self.recipe.pieces:
            piece_set = self.recipe.model_dump(mode="json", include={"pieces"}, exclude_defaults=True)
            write.save({"format": sets.FORMAT} | piece_set, self.path / PIECES)

    def _tidy_up(self) -> int:
        """After a kill. The journal is cut at the first pair that is not whole."""
        with writing(self._journal), self._journal.open("a+b") as file:
            for folder in (self.path, *(self.path / split for split in set(SPLITS))):
                for draft in folder.glob(DRAFTS):
                    draft.unlink()
            file.seek(0)
            pairs = 0
            length = 0
            for line in takewhile(self._is_whole, file):
                pairs += 1
                length += len(line)
            file.truncate(length)
        return pairs

    def _is_whole(self, line: bytes) -> bool:
        try:
            paths = [self.path / row[key] for row in json.loads(line)["rows"] for key in PATHS]
        except (ValueError, LookupError, TypeError):
            return False
        return line.endswith(b"\n") and all(path.is_file() for path in paths)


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
    template = jinja2.Template(Path(__file__).with_name("card.md").read_text("utf-8"), keep_trailing_newline=True)
    facts = {"recipe": folder.recipe, "material": Material(), "still": STILL, "versions": versions()}
    write_atomically(folder.path / CARD, template.render(counts(folder) | facts).encode())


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
