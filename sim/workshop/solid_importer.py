"""From a mesh file to a solid, and to the entry of a piece set that makes the same one again without a guess."""

import math
import os
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import TeeterError, at
from sim.pieces.meshes.cache import packed_form, unpack
from sim.pieces.meshes.mesh_file import read_mesh
from sim.pieces.meshes.recipe import SUFFIXES, Recipe
from sim.pieces.meshes.shaping import extents, usual_up
from sim.pieces.sets import PieceTable
from sim.pieces.solid import Sculpture
from sim.pieces.units import MILLIMETRES, Note, choose_scale


class ImportedSolid(NamedTuple):
    piece: Sculpture
    entry: dict[str, Any]
    notes: list[Note]
    """Whatever was assumed or repaired."""


def import_solid(path: Path, name: str, given: Recipe, set_file: Path) -> ImportedSolid:
    notes: list[Note] = []
    with at(path):
        if path.suffix.lower() not in SUFFIXES:
            kinds = ", ".join(suffix.removeprefix(".") for suffix in SUFFIXES)
            raise TeeterError(f"--solid takes a mesh: {kinds}. For a drawing, leave it out.")
        recipe = _settled(given, path, notes)
        keys = {key: value for key, value in recipe._asdict().items() if value is not None}
        entry = {"mesh": _seen_from(set_file.parent, path), **keys}
        PieceTable.read(entry)  # Before the long work.
    form = unpack(packed_form(path, recipe))
    return ImportedSolid(Sculpture(name, form), entry, [*notes, *form.notes])


def _settled(given: Recipe, path: Path, notes: list[Note]) -> Recipe:
    """With an up, and with either a height or a unit."""
    model = read_mesh(path)
    up = given.up or usual_up(model)
    if not given.up:
        notes.append(Note(f"Took {up} as up. --up changes that.", routine=True))
    recipe = given._replace(up=up)
    if recipe.height:
        return recipe._replace(unit=None)
    if recipe.unit:
        return recipe

    sizes = extents(model, up)
    scale = choose_scale(model.unit, sizes.max(), notes)
    for unit, millimetres in MILLIMETRES.items():
        if math.isclose(scale, millimetres):
            return recipe._replace(unit=unit)
    return recipe._replace(height=round(float(scale * sizes[2]), 4))  # Such as microns, which a set has no word for.


def _seen_from(folder: Path, file: Path) -> str:
    target = file.parent.resolve() / file.name
    if target.drive != folder.resolve().drive:
        return target.as_posix()
    return Path(os.path.relpath(target, folder.resolve())).as_posix()
