"""What a user can say about how a mesh becomes a solid."""

from typing import NamedTuple

MOST_PARTS = 5000

LARGEST_MESH = 100_000_000
"""In bytes, unpacked."""

SUFFIXES = (".stl", ".obj", ".ply", ".glb", ".gltf", ".3mf")

AXES = ("x", "y", "z", "-x", "-y", "-z")


class Recipe(NamedTuple):
    """Lengths are in millimetres. None leaves the choice to the file, or to a guess."""

    unit: str | None = None
    height: float | None = None
    up: str | None = None
    fit: float | None = None
