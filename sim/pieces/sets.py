"""Pieces as users write them: in a piece set file, or inline in a scenario."""

import re
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import numpy as np
import shapely
from pydantic import AfterValidator, Field, model_validator
from shapely import Polygon

from sim.assets import MESHES
from sim.errors import TeeterError, TeeterWarning, at, folded, spelling
from sim.files.reading import read_toml
from sim.files.tables import FileName, Name, Number, Table, one_of, version
from sim.pieces.animals import HERD, animal
from sim.pieces.cutout import MOST_POINTS, THICKNESS, Cutout, cutout
from sim.pieces.meshes.cache import PACKED, from_text, packed_form, to_text, unpack
from sim.pieces.outlines import polygons
from sim.pieces.paint import Paint
from sim.pieces.piece import BEECH, LARGEST, SMALLEST, Piece
from sim.pieces.recipe import AXES, SUFFIXES, Recipe
from sim.pieces.solid import FLAT_AXES, Box, Cylinder, Sculpture, Sphere
from sim.pieces.units import MILLIMETRES

FORMAT = 1


BUNDLED = ("herd", "carved", "toys")
"""Sets that need only their names, unless the user has a file of that name."""

SHAPES = {"outline": ("holes", "thickness", "paint"), "mesh": Recipe._fields, "box": (), "cylinder": (), "sphere": ()}
"""A piece has exactly one of these keys. Each is listed with the keys that go only with it."""

OWN_KEYS = {key: key for key in ("colour", "density", "friction", "flat", "centre")} | {
    "mass": "grams",
    "inertia": "moments",
}
"""These are not part of its shape. Each has this field in the piece."""

GYRATION = (0.01, 10)
"""A radius of gyration beyond these shares of the piece's reach comes from the wrong unit."""

FLATTEST = 1.01
"""No moment of inertia is more than the sum of the other two. This much more is rounding."""

FINEST_FIT = 0.01
"""In millimetres: a tenth of the gap at which pieces touch."""

PAINT_DIGITS = 3
"""Paint is written to a thousandth of a millimetre."""

ROUNDING = 1e-9
"""Centring an outline again moves it by less (mm)."""

AnyPiece = TypeVar("AnyPiece", bound=Piece)


def _colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError(f'{text!r:.40} is not a colour. Write red, green and blue in hex, such as "#f0902d".')
    return text


Colour = Annotated[str, AfterValidator(_colour)]
Point = Annotated[tuple[Annotated[Number, Field(ge=-1e6, le=1e6)], ...], Field(min_length=2, max_length=2)]
Density = Annotated[Number, Field(ge=1, le=25_000)]
Friction = Annotated[Number, Field(ge=0, le=5)]
Ring = Annotated[tuple[Point, ...], Field(min_length=3, max_length=MOST_POINTS + 1)]


class Area(Table):
    outline: Ring
    holes: tuple[Ring, ...] = ()
    colour: Colour = BEECH

    def polygon(self) -> Polygon:
        return Polygon(self.outline, self.holes)


class PieceTable(Table):
    outline: Ring | None = None
    holes: tuple[Ring, ...] = ()
    thickness: Number = THICKNESS
    paint: tuple[Area, ...] = ()
    mesh: FileName | None = None
    unit: Annotated[str, one_of(MILLIMETRES, "unit")] | None = None
    height: Annotated[Number, Field(ge=SMALLEST, le=LARGEST)] | None = None
    up: Annotated[str, one_of(AXES, "axis")] | None = None
    turn: Annotated[Number, Field(ge=-360, le=360)] | None = None
    fit: Annotated[Number, Field(ge=FINEST_FIT, le=LARGEST)] | None = None
    box: Annotated[tuple[Number, ...], Field(min_length=3, max_length=3)] | None = None
    cylinder: Annotated[tuple[Number, ...], Field(min_length=2, max_length=2)] | None = None
    sphere: Number | None = None
    flat: Annotated[str, one_of(FLAT_AXES, "axis")] | None = None
    colour: Colour = BEECH
    density: Density | None = None
    friction: Friction | None = None
    mass: Annotated[Number, Field(ge=1e-6, le=25e6)] | None = None
    centre: Annotated[tuple[Number, ...], Field(min_length=3, max_length=3)] | None = None
    inertia: Annotated[tuple[Number, ...], Field(min_length=3, max_length=6)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _mesh_in_memory(cls, table: Any) -> Any:
        """A `trimesh.Trimesh` is packed at once, so that the table is plain text again."""
        if not (isinstance(table, Mapping) and hasattr(table.get("mesh"), "triangles")):
            return table
        others = {key: value for key, value in table.items() if key not in Recipe._fields}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "Trimesh.glb" if table["mesh"].visual.kind == "texture" else "Trimesh.ply")
            table["mesh"].export(path)
            named = cls.read({"unit": "mm", **table, "mesh": path.name})
            try:
                sculpture = _from_file("", named, path, "the Trimesh")
            except TeeterError as error:
                raise ValueError(str(error).removeprefix(f"{path}: ")) from None
        return others | {"mesh": to_text(sculpture.form)}

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        shapes = [shape for shape in SHAPES if getattr(self, shape) is not None]
        if not shapes:
            raise ValueError(f"this piece has no shape. Give it one of: {', '.join(SHAPES)}.")
        if len(shapes) > 1:
            raise ValueError(f"a piece cannot have both {shapes[0]} and {shapes[1]}. Keep one of them.")
        for shape, keys in SHAPES.items():
            for key in keys:
                if shape not in shapes and getattr(self, key) != PieceTable.model_fields[key].default:
                    raise ValueError(f"'{key}' goes with {shape}, not with {shapes[0]}. Leave it out.")
        if self.mass and self.density:
            raise ValueError("a piece cannot have both a mass and a density. Keep one of them.")
        if self.inertia and len(self.inertia) not in (3, 6):
            raise ValueError("give the inertia as [xx, yy, zz], or as [xx, yy, zz, xy, xz, yz].")
        if self.flat and self.outline:
            raise ValueError("'flat' is for solids. A cut-out's flat sides are its faces, so leave it out.")
        if self.mesh and self.mesh.startswith(PACKED) and any(getattr(self, key) for key in SHAPES["mesh"]):
            raise ValueError("a packed solid has its size and fit already. To change them, name the mesh's file.")
        return self


class PieceSet(Table):
    format: Annotated[int, version(FORMAT)] = FORMAT
    pieces: dict[Name, PieceTable] = Field(default_factory=dict)

    def cut(self, folder: Path = Path()) -> list[Piece]:
        """Mesh files are looked for in the folder."""
        pieces = []
        for name, table in self.pieces.items():
            with at(f"pieces, {name}"):
                pieces.append(piece_of(name, table, folder))
        return pieces


def piece_of(name: str, table: PieceTable, folder: Path) -> Piece:
    if table.mesh is None or table.mesh.startswith(PACKED):
        return _written_out(name, table)
    path = folder / table.mesh.replace("\\", "/")
    if path.suffix.lower() not in SUFFIXES:
        raise TeeterError(f"{path}: this kind of mesh cannot be read. Give one of: {', '.join(SUFFIXES)}.")
    if path.suffix.lower() == ".urdf" and not (table.mass or table.density):
        advice = "`teeter piece import` copies those into the set."
        warnings.warn(f"{path}: only its shape is used, not its mass or inertia. {advice}", TeeterWarning, stacklevel=1)
    return _from_file(name, table, path, str(path))


def _from_file(name: str, table: PieceTable, path: Path, called: str) -> Sculpture:
    recipe = Recipe(**table.model_dump(include=set(Recipe._fields)))
    sculpture = _sculpture(name, table, packed_form(path, recipe), (path.absolute(), recipe))
    for note in sculpture.form.notes:
        if not note.routine:
            warnings.warn(f"{called}: {note.text}", TeeterWarning, stacklevel=1)
    return sculpture


@lru_cache(maxsize=64)
def _sculpture(name: str, table: PieceTable, packed: bytes, source: tuple[Path, Recipe]) -> Sculpture:
    return _finished(Sculpture(name, unpack(packed), source), table)


@lru_cache(maxsize=64)
def _written_out(name: str, table: PieceTable) -> Piece:
    """Scripts pass the same pieces in scenario after scenario. Pieces never change, so those can share them."""
    piece = _shape(name, table)
    return _finished(piece.weighted(table.centre) if isinstance(piece, Cutout) and table.centre else piece, table)


def _finished(piece: AnyPiece, table: PieceTable) -> AnyPiece:
    own: dict[str, Any] = table.model_dump(include=set(OWN_KEYS), exclude_none=True)
    piece = replace(piece, **{OWN_KEYS[key]: value for key, value in own.items()})
    if piece.centre:
        from scipy.spatial import ConvexHull

        if ConvexHull(piece.corners).equations[:, 3].max() >= 0:
            raise TeeterError("its centre is outside it. Give that in mm, from where it would be if evenly filled.")
    if piece.moments and (fault := inertia_fault(piece, GYRATION)):
        raise TeeterError(f"its inertia {fault}. Give it in g mm², about the centre of mass.")
    return piece


def inertia_fault(piece: Piece, gyration: tuple[float, float]) -> str:
    """Empty, unless no such body can exist."""
    least, middle, most = sorted(piece.inertia_for(piece.mass()).moments)
    smallest, largest = np.square(np.multiply(gyration, piece.reach))
    if not smallest <= most <= largest:
        return f"is far too {'small' if most < smallest else 'large'} for its mass and size"
    if least <= 0 or most > FLATTEST * (least + middle):
        return "cannot be: each moment must be above 0, and at most the sum of the other two"
    return ""


def _shape(name: str, table: PieceTable) -> Piece:
    if table.mesh is not None:
        return Sculpture(name, from_text(table.mesh))
    if table.box is not None:
        x, y, z = table.box
        return Box(name, (x, y, z))
    if table.cylinder is not None:
        diameter, height = table.cylinder
        return Cylinder(name, diameter, height)
    if table.sphere is not None:
        return Sphere(name, table.sphere)
    paint = [
        Paint(patch.colour, area) for patch in table.paint for area in polygons(shapely.make_valid(patch.polygon()))
    ]
    return Cutout.cut(name, Polygon(table.outline, table.holes), table.thickness, table.colour, paint)


def read_set(name: Path, folder: Path = Path()) -> list[Piece]:
    path = folder / name
    if str(name) == "herd" and not path.is_file():
        return [animal(each) for each in HERD]
    if str(name) in BUNDLED and not path.is_file():
        path = MESHES / f"{name}.toml"
    with at(path):
        pieces = PieceSet.read(read_toml(path)).cut(path.parent)
        if not pieces:
            raise TeeterError("this piece set is empty. Add a table such as [pieces.brick], with an outline.")
        return list(by_name(pieces).values())


def used(names: Iterable[str], file: Path) -> list[list[Piece]]:
    """The sets that a file names in `use`."""
    with at("use"):
        return [read_set(Path(name.replace("\\", "/")), file.parent) for name in names]


def tables(pieces: Iterable[Piece]) -> dict[str, Any]:
    """The `pieces` table of a file that holds these. Our animals need no entry."""
    return {piece.name: table(piece) for piece in pieces if not is_ours(piece)}


def is_ours(piece: Piece) -> bool:
    """Whether it is one of our animals, even after a file has kept it."""
    if not isinstance(piece, Cutout) or piece.name not in HERD:
        return False
    ours = animal(piece.name)
    same_wood = replace(piece, outline=ours.outline) == ours
    return same_wood and bool(piece.outline.equals_exact(ours.outline, ROUNDING))


def table(piece: Piece, digits: int | None = None) -> dict[str, Any]:
    """It refers to no file. An outline is exact, unless it is to be rounded to `digits` for people to read."""
    own = {key: getattr(piece, name, None) for key, name in OWN_KEYS.items()}
    plain = {key: list(value) if isinstance(value, tuple) else value for key, value in own.items()}
    return _shape_table(piece, digits) | {key: value for key, value in plain.items() if value is not None}


def _shape_table(piece: Piece, digits: int | None) -> dict[str, Any]:
    match piece:
        case Box():
            return {"box": list(piece.sides)}
        case Cylinder():
            return {"cylinder": [piece.diameter, piece.height]}
        case Sculpture():
            return {"mesh": to_text(piece.form)}
        case Sphere():
            return {"sphere": piece.diameter}
    flat = cutout(piece)
    paint = [area_table(patch.shape, patch.colour, PAINT_DIGITS) for patch in flat.paint]
    return area_table(flat.outline, flat.colour, digits) | {"thickness": flat.thickness, "paint": paint}


def area_table(shape: Polygon, colour: str, digits: int | None) -> dict[str, Any]:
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
        first = named.setdefault(folded(piece.name), piece)
        if first != piece:
            raise TeeterError(f"two different pieces are called '{piece.name}'. Rename one of them.")
    return {piece.name: piece for piece in named.values()}


def find(name: str, own: Mapping[str, Piece]) -> Piece:
    """One of the user's own pieces, or else one of our animals."""
    name = spelling(name, [*own, *HERD], "piece")
    return own[name] if name in own else animal(name)
