"""Our animals. `python -m sim.pieces.animals` makes their meshes anew from their drawings."""

from functools import cache

from sim.assets import MESHES
from sim.files.writing import write_atomically
from sim.pieces.areas import Layer
from sim.pieces.cutout import SAW_TOLERANCE, THICKNESS, Cutout
from sim.pieces.paint import patches

ANIMALS = ("tiger", "goose", "octopus", "squirrel")
"""The four of the Duel, and the default wherever no others are named."""

HERD = (*ANIMALS, "crocodile", "elephant", "giraffe", "hedgehog", "monkey", "owl", "penguin", "snake")


@cache
def animal(name: str) -> Cutout:
    """One of the HERD: the wood from its mesh, and the paint from its drawing."""
    import trimesh

    from sim.pieces.extrusion import profile

    outline, thickness = profile(trimesh.load_mesh(MESHES / f"{name}.obj"))
    base, *paint = _layers(name)
    return Cutout.cut(name, outline, thickness, base.colour, patches(paint, outline))


def _layers(name: str) -> list[Layer]:
    """Of its drawing: the first is the outline, and the rest are paint. One unit is a millimetre."""
    from sim.pieces.svg import read_svg

    drawing = read_svg((MESHES / f"{name}.svg").read_bytes())
    return [layer for mark in drawing.marks for layer in mark.painted()]


def obj_text(name: str) -> str:
    """The OBJ text of the mesh that an animal's drawing gives."""
    from sim.pieces.extrusion import upright

    base, *_ = _layers(name)
    mesh = upright(base.shape.simplify(SAW_TOLERANCE), THICKNESS)
    header = f"Made from {name}.svg by `make meshes`. Millimetres, z up."
    return str(mesh.export(file_type="obj", digits=4, header=header, include_normals=False))


if __name__ == "__main__":
    for name in HERD:
        write_atomically(MESHES / f"{name}.obj", obj_text(name).encode())
