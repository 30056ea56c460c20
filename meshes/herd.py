"""The meshes of our flat animals. `make meshes` writes them from their drawings."""

from sim.assets import MESHES
from sim.files.writing import write_atomically
from sim.pieces.animals import HERD, layers
from sim.pieces.cutout import SAW_TOLERANCE, THICKNESS
from sim.pieces.extrusion import upright


def obj_text(name: str) -> str:
    """The OBJ text of the mesh that an animal's drawing gives."""
    base, *_ = layers(name)
    mesh = upright(base.shape.simplify(SAW_TOLERANCE), THICKNESS)
    header = f"Made from {name}.svg by `make meshes`. Millimetres, z up."
    return str(mesh.export(file_type="obj", digits=4, header=header, include_normals=False))


if __name__ == "__main__":
    for name in HERD:
        write_atomically(MESHES / f"{name}.obj", obj_text(name).encode())
