"""Keeping a solid's form, so that each mesh is shaped only once."""

import base64
import contextlib
import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from sim.errors import TeeterError, at
from sim.files.reading import read_bytes
from sim.files.writing import write_atomically
from sim.pieces.meshes.recipe import LARGEST_MESH, Recipe
from sim.pieces.piece import LARGEST, Surface
from sim.pieces.solid import Form
from sim.pieces.units import Note

# A form as bytes (a NumPy .npz), so that the cache, records and saved scenarios need no mesh file

FORMAT = 1

LARGEST_UNPACKED = 50_000_000
"""In bytes: ten times the finest solid."""

PACKED = "data:;base64,"
"""A `mesh` that begins so is no file's name, but the solid itself."""

DAMAGED = "this packed solid is damaged. Copy the file again, or name the mesh's file."


def to_text(form: Form) -> str:
    return PACKED + base64.b64encode(pack(form)).decode()


def from_text(text: str) -> Form:
    try:
        return unpack(base64.b64decode(text.removeprefix(PACKED)))
    except ValueError:
        raise TeeterError(DAMAGED) from None


def pack(form: Form) -> bytes:
    surface = form.surface
    facts = {"format": FORMAT, "volume": form.volume, "fit": form.fit, "strays": form.strays, "notes": form.notes}
    arrays: dict[str, Any] = {
        "facts": np.frombuffer(json.dumps(facts).encode(), np.uint8),
        "tensor": form.tensor,
        "corners": np.vstack(form.parts),
        "corner_counts": [len(part) for part in form.parts],
        "vertices": surface.vertices.astype(np.float32),
        "faces": surface.faces,
    }
    if surface.colours is not None:
        arrays["colours"] = surface.colours
    if surface.uv is not None and surface.texture is not None:
        arrays["uv"] = surface.uv.astype(np.float32)
        arrays["texture"] = np.frombuffer(surface.texture, np.uint8)
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def unpack(data: bytes) -> Form:
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(entry.file_size for entry in entries) > LARGEST_UNPACKED:
            raise ValueError("too large")
        return _form(dict(np.load(io.BytesIO(data), allow_pickle=False)))
    except TeeterError:
        raise
    except Exception:  # Damaged bytes can fail anywhere in the libraries.
        raise TeeterError(DAMAGED) from None


def _form(arrays: Mapping[str, NDArray[Any]]) -> Form:
    facts = json.loads(arrays["facts"].tobytes())
    if facts["format"] > FORMAT:
        raise TeeterError(f"this solid has format {facts['format']}, and this Teeter reads up to {FORMAT}. Upgrade it.")
    faces = arrays["faces"].reshape(-1, 3)
    surface = Surface(arrays["vertices"].astype(float).reshape(-1, 3), faces)
    if "colours" in arrays:
        surface = surface._replace(colours=arrays["colours"].reshape(len(faces), 3, 3))
    if "uv" in arrays:
        uv = arrays["uv"].astype(float).reshape(len(faces), 3, 2)
        surface = surface._replace(uv=uv, texture=arrays["texture"].tobytes())
    corners = arrays["corners"].reshape(-1, 3)
    parts = np.split(corners, np.cumsum(arrays["corner_counts"])[:-1])
    tensor = arrays["tensor"].reshape(3, 3)
    notes = tuple(Note(str(text), bool(routine)) for text, routine in facts["notes"])
    form = Form(surface, tuple(parts), facts["volume"], tensor, float(facts["fit"]), float(facts["strays"]), notes)
    if not (_can_collide(form) and _can_be_drawn(surface)):
        raise ValueError("no solid")
    return form


def _can_collide(form: Form) -> bool:
    within_reach = all(abs(part).max() <= LARGEST for part in form.parts)
    have_bulk = all(np.linalg.matrix_rank(part - part[0]) == 3 for part in form.parts)
    has_mass = 0 < form.volume <= LARGEST**3
    has_inertia = all(0 < moment < LARGEST**2 for moment in np.linalg.eigvalsh(form.tensor))
    return within_reach and have_bulk and has_mass and has_inertia and 0 <= form.strays <= form.fit <= LARGEST


def _can_be_drawn(surface: Surface) -> bool:
    if surface.uv is not None and surface.texture is not None:
        from PIL import Image

        Image.open(io.BytesIO(surface.texture), formats=("JPEG", "PNG")).load()
        if not np.isfinite(surface.uv).all():
            return False
    return bool(surface.faces.min() >= 0 and abs(surface.vertices[surface.faces]).max() <= LARGEST)


# The user's cache folder has each form under a digest of all that made it.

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
