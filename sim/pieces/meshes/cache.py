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
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sim.errors import TeeterError, at
from sim.files.reading import read_bytes
from sim.pieces.meshes.store import Entry
from sim.pieces.piece import LARGEST, Surface
from sim.pieces.recipe import LARGEST_MESH, Recipe
from sim.pieces.solid import Form
from sim.pieces.units import Note

if TYPE_CHECKING:
    from sim.pieces.meshes.shaping import Model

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
        Image.open(io.BytesIO(surface.texture), formats=("JPEG", "PNG")).load()
        if not np.isfinite(surface.uv).all():
            return False
    return bool(surface.faces.min() >= 0 and abs(surface.vertices[surface.faces]).max() <= LARGEST)


# A mesh file's form, from the user's cache folder if it is there


def packed_form(path: Path, recipe: Recipe, model: "Model | None" = None) -> bytes:
    """The model is given if it has been read already."""
    with at(path):
        entry = Entry((path.suffix.lower(), recipe), read_bytes(path, LARGEST_MESH))
        line, _, packed = entry.read().partition(b"\n")  # The line has the digests of the files that the mesh names.
        if packed and json.loads(line) == _digests(json.loads(line), path):
            return packed

        from sim.pieces.meshes.shaping import Model  # Its libraries take seconds to load.

        model = model or Model(path)
        packed = pack(model.form(recipe))
        entry.write(json.dumps(_digests(model.file.beside.asked, path)).encode() + b"\n" + packed)
    return packed


def _digests(names: Iterable[str], mesh: Path) -> dict[str, str | None]:
    """None for a file that is missing."""
    digests: dict[str, str | None] = dict.fromkeys(names)
    for name in digests:
        with contextlib.suppress(TeeterError):
            if os.path.isfile(mesh.parent / name):  # noqa: PTH113, for it never raises
                digests[name] = hashlib.sha256(read_bytes(mesh.parent / name, LARGEST_MESH)).hexdigest()
    return digests
