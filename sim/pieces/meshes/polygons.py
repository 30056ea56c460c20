"""Reading OBJ and PLY, the formats whose faces may have any number of corners."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image

from sim.errors import TeeterError
from sim.files.reading import decoded, read_bytes
from sim.pieces.meshes.beside import Beside
from sim.pieces.meshes.looks import WHITE, Look, Part
from sim.pieces.meshes.triangles import SAME, has_open_edge, numbered, unfanned
from sim.pieces.recipe import LARGEST_MESH, MOST_TRIANGLES, too_large

POINT_CLOUD = (
    "it is a point cloud, with no faces. Make a surface of it first, as MeshLab's Poisson reconstruction does."
)
CUT_SHORT = "it is cut short"


def plain_text(data: bytes) -> bytes:
    """As trimesh can read it. Only names and comments are ever more than ASCII."""
    return b"\n".join(decoded(data, "replace").replace("\t", " ").encode().splitlines())


# OBJ. trimesh reads the faces, and we the materials.

USED_VERTICES = 0.9
"""The faces of a whole file use at least this share of its vertices."""

OPTION = re.compile(r"-([a-z]+)((?: +-?[\d.]+(?:e-?\d+)?(?= )){1,3}| +\w+) +", re.IGNORECASE)
"""Of a texture, before its name: such as -s 2 2 1, or -clamp on."""

MAPS = ("map_", "bump", "disp", "decal", "norm", "refl")


class _Skin(NamedTuple):
    texture: Image.Image | None
    scale: list[float]
    offset: list[float]


class _Materials(trimesh.resolvers.Resolver):
    """It gives trimesh all of a file's libraries as one, with each texture replaced by its number among `skins`."""

    def __init__(self, libraries: list[str], beside: Beside) -> None:
        self.skins: list[_Skin] = []
        self._beside = beside
        self._texture = cache(beside.texture)
        self._text = "\n".join(line for library in dict.fromkeys(libraries) for line in self._lines(library))

    def get(self, key: str) -> bytes:
        return self._text.encode()

    write = namespaced = keys = NotImplemented

    def _lines(self, library: str) -> Iterator[str]:
        path = self._beside.find(library)
        if path is None and len(library.split()) > 1 and all(map(self._beside.find, library.split())):
            for each in library.split():
                yield from self._lines(each)
        elif path is None:
            self._beside.miss(f"material file {library:.80}")
        else:
            folder = str(PurePosixPath(self._beside.asked[-1]).parent)
            for line in plain_text(read_bytes(path, LARGEST_MESH)).decode().split("\n"):
                yield self._line(line, folder)

    def _line(self, line: str, folder: str) -> str:
        key, _, name = line.strip().partition(" ")
        if not key.lower().startswith(MAPS):
            return line
        options = {}
        while option := OPTION.match(name := name.lstrip()):
            options[option[1]] = option[2].split()
            name = name[option.end() :]
        if key.lower() != "map_kd":
            self._beside.find(name, folder)  # It is not used, but nothing may overwrite it.
            return ""
        scale = [*map(float, options.get("s", ())), 1, 1][:2]
        offset = [*map(float, options.get("o", ())), 0, 0][:2]
        self.skins.append(_Skin(self._texture(name, folder), scale, offset))
        return f"skin {len(self.skins) - 1}"


def read_obj(data: bytes, beside: Beside) -> list[Part]:
    text = b"\n" + b"\n".join(_plain_obj(plain_text(data)))
    if text.count(b"\nf ") > MOST_TRIANGLES:  # Text is slow to read, so this comes first.
        raise too_large()
    if b"\nv " in text and b"\nf " not in text:
        raise TeeterError(f"{POINT_CLOUD} If it should have some, it is cut short. Export it again.")
    materials = _Materials(re.findall(r"(?m)^ *mtllib +(.*\S)", text.decode()), beside)
    options: dict[str, Any] = {"resolver": materials, "process": False}
    meshes = trimesh.load_scene(io.BytesIO(text), "obj", **options).geometry.values()
    parts = [Part(unfanned(mesh.vertices, mesh.faces), _obj_look(mesh, materials.skins)) for mesh in meshes]

    # It has no mark at its end, but its faces come last. Without some, vertices are unused and edges open.
    used = {corner.split(b"/")[0] for face in re.findall(rb"(?m)^f (.*)", text) for corner in face.split()}
    if len(used) < USED_VERTICES * text.count(b"\nv "):
        _, faces = numbered(np.vstack([part.triangles for part in parts]), SAME)
        if has_open_edge(faces):
            raise ValueError(CUT_SHORT)
    return parts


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


def _obj_look(mesh: Any, skins: list[_Skin]) -> Look | None:
    if mesh.visual.kind == "vertex":
        return Look.of(mesh.visual.vertex_colors[mesh.faces, :3])
    keys = getattr(getattr(mesh.visual, "material", None), "kwargs", {})
    if "skin" not in keys:
        return Look.even(mesh.visual.material.diffuse[:3], len(mesh.faces)) if "kd" in keys else None
    texture, scale, offset = skins[int(keys["skin"][0])]  # The material's own colour is only a stand-in for it.
    if texture is None or mesh.visual.uv is None:
        return None
    return Look.even(WHITE, len(mesh.faces), mesh.visual.uv[mesh.faces] * scale + offset, texture)


# PLY. trimesh takes every face of a binary file to have as many corners as the first.

TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}
ORDERS: dict[str, Literal["<", ">"]] = {"binary_little_endian": "<", "binary_big_endian": ">"}
UV_NAMES = (["s", "t"], ["u", "v"], ["texture_u", "texture_v"])

Rows = NDArray[np.void]


class _Property(NamedTuple):
    name: str
    kind: np.dtype[Any]
    counter: np.dtype[Any] | None
    """The type of its length, if it is a list."""


def read_ply(data: bytes, beside: Beside) -> Iterator[Part]:
    if b"format ascii" in plain_text(data[:200]):
        data = plain_text(data)
    line_end = re.match(rb"ply *(\r\n|\r|\n)", data.removeprefix(b"\xef\xbb\xbf"))
    if not line_end:
        raise ValueError("it does not begin with the word ply")
    header, _, body = data.partition(b"end_header")
    text = plain_text(header).decode()
    if sum(map(int, re.findall(r"element face (\d+)", text))) > MOST_TRIANGLES:
        raise too_large()
    elements = _elements(text, body.lstrip(b" ").removeprefix(line_end[1]))
    [vertices] = elements["vertex"]
    if not elements.get("face"):
        raise TeeterError(POINT_CLOUD)
    textures = [beside.texture(name) for name in re.findall(r"(?im)^comment TextureFile (.+)", text)]
    for faces in elements["face"]:
        if len(textures) > 1 and "texnumber" in _names(faces):
            for number, texture in enumerate(textures):
                yield _ply_part(vertices, faces[faces["texnumber"] == number], texture)
        else:
            yield _ply_part(vertices, faces, textures[0] if textures else None)


def _elements(header: str, body: bytes) -> dict[str, list[Rows]]:
    """The rows of each, in one array for each combination of lengths that their lists have."""
    order = ORDERS.get(re.findall(r"format +(\w+)", header)[0])
    if order is None:
        body = np.array(body.split(), float).tobytes()  # Text is then read as if all were binary doubles.

    def dtype(word: str) -> np.dtype[Any]:
        return np.dtype(TYPES.get(word, word)).newbyteorder(order) if order else np.dtype(float)

    elements = {}
    start = 0
    for name, count, lines in re.findall(r"(?ms)element +(\w+) +(\d+)(.*?)(?=^element |\Z)", header):
        listed = re.findall(r"(?m)^property +(?:list +(\w+) +)?(\w+) +(\S+)", lines)
        properties = tuple(
            _Property(key, dtype(kind), dtype(counter) if counter else None) for counter, kind, key in listed
        )
        elements[name], start = _rows(body, start, int(count), properties)
    return elements


def _rows(body: bytes, start: int, count: int, properties: tuple[_Property, ...]) -> tuple[list[Rows], int]:
    """And where they end. Mostly they are all alike, and can be read at once."""
    if not count or not properties:
        return [], start
    first = _row_type(properties, _lengths(body, start, properties))
    if start + count * first.itemsize <= len(body):
        rows = np.frombuffer(body, first, count, start)
        if all(np.ptp(rows[f"{each.name} length"]) == 0 for each in properties if each.counter):
            return [rows], start + rows.nbytes

    row_type = cache(lambda lengths: _row_type(properties, lengths))
    groups = defaultdict(list)
    for _ in range(count):
        lengths = _lengths(body, start, properties)
        end = start + row_type(lengths).itemsize
        groups[lengths].append(body[start:end])
        start = end
    return [np.frombuffer(b"".join(rows), row_type(lengths)) for lengths, rows in groups.items()], start


def _lengths(body: bytes, start: int, properties: tuple[_Property, ...]) -> tuple[int, ...]:
    """Of each property in the row that starts there."""
    lengths = []
    for _, kind, counter in properties:
        lengths.append(int(np.frombuffer(body[start : start + counter.itemsize], counter).sum()) if counter else 1)
        start += lengths[-1] * kind.itemsize + (counter.itemsize if counter else 0)
    if start > len(body) or min(lengths) < 0:
        raise ValueError(CUT_SHORT)
    return tuple(lengths)


def _row_type(properties: tuple[_Property, ...], lengths: tuple[int, ...]) -> np.dtype[np.void]:
    fields: list[Any] = []
    for (name, kind, counter), length in zip(properties, lengths, strict=True):
        fields += [(f"{name} length", counter), (name, kind, (length,))] if counter else [(name, kind)]
    return np.dtype(fields)


def _ply_part(vertices: Rows, faces: Rows, texture: Image.Image | None) -> Part:
    rings = faces["vertex_index" if "vertex_index" in _names(faces) else "vertex_indices"].astype(int)
    fan = np.array([(0, corner - 1, corner) for corner in range(2, rings.shape[1])], int).reshape(-1, 3)
    corners = rings[:, fan].reshape(-1, 3)
    triangles = unfanned(_columns(vertices, list("xyz")), corners) if len(corners) else np.empty((0, 3, 3))

    if texture and "texcoord" in _names(faces) and faces["texcoord"].shape[1] == 2 * rings.shape[1]:
        uv = faces["texcoord"].reshape(*rings.shape, 2)[:, fan].reshape(-1, 3, 2)
        return Part(triangles, Look.even(WHITE, len(corners), uv, texture))
    for names in UV_NAMES:
        if texture and set(names) <= _names(vertices):
            return Part(triangles, Look.even(WHITE, len(corners), _columns(vertices, names)[corners], texture))
    for rows, chosen in ((faces, np.repeat(np.arange(len(faces)), 3 * len(fan)).reshape(-1, 3)), (vertices, corners)):
        if "red" in _names(rows) and len(rows):
            colours = _columns(rows, ["red", "green", "blue"])
            return Part(triangles, Look.of(colours[chosen] * (255 if colours.max() <= 1 else 1)))
    return Part(triangles, None)


def _names(rows: Rows) -> set[str]:
    return set(rows.dtype.names or ())


def _columns(rows: Rows, names: list[str]) -> NDArray[np.float64]:
    return np.column_stack([rows[name] for name in names]).astype(float)
