"""The toy solids. `make meshes` writes toys.toml from this.

Its meshes are packed, so that nobody has to wait while they are split.
"""

import tempfile
from pathlib import Path
from typing import Any

import tomlkit
import trimesh

from sim.assets import MESHES
from sim.files.writing import write_atomically
from sim.pieces.sets import FORMAT, PieceTable, piece_of, table

SECTIONS = 32
"""Round toys have so many sides. With more, nested cups simulate slowly."""

PROFILES: dict[str, list[tuple[float, float]]] = {
    "cone": [(0, 0), (18, 0), (2, 44), (0, 44)],
    "cup": [(0, 0), (16, 0), (24, 32), (21, 32), (13.75, 3), (0, 3)],
    "ring": [(14, 0), (22, 0), (24, 2), (24, 10), (22, 12), (14, 12), (12, 10), (12, 2), (14, 0)],
}
"""Each is turned as on a lathe. A point is a radius and a height (mm)."""

TOYS: dict[str, dict[str, Any]] = {
    "block": {"box": [66, 21, 14], "colour": "#e3bf8f"},
    "log": {"cylinder": [20, 50], "colour": "#5fa653"},
    "ball": {"sphere": 22, "colour": "#d9483b"},
    "cone": {"mesh": "cone.stl", "unit": "mm", "colour": "#9a6bc0"},
    "cup": {"mesh": "cup.stl", "unit": "mm", "fit": 0.4, "colour": "#3f8fd0"},
    "ring": {"mesh": "ring.stl", "unit": "mm", "colour": "#f0b030"},
}


def turned(name: str) -> trimesh.Trimesh:
    mesh: trimesh.Trimesh = trimesh.creation.revolve(PROFILES[name], sections=SECTIONS)
    return mesh


def set_text() -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name in PROFILES:
            turned(name).export(Path(folder, f"{name}.stl"))
        pieces = [piece_of(name, PieceTable.read(keys), Path(folder)) for name, keys in TOYS.items()]
    content = {"format": FORMAT, "pieces": {piece.name: table(piece) for piece in pieces}}
    return "# Made from meshes/toys.py by `make meshes`.\n" + tomlkit.dumps(content)


if __name__ == "__main__":
    write_atomically(MESHES / "toys.toml", set_text().encode())
