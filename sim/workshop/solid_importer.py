"""From a mesh file to the entry of a piece set that makes the same solid again without a guess."""

import math
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from sim.errors import TeeterError, TeeterWarning
from sim.files.reading import read_bytes
from sim.pieces.meshes.bodies import mesh_of
from sim.pieces.meshes.repair import MOST_OPEN
from sim.pieces.meshes.shaping import UPRIGHT, Model
from sim.pieces.meshes.urdf import Urdf
from sim.pieces.piece import EVEN, Piece
from sim.pieces.recipe import SUFFIXES, Recipe
from sim.pieces.sets import PieceTable, inertia_fault, piece_of
from sim.pieces.units import MILLIMETRES, Note, choose_scale

GRAMS = 1000
CENTRE_DIGITS = 4

REAL_GYRATION = (0.02, 1.01)
"""As shares of the reach. Many URDF files hold a placeholder, such as 1 kg m², which PyBullet ignores."""


def read_model(path: Path) -> Model:
    if path.suffix.lower() not in SUFFIXES:
        kinds = ", ".join(suffix.removeprefix(".") for suffix in SUFFIXES)
        raise TeeterError(f"--solid takes a mesh: {kinds}. For a drawing, leave it out.")
    return Model(path)


def entry_for(path: Path, recipe: Recipe, set_file: Path) -> dict[str, Any]:
    keys = {key: value for key, value in recipe._asdict().items() if value is not None}
    entry = {"mesh": _seen_from(set_file.parent, path), **keys}
    PieceTable.read(entry)  # Before the long work.
    return entry


def settled(given: Recipe, model: Model, notes: list[Note]) -> Recipe:
    """With an up, and with either a height or a unit."""
    is_urdf = model.file.kind == "urdf"  # That always has metres, and z up.
    up = given.up or ("z" if is_urdf else _likely_up(model, notes))
    recipe = given._replace(up=up, unit=given.unit or ("m" if is_urdf else None))
    if recipe.height:
        return recipe._replace(unit=None)
    if recipe.unit:
        return recipe

    sizes = model.extents(up)
    scale = choose_scale(model.file.unit, sizes.max(), notes)
    for unit, millimetres in MILLIMETRES.items():
        if math.isclose(scale, millimetres):
            return recipe._replace(unit=unit)
    return recipe._replace(height=round(float(scale * sizes[2]), 4))  # Such as microns, which a set has no word for.


def with_urdf_mass(
    entry: dict[str, Any], path: Path, model: Model, recipe: Recipe, notes: list[Note]
) -> dict[str, Any]:
    """With its mass, centre and inertia, and as an exact shape if it is one. Resizing keeps its density."""
    urdf = Urdf(read_bytes(path))
    scale, rotation, even_centre = model.from_the_file(recipe)
    if (shape := urdf.exact_shape) is not None and np.allclose(rotation, np.eye(3)):
        width, thickness, height = _rounded(scale * model.extents("z"))
        sizes = {"box": [width, thickness, height], "cylinder": [width, height], "sphere": width}
        look = model.file.parts[0].look
        entry = {shape.tag: sizes[shape.tag]} | ({"colour": "#" + look.colours[0, 0].tobytes().hex()} if look else {})
    if (inertial := urdf.inertial) is None:
        notes.append(Note("It states no mass, so it is taken to be evenly filled."))
        return entry

    grams = GRAMS * (scale / MILLIMETRES["m"]) ** 3  # For each of the file's kilograms.
    centre = (scale * rotation @ (inertial.centre - even_centre)).round(CENTRE_DIGITS)
    tensor = grams * scale**2 * rotation @ inertial.tensor @ rotation.T
    products = tensor[np.triu_indices(3, 1)]
    moments = [*np.diag(tensor), *(products if abs(products).max() > EVEN * tensor.max() else ())]
    [entry["mass"]] = _rounded([grams * inertial.mass])
    for key, numbers in (("centre", centre), ("inertia", moments)):
        if key == "centre" and not centre.any():
            continue
        tried = entry | {key: _rounded(numbers)}
        if _is_possible(tried, path):
            entry = tried
        else:
            notes.append(Note(f"Its {key} cannot be that of such a body, so that of an evenly filled one is used."))
    return entry


def solid_of(name: str, entry: dict[str, Any], path: Path) -> Piece:
    """As its set will make it from this file, but without the warnings that its import has told."""
    table = PieceTable.read(entry | ({"mesh": path.name} if "mesh" in entry else {}))
    with warnings.catch_warnings(action="ignore", category=TeeterWarning):
        return piece_of(name, table, path.parent)


def _is_possible(entry: dict[str, Any], path: Path) -> bool:
    try:
        return not inertia_fault(solid_of("", entry, path), REAL_GYRATION)
    except TeeterError:
        return False


def _rounded(numbers: Iterable[float]) -> list[float]:
    return [float(f"{number:.7g}") + 0 for number in numbers]


def _seen_from(folder: Path, file: Path) -> str:
    target = file.parent.resolve() / file.name
    if target.drive != folder.resolve().drive:
        return target.as_posix()
    return Path(os.path.relpath(target, folder.resolve())).as_posix()


# Which way is up

NEAR = 0.01
"""A point is on a plane within this share of the size."""

FLAT = 0.03
LEVEL = math.cos(math.radians(3))
"""A base is flat if faces that are this level cover this share of the model's plan."""


class _Signs(NamedTuple):
    """That an axis is up."""

    on_zero: bool
    """Its lowest point is where its maker's floor was."""
    stands: bool
    flat_base: bool

    @property
    def weight(self) -> int:
        return 2 * self.on_zero + self.stands + self.flat_base


def _likely_up(model: Model, notes: list[Note]) -> str:
    """The usual axis of its format, unless the shape clearly says otherwise. Nearly every program has y or z."""
    usual = model.usual_up
    other = "z" if usual == "y" else "y"
    own = _signs(model, usual)
    rival = _signs(model, other)
    is_stated = model.file.kind == "3mf" or (model.file.kind in ("glb", "gltf") and model.file.y_up)

    has_base = rival.stands and not own.on_zero and (rival.on_zero or (rival.flat_base and not own.stands))
    is_clear = has_base and not (is_stated and own.stands)
    needs_it = model.repaired.missing(usual) > MOST_OPEN >= model.repaired.missing(other)
    is_allowed = (rival.on_zero or not own.on_zero) and not own.flat_base
    if is_clear or (needs_it and is_allowed):
        why = f"it has a base there, although such a file usually has {usual} up"
        notes.append(Note(f"Took {other} as up, for {why}. If it is on its side, give --up {usual}."))
        return other

    if is_stated or model.file.kind == "stl":
        is_sure = own.weight >= rival.weight
    elif usual == "z":
        is_sure = own.weight > rival.weight or (own.on_zero and own.flat_base)
    else:  # Blender names itself in an OBJ file, whichever axis it was told to put up.
        is_sure = own.on_zero and own.stands and not rival.on_zero
    if is_sure:
        notes.append(Note(f"Took {usual} as up. --up changes that.", routine=True))
    else:
        advice = f"If it is on its side, give --up {other}."
        notes.append(Note(f"Took {usual} as up, but its shape leaves a doubt. {advice}"))
    return usual


def _signs(model: Model, up: str) -> _Signs:
    mesh = mesh_of(model.repaired.body)
    mesh.vertices = (mesh.vertices - model.origin) @ np.transpose(UPRIGHT[up])
    near = NEAR * mesh.extents.max()
    bottom = mesh.bounds[0, 2]
    base = shapely.multipoints(mesh.vertices[mesh.vertices[:, 2] < bottom + near, :2]).convex_hull
    is_sole = (mesh.triangles_center[:, 2] < bottom + near) & (-mesh.face_normals[:, 2] > LEVEL)
    return _Signs(
        on_zero=bool(abs(bottom) < near),
        stands=base.contains(shapely.Point(mesh.center_mass[:2])),
        flat_base=bool(mesh.area_faces[is_sole].sum() > FLAT * mesh.extents[:2].prod()),
    )
