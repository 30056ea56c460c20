"""What a user can say about how a mesh becomes a solid."""

from typing import NamedTuple

from sim.errors import TeeterError

MOST_PARTS = 5000
MOST_TRIANGLES = 2_000_000

LARGEST_MESH = 100_000_000
"""In bytes, unpacked."""

SUFFIXES = (".stl", ".obj", ".ply", ".glb", ".gltf", ".3mf", ".urdf")

AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "-x": (-1, 0, 0), "-y": (0, -1, 0), "-z": (0, 0, -1)}


class Recipe(NamedTuple):
    """Lengths are in millimetres. None leaves the choice to the file, or to a guess."""

    unit: str | None = None
    height: float | None = None
    up: str | None = None
    fit: float | None = None
    turn: float | None = None
    """About the upright, after `up`: anticlockwise from above, in degrees."""


def too_large() -> TeeterError:
    return TeeterError(f"the mesh has over {MOST_TRIANGLES:,} triangles or {MOST_PARTS:,} parts. Decimate it.")
