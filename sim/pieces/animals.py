"""Our animals. meshes/herd.py makes their meshes from their drawings."""

from functools import cache

from sim.assets import MESHES
from sim.pieces.areas import Layer
from sim.pieces.cutout import Cutout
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
    base, *paint = layers(name)
    return Cutout.cut(name, outline, thickness, base.colour, patches(paint, outline))


def layers(name: str) -> list[Layer]:
    """Of its drawing: the first is the outline, and the rest are paint. One unit is a millimetre."""
    from sim.pieces.svg import read_svg

    drawing = read_svg((MESHES / f"{name}.svg").read_bytes())
    return [layer for mark in drawing.marks for layer in mark.painted()]
