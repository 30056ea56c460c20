"""A solid's form as bytes, so that the cache, records and saved scenarios need no mesh file. It is a NumPy .npz."""

import base64
import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.errors import TeeterError
from sim.pieces.notes import Note
from sim.pieces.piece import LARGEST
from sim.pieces.sculpture import Form
from sim.pieces.solid import Surface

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
    within_reach = (abs(corners) <= LARGEST).all() and (abs(surface.vertices[faces]) <= LARGEST).all()
    has_mass = facts["volume"] > 0 and (np.linalg.eigvalsh(tensor) > 0).all()
    if not (within_reach and has_mass and min(map(len, parts)) >= 4):
        raise ValueError("no solid")
    notes = tuple(Note(str(text), bool(routine)) for text, routine in facts["notes"])
    return Form(surface, tuple(parts), facts["volume"], tensor, float(facts["fit"]), float(facts["strays"]), notes)
