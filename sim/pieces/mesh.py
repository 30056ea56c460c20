"""From an outline to a watertight mesh and back."""

import numpy as np
import shapely
import trimesh
from shapely import Polygon

UPRIGHT = trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))
"""Turns a mesh extruded along z into one that stands in x-z."""


def solid(outline: Polygon, thickness: float) -> trimesh.Trimesh:
    """The outline standing in x-z, extruded evenly to both sides along y."""
    mesh: trimesh.Trimesh = trimesh.creation.extrude_polygon(outline, thickness, mid_plane=True)
    return mesh.apply_transform(UPRIGHT)


def profile(mesh: trimesh.Trimesh) -> tuple[Polygon, float]:
    """The outline and thickness of a mesh made by `solid`."""
    face = mesh.triangles[mesh.face_normals[:, 1] > 0.5]
    return shapely.union_all(shapely.polygons(face[:, :, ::2])), float(mesh.extents[1])
