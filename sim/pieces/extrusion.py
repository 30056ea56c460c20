"""From an outline to a watertight mesh and back."""

import numpy as np
import shapely
import trimesh
from shapely import Polygon

STAND_UP = trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))
"""Turns a mesh extruded along z into one that stands in x-z."""

PINCH = 1e-3
"""Where a hole touches the outline or another hole, the wood is swollen by this (mm), or no mesh would be closed."""


def lying(outline: Polygon, thickness: float) -> trimesh.Trimesh:
    """The outline in x-y, extruded upwards."""
    if not outline.boundary.is_simple:
        outline = outline.buffer(PINCH, join_style="mitre")
    # Unlike ear cutting, this leaves no corner in the middle of another triangle's side.
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(outline))
    rings = shapely.get_coordinates(shapely.orient_polygons(triangles)).reshape(-1, 4, 2)
    corners = rings[:, :3].reshape(-1, 2)  # A ring ends with its first corner again.
    vertices, faces = np.unique(corners, axis=0, return_inverse=True)
    mesh: trimesh.Trimesh = trimesh.creation.extrude_triangulation(vertices, faces.reshape(-1, 3), thickness)
    return mesh


def upright(outline: Polygon, thickness: float) -> trimesh.Trimesh:
    """The outline standing in x-z, extruded evenly to both sides along y."""
    mesh: trimesh.Trimesh = lying(outline, thickness).apply_translation((0, 0, -thickness / 2))
    return mesh.apply_transform(STAND_UP)


def profile(mesh: trimesh.Trimesh) -> tuple[Polygon, float]:
    """The outline and thickness of a mesh made by `upright`."""
    on_back_face = mesh.face_normals[:, 1] > 0.5
    triangles = mesh.triangles[on_back_face][..., [0, 2]]  # [triangle, corner, (x, z)]
    _, thickness, _ = mesh.extents
    return shapely.union_all(shapely.polygons(triangles)), float(thickness)
