"""The four animals of the Duel. `python -m sim.pieces.animals` saws their meshes anew from their drawings."""

from functools import cache

from sim.assets import MESHES
from sim.files import write_atomically
from sim.pieces.drawing import read_drawing
from sim.pieces.piece import THICKNESS, Piece

ANIMALS = ("tiger", "goose", "octopus", "squirrel")


@cache
def animal(name: str) -> Piece:
    """One of ANIMALS: the wood from its mesh, and the paint from its drawing."""
    import trimesh

    from sim.pieces.mesh import profile

    outline, thickness = profile(trimesh.load_mesh(MESHES / f"{name}.obj"))
    coat, paint = read_drawing(MESHES / f"{name}.svg")
    return Piece.cut(name, outline, thickness, coat.colour, paint)


def saw(name: str) -> str:
    """The OBJ text of the mesh that an animal's drawing gives."""
    from sim.pieces.mesh import solid

    coat, _ = read_drawing(MESHES / f"{name}.svg")
    header = f"Made from {name}.svg by `make meshes`. Millimetres, z up."
    return str(solid(coat.shape, THICKNESS).export(file_type="obj", digits=4, header=header, include_normals=False))


if __name__ == "__main__":
    for name in ANIMALS:
        write_atomically(MESHES / f"{name}.obj", saw(name).encode())
