"""A cut-out as its set's file has it: in its owner's coordinates, so that a changed one lies over the old."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import shapely
import tomlkit
from shapely import Polygon

from sim.errors import TeeterError, at
from sim.files.reading import read_text, read_toml
from sim.pieces.animals import ANIMALS
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.outlines import polygons
from sim.pieces.sets import Area, PieceSet, PieceTable, area_table, piece_of, read_set

DIGITS = 4
"""New corners are written to a ten-thousandth of a millimetre, as imported ones are."""

CRUMB = 0.01
"""Less paint than this (mm²) is only rounding."""


@dataclass(frozen=True)
class Drawing:
    table: PieceTable
    piece: Cutout

    @classmethod
    def of(cls, name: str, table: PieceTable) -> Self:
        return cls(table, cutout(piece_of(name, table, Path())))

    @property
    def outline(self) -> Polygon:
        return Polygon(self.table.outline, self.table.holes)

    @property
    def patches(self) -> list[shapely.Geometry]:
        return [shapely.make_valid(patch.polygon()) for patch in self.table.paint]

    def with_outline(self, outline: Polygon) -> Self:
        """Paint that is cut away is gone, and the rest stays as it is."""
        shape = area_table(outline, self.table.colour, DIGITS)
        paint = list(self._paint_on(outline))
        return self.of(self.piece.name, PieceTable.read(self.table.model_dump() | shape | {"paint": paint}))

    def _paint_on(self, outline: Polygon) -> Iterator[Area]:
        cut_away = self.outline - outline
        for written, patch in zip(self.table.paint, self.patches, strict=True):
            if (patch & cut_away).area < CRUMB:
                yield written
                continue
            for part in polygons(patch & outline):
                if part.area >= CRUMB:
                    yield Area.read(area_table(part, written.colour, DIGITS))


@dataclass(frozen=True)
class SetFile:
    text: str
    drawings: dict[str, Drawing]

    @classmethod
    def read(cls, path: Path) -> Self:
        pieces = read_set(path)
        with at(path):
            if not 2 <= len(pieces) <= len(ANIMALS):
                raise TeeterError(
                    f"a set to mend has 2 to 4 pieces, and this has {len(pieces)}. Give those of one game."
                )
            for piece in pieces:
                cutout(piece, "teeter mend")
            tables = PieceSet.read(read_toml(path)).pieces
            return cls(read_text(path), {name: Drawing.of(name, table) for name, table in tables.items()})

    def text_with(self, drawing: Drawing, remark: str) -> str:
        """With one piece changed and a remark on top. All else stays as its owner wrote it."""
        document: Any = tomlkit.parse(self.text.replace("\r\n", "\n"))
        name = drawing.piece.name
        [entry] = [entry for key, entry in document["pieces"].items() if key.strip() == name]
        old = self.drawings[name].table.model_dump(mode="json", exclude_defaults=True)
        new = drawing.table.model_dump(mode="json", exclude_defaults=True)
        for key in ("outline", "holes", "paint"):
            if new.get(key) != old.get(key):
                entry[key] = new[key]
        text = f"# {remark}\n{tomlkit.dumps(document)}"
        return text.replace("\n", "\r\n") if "\r\n" in self.text else text
