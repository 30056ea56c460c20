"""Reading a mesh file into coloured triangles, or saying why not."""

import io
import logging
import re
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray

from sim.errors import TeeterError
from sim.files.reading import read_bytes
from sim.pieces.piece import Floats

LARGEST_MESH = 100_000_000
"""In bytes, unpacked."""

MOST_TRIANGLES, MOST_PARTS = 1_000_000, 5000

FOLDED = -0.98
"""A triangle whose normal has a lower cosine with its face's is folded over."""


class _Beside(trimesh.resolvers.FilePathResolver):
    """A mesh's buffers and materials are read only from plain files in or below its folder."""

    def get(self, name: str) -> bytes:
        folder = Path(self.parent).resolve()
        path = (folder / unquote(name.strip()).replace("\\", "/")).resolve()
        if not (path.is_relative_to(folder) and path.is_file()):
            raise FileNotFoundError(f"{name} is not beside it")
        data = read_bytes(path, LARGEST_MESH)
        return _text(data) if path.suffix.lower() == ".mtl" else data


def _text(data: bytes) -> bytes:
    """As trimesh can read it. Only names and comments are ever more than ASCII."""
    return data.decode("utf-8-sig", "replace").replace("\t", " ").encode()


def read_mesh(path: Path, data: bytes, kind: str) -> tuple[list[tuple[str, Floats]], float | None]:
    """Each part's colour and triangles, in place; and the millimetres in a unit."""
    logging.getLogger("trimesh").addHandler(logging.NullHandler())
    too_much = TeeterError(f"the mesh has over {MOST_TRIANGLES:,} triangles or {MOST_PARTS:,} parts. Decimate it.")
    if kind == "stl" and 84 < (end := 84 + 50 * int.from_bytes(data[80:84], "little")) <= len(data):
        data = bytes(80) + data[80:end]  # Binary, whatever its header says, and whatever follows.
    elif kind in ("stl", "obj", "gltf"):
        data = _text(data)
    # Text is slow to read, so its faces are counted first.
    promised = sum(map(int, re.findall(rb"element face (\d{1,12})", data[:2000] * (kind == "ply"))))
    if max(promised, data.count(b"\nf "), data.count(b"endfacet")) > MOST_TRIANGLES:
        raise too_much
    try:
        packed = zipfile.ZipFile(io.BytesIO(data)).infolist() if kind == "3mf" else []
        if sum(entry.file_size for entry in packed) > LARGEST_MESH:
            raise too_much
        with np.errstate(all="ignore"):
            options: dict[str, Any] = {"resolver": _Beside(str(path)), "process": False}
            scene = trimesh.load_scene(io.BytesIO(data), kind, **options)
        nodes = [scene.graph[node] for node in scene.graph.nodes_geometry[: MOST_PARTS + 1]]
        meshes = [(turn, mesh) for turn, name in nodes if isinstance(mesh := scene.geometry[name], trimesh.Trimesh)]
        if len(nodes) > MOST_PARTS or sum(len(mesh.faces) for _, mesh in meshes) > MOST_TRIANGLES:
            raise too_much
        parts = [
            (_colour(mesh), _unfanned(trimesh.transform_points(mesh.vertices, turn), mesh.faces))
            for turn, mesh in meshes
            if len(mesh.faces)
        ]
        sound = (
            parts and all((abs(part) < 1e12).all() for _, part in parts) and any(areas_of(p).any() for _, p in parts)
        )
        unit = 1000 * trimesh.units.unit_conversion(scene.units, "meters") if scene.units else None
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the library.
        raise TeeterError(f"this is not a whole {kind.upper()} file ({error!s:.100}). Export it again.") from None
    # An OBJ file has no mark at its end, but its faces come last.
    named = {
        word.split(b"/")[0] for line in re.findall(rb"(?m)^f (.*)", data * (kind == "obj")) for word in line.split()
    }
    if (
        not sound
        or len(parts[0][1]) < promised
        or (kind == "obj" and len(named) < 0.9 * data.count(b"\nv ") and b"-1" not in named)
        or (kind == "stl" and data[:5] == b"solid" and b"facet" in data[:400] and b"endsolid" not in data[-400:])
    ):
        raise TeeterError(
            f"this holds no whole {kind.upper()} mesh: it is empty, cut short or of another kind. Export it again."
        )
    return parts, unit


def _unfanned(points: Floats, faces: NDArray[np.int64]) -> Floats:
    """The triangles. trimesh cuts a many-sided face into a fan, which folds over and spills out if it is concave."""
    triangles = points[faces]
    crosses = trimesh.triangles.cross(triangles)
    follows = (faces[1:, 0] == faces[:-1, 0]) & (faces[1:, 1] == faces[:-1, 2])
    starts = np.flatnonzero(np.r_[True, ~follows])
    ends, normals = np.r_[starts[1:], len(faces)], trimesh.unitize(np.add.reduceat(crosses, starts))
    along = (trimesh.unitize(crosses) * np.repeat(normals, ends - starts, axis=0)).sum(axis=1)
    for fan in np.flatnonzero(np.minimum.reduceat(along, starts) < FOLDED):
        start, end = starts[fan], ends[fan]
        ring = points[np.r_[faces[start, :2], faces[start:end, 2]]]
        flat = np.ascontiguousarray(np.delete(ring, abs(normals[fan]).argmax(), axis=1))
        cut = ring[triangulate_float64(flat, np.array([len(ring)], np.uint32)).reshape(-1, 3)]
        triangles[start:end] = ring[0]
        triangles[start : start + len(cut)] = cut
    return triangles


def _colour(mesh: trimesh.Trimesh) -> str:
    """Its own colour, if it has one and no texture."""
    visual: Any = mesh.visual
    material = getattr(visual, "material", None)
    if visual.kind in ("vertex", "face"):
        colour = visual.main_color
    elif material is None or getattr(material, "baseColorTexture", None) or getattr(material, "image", None):
        return ""
    elif (colour := getattr(material, "baseColorFactor", None)) is not None:
        colour = 255 * (colour / 255) ** (1 / 2.2)  # glTF counts light, not looks.
    elif (colour := getattr(material, "diffuse", None)) is None:
        return ""
    return "#" + bytes(round(float(part)) for part in colour[:3]).hex()


def areas_of(triangles: Floats) -> Floats:
    return np.asarray(trimesh.triangles.area(triangles))
