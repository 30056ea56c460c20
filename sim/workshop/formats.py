"""The kinds of file that can be imported. A new one is a function that gives a Sketch, and a line in READERS.

Each reader imports its library only when it is called, for they are slow to load.
"""

from collections.abc import Callable
from pathlib import Path

from sim.errors import TeeterError
from sim.files.reading import read_bytes, unpacked
from sim.pieces.recipe import SUFFIXES
from sim.workshop.sketch import ImportOptions, Sketch

LARGEST_DRAWING = 20_000_000
"""In bytes."""


def _svg(path: Path, options: ImportOptions) -> Sketch:
    from sim.workshop.drawings.from_svg import from_svg

    return from_svg(unpacked(read_bytes(path, LARGEST_DRAWING), LARGEST_DRAWING), options)


def _dxf(path: Path, options: ImportOptions) -> Sketch:
    from sim.workshop.drawings.from_dxf import from_dxf

    return from_dxf(path, read_bytes(path, LARGEST_DRAWING), options)


def _mesh(path: Path, options: ImportOptions) -> Sketch:
    from sim.pieces.meshes.mesh_file import read_mesh
    from sim.workshop.from_mesh import from_mesh

    if options.cut or options.touching:
        raise TeeterError("--cut and --touching are for the lines of a drawing, and this is a mesh. Leave them out.")
    return from_mesh(read_mesh(path), options.up)


READERS: dict[str, Callable[[Path, ImportOptions], Sketch]] = {
    ".svg": _svg,
    ".svgz": _svg,
    ".dxf": _dxf,
    **dict.fromkeys(SUFFIXES, _mesh),
}


def can_import(path: Path) -> bool:
    return path.suffix.lower() in READERS


def read_sketch(path: Path, options: ImportOptions) -> Sketch:
    if not can_import(path):
        kinds = ", ".join(suffix.removeprefix(".") for suffix in READERS)
        raise TeeterError(f"cannot import this kind of file. Save it as one of: {kinds}.")
    return READERS[path.suffix.lower()](path, options)
