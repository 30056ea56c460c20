"""Writes mug.stl beside this file: a doll's mug, 45 mm high, with walls of 3 mm and a handle."""

from pathlib import Path

import trimesh
from manifold3d import CrossSection, Manifold


def mug() -> trimesh.Trimesh:
    outside = Manifold.cylinder(45, 17, 20, 32)
    inside = Manifold.cylinder(41, 14.27, 17, 32).translate((0, 0, 4))
    ring = CrossSection.circle(3, 8).translate((12, 0)).revolve(20)
    handle = ring.rotate((90, 0, 0)).translate((19, 0, 24))
    mesh = (outside + handle - inside).simplify(0.001).to_mesh()
    return trimesh.Trimesh(mesh.vert_properties, mesh.tri_verts)


if __name__ == "__main__":
    mug().export(Path(__file__).with_suffix(".stl"))
