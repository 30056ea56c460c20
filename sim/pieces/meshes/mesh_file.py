"""Reading a mesh file into a model, or saying why not. This knows the formats, and nothing of cut-outs."""

import io
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import trimesh
from numpy.typing import NDArray

from sim.errors import TeeterError
from sim.files.reading import decoded, read_bytes
from sim.pieces.areas import in_range
from sim.pieces.meshes.looks import material_colour, texture_of
from sim.pieces.meshes.recipe import LARGEST_MESH, MOST_PARTS
from sim.pieces.meshes.three_mf import read_3mf
from sim.pieces.meshes.triangles import areas_of, loose, unfanned
from sim.pieces.piece import Floats
from sim.pieces.units import MILLIMETRES, Unit

MOST_TRIANGLES = 2_000_000

# A binary STL file is a header, the number of its triangles, and those (bytes).
STL_HEADER = 80
STL_COUNT = 4
STL_TRIANGLE = 50

USED_VERTICES = 0.9
"""The faces of a whole OBJ file use at least this share of its vertices."""

NO_COLOUR = ""


@dataclass(frozen=True)
class MeshFile:
    """All that a file holds, with every part in its place.

    It keeps the file's own units and axes. Most files state neither, and they are then guessed from the shape.
    """

    mesh: trimesh.Trimesh
    """Loose triangles, which share no vertices."""
    colours: NDArray[np.str_]
    """Of each triangle: "#rrggbb", or NO_COLOUR."""
    unit: Unit
    y_up: bool
    """Whether its format, or the program that wrote it, is known to have y up rather than z."""
    often_y_up: bool
    """Whether many programs write its format so."""
    in_light: bool
    """Whether its vertices' colours count light, as glTF asks, and are not those of a screen."""
    meshes: list[trimesh.Trimesh]
    """As the file has them, for their colours and textures. Their faces in turn are those of `mesh`."""
    beside: list[str]
    """The other files that it asked for, from its folder."""


class _Part(NamedTuple):
    mesh: trimesh.Trimesh
    triangles: Floats


class _FilesBeside(trimesh.resolvers.FilePathResolver):
    """A mesh's buffers and materials are read only from plain files in or below its folder."""

    def __init__(self, mesh: Path) -> None:
        super().__init__(str(mesh))
        self.asked: list[str] = []

    def get(self, name: str) -> bytes:
        folder = Path(self.parent).resolve()
        path = (folder / unquote(name.strip()).replace("\\", "/")).resolve()
        if path.is_relative_to(folder):
            self.asked.append(path.relative_to(folder).as_posix())
        if not (path.is_relative_to(folder) and path.is_file()):
            raise FileNotFoundError(f"{name} is not beside it")
        data = read_bytes(path, LARGEST_MESH)
        return _plain_text(data) if path.suffix.lower() == ".mtl" else data


def read_mesh(path: Path) -> MeshFile:
    kind = path.suffix.lower().removeprefix(".")
    data = _tidied(read_bytes(path, LARGEST_MESH), kind)
    if _faces_in_text(data, kind) > MOST_TRIANGLES:
        raise _too_large()
    beside = _FilesBeside(path)
    try:
        copies, unit = read_3mf(data) if kind == "3mf" else _load(data, kind, beside)
        parts = _parts(copies)
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the library.
        raise TeeterError(f"this is not a valid {kind.upper()} file ({error!s:.100}). Export it again.") from None
    if not _has_surface(parts) or _is_cut_short(data, kind, parts):
        problem = "it is empty, cut short or of another kind"
        raise TeeterError(f"this holds no valid {kind.upper()} mesh: {problem}. Export it again.")

    return MeshFile(
        loose(np.vstack([part.triangles for part in parts])),
        _colours(parts),
        unit,
        y_up=_has_y_up(data, kind),
        often_y_up=kind == "obj",
        in_light=_keeps_to_gltf(data, kind),
        meshes=[part.mesh for part in parts],
        beside=beside.asked,
    )


def _too_large() -> TeeterError:
    return TeeterError(f"the mesh has over {MOST_TRIANGLES:,} triangles or {MOST_PARTS:,} parts. Decimate it.")


def _tidied(data: bytes, kind: str) -> bytes:
    """Without the oddities that trimesh stumbles over."""
    if kind == "stl":
        start = STL_HEADER + STL_COUNT
        count = int.from_bytes(data[STL_HEADER:start], "little")
        end = start + STL_TRIANGLE * count
        if count and end <= len(data):
            return bytes(STL_HEADER) + data[STL_HEADER:end]  # Binary, whatever its header says, and whatever follows.
    if kind == "obj":
        return b"\n".join(_plain_obj(_plain_text(data)))
    is_text = kind in ("stl", "gltf") or (kind == "ply" and b"format ascii" in _plain_text(data[:200]))
    return _plain_text(data) if is_text else data


def _plain_obj(text: bytes) -> Iterator[bytes]:
    """Without comments after numbers, and with vertices counted from the first. trimesh counts back from the last."""
    counts = {b"v": 0, b"vt": 0, b"vn": 0}
    for line in text.splitlines():
        kind, *words = line.partition(b"#")[0].split() or [b""]
        if kind in counts:
            counts[kind] += 1
        if kind == b"f" and b"-" in line:
            words = [b"/".join(map(_from_the_first, word.split(b"/"), counts.values())) for word in words]
        yield b" ".join([kind, *words]) if kind in (*counts, b"f") else line


def _from_the_first(index: bytes, count: int) -> bytes:
    return b"%d" % (count + 1 + int(index)) if re.fullmatch(rb"-\d{1,12}", index) else index


def _plain_text(data: bytes) -> bytes:
    """As trimesh can read it. Only names and comments are ever more than ASCII."""
    return b"\n".join(decoded(data, "replace").replace("\t", " ").encode().splitlines())


def _faces_in_text(data: bytes, kind: str) -> int:
    """Text is slow to read, so its faces are counted first."""
    in_obj = data.count(b"\nf ")
    in_stl = data.count(b"endfacet")
    return max(in_obj, in_stl, _promised_faces(data, kind))


def _promised_faces(data: bytes, kind: str) -> int:
    """As many as a PLY file's header announces."""
    if kind != "ply":
        return 0
    return sum(int(count) for count in re.findall(rb"element face (\d{1,12})", data[:2000]))


def _load(data: bytes, kind: str, beside: _FilesBeside) -> tuple[Iterable[tuple[Any, Floats]], Unit]:
    """Every copy of every mesh, with its transform."""
    if packing := re.search(rb'"extensionsRequired"\s*:\s*\[[^]]*?(draco|meshopt)', data):
        name = packing[1].decode().capitalize()
        raise TeeterError(f"its mesh is compressed with {name}, which cannot be read. Export it without compression.")
    if kind == "gltf":
        json.loads(data)  # Where this fails, trimesh hides why, and looks for another file.
    logging.getLogger("trimesh").addHandler(logging.NullHandler())
    options: dict[str, Any] = {"resolver": beside, "process": False}
    with np.errstate(all="ignore"):
        scene = trimesh.load_scene(io.BytesIO(data), kind, **options)
    unit = Unit(MILLIMETRES["m"]) if kind in ("glb", "gltf") else Unit(None, f"{kind.upper()} files state no unit")
    placings = (scene.graph[node] for node in scene.graph.nodes_geometry)
    return ((scene.geometry[name], transform) for transform, name in placings), unit


def _parts(all_copies: Iterable[tuple[Any, Floats]]) -> list[_Part]:
    copies = list(islice(all_copies, MOST_PARTS + 1))
    meshes = [(mesh, transform) for mesh, transform in copies if isinstance(mesh, trimesh.Trimesh) and len(mesh.faces)]
    if len(copies) > MOST_PARTS or sum(len(mesh.faces) for mesh, _ in meshes) > MOST_TRIANGLES:
        raise _too_large()
    return [_Part(mesh, unfanned(trimesh.transform_points(mesh.vertices, to), mesh.faces)) for mesh, to in meshes]


def _has_surface(parts: list[_Part]) -> bool:
    if not all(in_range(part.triangles) for part in parts):
        return False
    return any(areas_of(part.triangles).any() for part in parts)


def _is_cut_short(data: bytes, kind: str, parts: list[_Part]) -> bool:
    """trimesh reads what there is of a text file, and does not complain."""
    if kind == "ply":
        return len(parts[0].triangles) < _promised_faces(data, kind)
    if kind == "stl":
        is_text = data.startswith(b"solid") and b"facet" in data[:400]
        return is_text and b"endsolid" not in data[-400:]
    if kind == "obj":
        # It has no mark at its end, but its faces come last. Without some, vertices are unused and edges open.
        mesh = loose(np.vstack([part.triangles for part in parts]))
        used = {corner.split(b"/")[0] for face in re.findall(rb"(?m)^f (.*)", data) for corner in face.split()}
        if len(used) < USED_VERTICES * data.count(b"\nv "):
            mesh.merge_vertices()
            return bool((np.bincount(mesh.edges_unique_inverse) % 2).any())
    return False


def _keeps_to_gltf(data: bytes, kind: str) -> bool:
    """glTF has y up and counts light, but trimesh writes a model as it finds it."""
    return kind in ("glb", "gltf") and b"mikedh/trimesh" not in data


def _has_y_up(data: bytes, kind: str) -> bool:
    return _keeps_to_gltf(data, kind) or (kind == "obj" and b"Blender" in data[:100])


def _colours(parts: list[_Part]) -> NDArray[np.str_]:
    colours = [_colour(part.mesh) for part in parts]
    if len(set(colours)) == 1 and _is_grey(colours[0]):
        colours = [NO_COLOUR for _ in parts]  # One grey is what programs give by default.
    return np.repeat(colours, [len(part.triangles) for part in parts])


def _is_grey(colour: str) -> bool:
    channels = bytes.fromhex(colour.removeprefix("#"))
    return len(set(channels)) == 1


def _colour(mesh: trimesh.Trimesh) -> str:
    """Its own colour, if it has one and no texture."""
    visual: Any = mesh.visual
    if visual.kind in ("vertex", "face"):
        return _hex(visual.main_color)
    colour = None if texture_of(mesh) else material_colour(mesh)
    return NO_COLOUR if colour is None else _hex(colour)


def _hex(rgba: Sequence[int]) -> str:
    return "#" + bytes(list(rgba[:3])).hex()
