"""The files that a mesh names: buffers, materials and textures. They are read only from in or below its folder."""

import io
import os
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from PIL import Image

from sim.files.reading import count_as_input, read_bytes
from sim.pieces.recipe import LARGEST_MESH
from sim.pieces.units import Note

USUAL_FOLDERS = ("", "textures")
"""A file is also looked for in these by its bare name, for many programs write the path on their own machine."""


class Beside:
    def __init__(self, mesh: Path) -> None:
        self.folder = mesh.parent.resolve()
        self._root = self.folder.parent if mesh.suffix.lower() == ".urdf" else self.folder
        """A robot's meshes usually lie beside the folder of its URDF."""
        self.asked: list[str] = []
        """Every place that was tried, from the mesh's folder."""
        self.notes: list[Note] = []

    def find(self, name: str, within: str = "") -> Path | None:
        """`within` is the folder of the file that names it. Capitals do not count, as on Windows."""
        written = PurePosixPath(name.strip().strip('"').replace("\\", "/"))
        spellings = [written, PurePosixPath(unquote(str(written)))]
        places = [Path(folder, each) for each in spellings for folder in (within, "")]
        places += [Path(folder, each.name) for each in spellings for folder in USUAL_FOLDERS]
        for place in dict.fromkeys(places):
            path = Path(os.path.realpath(_as_spelt(self.folder, place)))
            if path.is_relative_to(self._root):
                self.asked.append(Path(os.path.relpath(path, self.folder)).as_posix())
                if os.path.isfile(path):  # noqa: PTH113, for it never raises
                    count_as_input(path)
                    return path
        return None

    def read(self, name: str) -> bytes:
        path = self.find(name)
        if path is None:
            raise FileNotFoundError(f"{name} is not beside it")
        return read_bytes(path, LARGEST_MESH)

    def texture(self, name: str, within: str = "") -> Image.Image | None:
        path = self.find(name, within)
        if path is None:
            self.miss(f"texture {name.strip():.80}")
            return None
        return self.decoded(read_bytes(path, LARGEST_MESH), path.name)

    def decoded(self, data: bytes, name: str) -> Image.Image | None:
        try:
            return Image.open(io.BytesIO(data)).convert("RGBA").convert("RGB")  # A palette may have transparency.
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            self.notes.append(Note(f"Its texture {name:.80} cannot be read, and is left out. Save it as PNG or JPEG."))
            return None

    def include(self, other: "Beside") -> None:
        """Count what a mesh that this file names has asked for."""
        self.asked += [Path(os.path.relpath(other.folder / name, self.folder)).as_posix() for name in other.asked]
        self.notes += other.notes

    def miss(self, what: str) -> None:
        self.notes.append(Note(f"Its {what} was not found, and is left out. Put that file in the mesh's folder."))


def _as_spelt(folder: Path, place: Path) -> Path:
    """As the folders on the way spell it."""
    for name in place.parts:
        listed = os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []  # noqa: PTH112, PTH208
        namesakes = [each for each in sorted(listed) if each.casefold() == name.casefold()]
        folder /= namesakes[0] if namesakes and name not in namesakes else name
    return folder
