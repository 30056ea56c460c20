"""Reading a mesh file into a model, or saying why not. This knows the formats, and nothing of cut-outs."""

import io
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import trimesh

from sim.errors import TeeterError, at
from sim.files.reading import read_bytes
from sim.pieces.areas import in_range
from sim.pieces.meshes.beside import Beside
from sim.pieces.meshes.gltf import Gltf
from sim.pieces.meshes.looks import Part
from sim.pieces.meshes.polygons import CUT_SHORT, POINT_CLOUD, plain_text, read_obj, read_ply
from sim.pieces.meshes.three_mf import read_3mf
from sim.pieces.meshes.urdf import Urdf
from sim.pieces.piece import Floats
from sim.pieces.recipe import LARGEST_MESH, MOST_PARTS, MOST_TRIANGLES, SUFFIXES, too_large
from sim.pieces.solid import areas
from sim.pieces.units import MILLIMETRES, Unit

# A binary STL file is a header, the number of its triangles, and those (bytes).
STL_HEADER = 80
STL_COUNT = 4
STL_TRIANGLE = 50

logging.getLogger("trimesh").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class MeshFile:
    """All that a file holds, with every part in its place.

    It keeps the file's own units and axes. Most files state neither, and they are then guessed from the shape.
    """

    kind: str
    """Its suffix, such as "stl"."""
    parts: list[Part]
    unit: Unit
    y_up: bool
    """Whether its format, or the program that wrote it, is known to have y up rather than z."""
    beside: Beside

    @cached_property
    def triangles(self) -> Floats:
        """Of all its parts in turn."""
        return np.vstack([part.triangles for part in self.parts])


def read_mesh(path: Path) -> MeshFile:
    kind = path.suffix.lower().removeprefix(".")
    data = read_bytes(path, LARGEST_MESH)
    beside = Beside(path)
    try:
        with np.errstate(all="ignore"):
            found, unit, y_up = _read(data, kind, beside)
            parts = _within_limits(found)
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the libraries.
        raise TeeterError(f"this is not a valid {kind.upper()} file ({error!s:.100}). Export it again.") from None
    if not (all(in_range(part.triangles) for part in parts) and any(areas(part.triangles).any() for part in parts)):
        problem = "it is empty, cut short or of another kind"
        raise TeeterError(f"this holds no valid {kind.upper()} mesh: {problem}. Export it again.")
    return MeshFile(kind, parts, unit, y_up, beside)


def _read(data: bytes, kind: str, beside: Beside) -> tuple[Iterable[Part], Unit, bool]:
    unstated = Unit(None, f"{kind.upper()} files state no unit")
    match kind:
        case "glb" | "gltf":
            gltf = Gltf(data, beside)
            return gltf.parts(), Unit(MILLIMETRES["m"]), gltf.keeps_to_the_format
        case "3mf":
            return *read_3mf(data), False
        case "urdf":
            return Urdf(data).parts(beside, partial(_read_named, beside=beside)), Unit(MILLIMETRES["m"]), False
        case "obj":
            return read_obj(data, beside), unstated, b"Blender" in plain_text(data[:200])[:100]
        case "ply":
            return read_ply(data, beside), unstated, False
    return _read_stl(data), unstated, False


def _read_named(path: Path, beside: Beside) -> list[Part]:
    with at(path.name):
        if path.suffix.lower() not in set(SUFFIXES) - {".urdf"}:
            raise TeeterError("this kind of mesh cannot be read. Convert it to OBJ or STL.")
        named = read_mesh(path)
    beside.include(named.beside)
    return named.parts


def _read_stl(data: bytes) -> list[Part]:
    start = STL_HEADER + STL_COUNT
    count = int.from_bytes(data[STL_HEADER:start], "little")
    end = start + STL_TRIANGLE * count
    if count and end <= len(data):
        data = bytes(STL_HEADER) + data[STL_HEADER:end]  # Binary, whatever its header says, and whatever follows.
    else:
        data = plain_text(data)
        if data.count(b"endfacet") > MOST_TRIANGLES:  # Text is slow to read, so this comes first.
            raise too_large()
        if data.startswith(b"solid") and b"facet" in data[:400] and b"endsolid" not in data[-400:]:
            raise ValueError(CUT_SHORT)  # trimesh would read what there is, and not complain.
    meshes = trimesh.load_scene(io.BytesIO(data), "stl", process=False).geometry.values()
    return [Part(np.array(mesh.triangles), None) for mesh in meshes]


def _within_limits(found: Iterable[Part]) -> list[Part]:
    parts = []
    triangles = 0
    for part in found:
        parts.append(part)
        triangles += len(part.triangles)
        if len(parts) > MOST_PARTS or triangles > MOST_TRIANGLES:
            raise too_large()
    if parts and not triangles:
        raise TeeterError(POINT_CLOUD)
    return [part for part in parts if len(part.triangles)]
