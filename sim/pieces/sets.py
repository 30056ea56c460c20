"""Pieces as users write them: in a piece set file, or inline in a scenario."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import AfterValidator, Field
from shapely import Polygon

from sim.errors import TeeterError, at, spelling
from sim.files.reading import read_toml
from sim.files.tables import Name, Number, Table, version
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.piece import BEECH, MOST_POINTS, THICKNESS, Paint, Piece, polygons

FORMAT = 1

PAINT_DIGITS = 3
"""Paint is written to a thousandth of a millimetre."""

ROUNDING = 1e-9
"""Centring an outline again moves it by less (mm)."""


def _colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError(f'{text!r:.40} is no colour. Write red, green and blue in hex, such as "#f0902d".')
    return text


Colour = Annotated[str, AfterValidator(_colour)]
Point = Annotated[tuple[Annotated[Number, Field(ge=-1e6, le=1e6)], ...], Field(min_length=2, max_length=2)]
Ring = Annotated[tuple[Point, ...], Field(min_length=3, max_length=MOST_POINTS + 1)]


class Area(Table):
    outline: Ring
    holes: tuple[Ring, ...] = ()
    colour: Colour = BEECH

    def polygon(self) -> Polygon:
        return Polygon(self.outline, self.holes)


class PieceTable(Area):
    thickness: Number = THICKNESS
    paint: tuple[Area, ...] = ()


class PieceSet(Table):
    format: Annotated[int, version(FORMAT)] = FORMAT
    pieces: dict[Name, PieceTable] = Field(default_factory=dict)

    def cut(self) -> list[Piece]:
        pieces = []
        for name, table in self.pieces.items():
            with at(f"pieces, {name}"):
                pieces.append(_cut(name, table))
        return pieces


@lru_cache(maxsize=64)
def _cut(name: str, table: PieceTable) -> Piece:
    """Scripts pass the same pieces in scenario after scenario. Pieces never change, so those can share them."""
    paint = [
        Paint(patch.colour, area) for patch in table.paint for area in polygons(shapely.make_valid(patch.polygon()))
    ]
    return Piece.cut(name, table.polygon(), table.thickness, table.colour, paint)


def read_set(path: Path) -> list[Piece]:
    with at(path):
        pieces = PieceSet.read(read_toml(path)).cut()
        if not pieces:
            raise TeeterError("this piece set is empty. Add a table such as [pieces.brick], with an outline.")
        return list(by_name(pieces).values())


def used(names: Iterable[str], file: Path) -> list[list[Piece]]:
    """The sets that a file names in `use`."""
    with at("use"):
        return [read_set(file.parent / name.replace("\\", "/")) for name in names]


def tables(pieces: Iterable[Piece]) -> dict[str, Any]:
    """The `pieces` table of a file that holds these. The four animals need no entry."""
    return {piece.name: table(piece) for piece in pieces if not is_ours(piece)}


def is_ours(piece: Piece) -> bool:
    """Whether it is one of the four animals, even after a file has kept it."""
    return (
        piece.name in ANIMALS
        and piece.thickness == animal(piece.name).thickness
        and piece.outline.equals_exact(animal(piece.name).outline, ROUNDING)
    )


def table(piece: Piece, digits: int | None = None) -> dict[str, Any]:
    """The outline is exact, unless it is to be rounded to `digits` for people to read."""
    paint = [_area_table(patch.shape, patch.colour, PAINT_DIGITS) for patch in piece.paint]
    return _area_table(piece.outline, piece.colour, digits) | {"thickness": piece.thickness, "paint": paint}


def _area_table(shape: Polygon, colour: str, digits: int | None) -> dict[str, Any]:
    area = {"outline": _points(shape.exterior, digits), "colour": colour}
    if shape.interiors:
        area["holes"] = [_points(ring, digits) for ring in shape.interiors]
    return area


def _points(ring: shapely.LinearRing, digits: int | None) -> Any:
    points = np.array(ring.coords[:-1])
    return points.tolist() if digits is None else points.round(digits).tolist()


def by_name(pieces: Iterable[Piece]) -> dict[str, Piece]:
    named: dict[str, Piece] = {}
    for piece in pieces:
        first = named.setdefault(piece.name.casefold(), piece)
        if first != piece:
            raise TeeterError(f"two different pieces are called '{piece.name}'. Rename one of them.")
    return {piece.name: piece for piece in named.values()}


def find(name: str, own: Mapping[str, Piece]) -> Piece:
    """One of the user's own pieces, or else one of the four animals."""
    name = spelling(name, [*own, *ANIMALS], "piece")
    return own[name] if name in own else animal(name)
