"""The four animals of the Duel. `python -m sim.pieces.animals` saws their meshes anew from their drawings."""

from functools import cache

import shapely

from sim.assets import MESHES
from sim.files.writing import write_atomically
from sim.pieces.cutout import SAW_TOLERANCE, THICKNESS, Cutout, patches

ANIMALS = ("tiger", "goose", "octopus", "squirrel")


@cache
def animal(name: str) -> Cutout:
    """One of ANIMALS: the wood from its mesh, and the paint from its drawing."""
    import trimesh

    from sim.pieces.mesh import profile

    outline, thickness = profile(trimesh.load_mesh(MESHES / f"{name}.obj"))
    (colour, _), *paint = _drawing(name)
    return Cutout.cut(name, outline, thickness, colour, patches(paint, outline))


def _drawing(name: str) -> list[tuple[str, shapely.Geometry]]:
    """Its first shape is the outline, and the rest paint. One unit is a millimetre."""
    from sim.pieces.svg import read_svg

    return [layer for mark in read_svg((MESHES / f"{name}.svg").read_bytes()).marks for layer in mark.painted()]


def saw(name: str) -> str:
    """The OBJ text of the mesh that an animal's drawing gives."""
    from sim.pieces.mesh import solid

    outline = _drawing(name)[0][1].simplify(SAW_TOLERANCE)
    header = f"Made from {name}.svg by `make meshes`. Millimetres, z up."
    return str(solid(outline, THICKNESS).export(file_type="obj", digits=4, header=header, include_normals=False))


if __name__ == "__main__":
    for name in ANIMALS:
        write_atomically(MESHES / f"{name}.obj", saw(name).encode())
