"""Each mesh is shaped once. Its form is then kept in the user's cache folder, under a digest of all that made it."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from sim.errors import TeeterError, at
from sim.files.reading import read_bytes
from sim.files.writing import write_atomically
from sim.pieces.meshes.packing import pack, unpack
from sim.pieces.meshes.recipe import LARGEST_MESH, Recipe

METHOD = 4
"""Count this up whenever the same mesh would be shaped differently."""

_unwritten: dict[Path, bytes] = {}
"""Entries that the folder would not take. Each process then shapes a mesh once."""


def packed_form(path: Path, recipe: Recipe) -> bytes:
    with at(path):
        entry = _folder() / _digest(path, recipe)
        with contextlib.suppress(TeeterError, ValueError, TypeError, OSError):  # It is missing, damaged or stale.
            return _read(entry, path)

        # These libraries take seconds to load.
        from sim.pieces.meshes.mesh_file import read_mesh
        from sim.pieces.meshes.shaping import shape

        model = read_mesh(path)
        packed = pack(shape(model, recipe, path))
        data = json.dumps(_digests(model.beside, path)).encode() + b"\n" + packed
    try:
        write_atomically(entry, data)
    except TeeterError:
        _unwritten[entry] = data
    return packed


def _folder() -> Path:
    return Path(os.environ.get("TEETER_CACHE") or platformdirs.user_cache_path("teeter")) / "solids"


def _digest(path: Path, recipe: Recipe) -> str:
    digest = hashlib.sha256(repr((METHOD, path.suffix.lower(), recipe)).encode())
    digest.update(read_bytes(path, LARGEST_MESH))
    return digest.hexdigest()


def _read(entry: Path, path: Path) -> bytes:
    """An entry's first line has the digests of the buffers, materials and textures that the mesh names."""
    data = _unwritten.get(entry) or read_bytes(entry, LARGEST_MESH)
    line, _, packed = data.partition(b"\n")
    beside = json.loads(line)
    if beside != _digests(beside, path):
        raise ValueError("a file beside the mesh has changed")
    unpack(packed)  # Or it is damaged, and made anew.
    return packed


def _digests(names: Iterable[str], mesh: Path) -> dict[str, str | None]:
    """None for a file that is missing."""
    digests: dict[str, str | None] = dict.fromkeys(names)
    for name in digests:
        if (mesh.parent / name).is_file():
            digests[name] = hashlib.sha256(read_bytes(mesh.parent / name, LARGEST_MESH)).hexdigest()
    return digests
