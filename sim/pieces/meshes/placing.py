"""From a file's units and axes to ours: millimetres, with z up."""

import numpy as np

from sim.errors import TeeterError
from sim.pieces.meshes.mesh_file import MeshFile
from sim.pieces.meshes.recipe import Recipe
from sim.pieces.notes import Note
from sim.pieces.piece import Floats
from sim.pieces.units import MILLIMETRES, choose_scale

UPRIGHT = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "-z": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    "-x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
}
"""The rotation that turns each axis of a file upwards."""


def usual_up(model: MeshFile) -> str:
    return "y" if model.y_up else "z"


def extents(model: MeshFile, up: str) -> Floats:
    """Its width, thickness and height, in the file's units."""
    return np.asarray(abs(UPRIGHT[up] @ model.mesh.extents))


def in_place(model: MeshFile, recipe: Recipe, notes: list[Note]) -> Floats:
    """Its triangles, round the middle of their bounds."""
    up = recipe.up or usual_up(model)
    centred = np.asarray(model.mesh.triangles) - model.mesh.bounds.mean(axis=0)
    return np.asarray(_scale(model, recipe, extents(model, up), notes) * centred @ np.transpose(UPRIGHT[up]))


def _scale(model: MeshFile, recipe: Recipe, sizes: Floats, notes: list[Note]) -> float:
    _, _, height = sizes
    if recipe.height:
        if not height:
            raise TeeterError("it is quite flat, and has no height. Give it walls, or another axis as up.")
        return float(recipe.height / height)
    if recipe.unit:
        return MILLIMETRES[recipe.unit]
    return choose_scale(model.unit, sizes.max(), notes, dashes="")
