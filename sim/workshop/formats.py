"""The kinds of file that can be imported. A new one needs its suffix, and a reader that gives a Sketch.

A reader is imported only when it is needed, for their libraries are slow to load.
"""

from pathlib import Path

from sim.errors import TeeterError
from sim.files.reading import read_bytes, unpacked
from sim.pieces.recipe import SUFFIXES
from sim.workshop.sketch import ImportOptions, Sketch

LARGEST_DRAWING = 20_000_000
"""In bytes."""

IMPORTED = (".svg", ".svgz", ".dxf", *SUFFIXES)


def can_import(path: Path) -> bool:
    return path.suffix.lower() in IMPORTED


def read_sketch(path: Path, options: ImportOptions) -> Sketch:
    suffix = path.suffix.lower()
    if suffix in (".svg", ".svgz"):
        from sim.workshop.drawings.from_svg import from_svg

        return from_svg(unpacked(read_bytes(path, LARGEST_DRAWING), LARGEST_DRAWING), options)
    if suffix == ".dxf":
        from sim.workshop.drawings.from_dxf import from_dxf

        return from_dxf(path, read_bytes(path, LARGEST_DRAWING), options)
    if suffix in SUFFIXES:
        from sim.workshop.from_mesh import from_mesh

        return from_mesh(path, options)
    kinds = ", ".join(each.removeprefix(".") for each in IMPORTED)
    raise TeeterError(f"cannot import this kind of file. Save it as one of: {kinds}.")
