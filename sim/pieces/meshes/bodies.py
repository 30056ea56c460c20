"""Closed bodies, as the library Manifold knows them, and the way between those and arrays."""

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh64

from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats


def body_of(vertices: Floats, faces: Indices) -> Manifold:
    """It is empty unless the faces close."""
    return Manifold(Mesh64(np.array(vertices, np.float64, order="C"), np.array(faces, np.uint64, order="C")))


def mesh_of(body: Manifold) -> trimesh.Trimesh:
    mesh = body.to_mesh64()
    return trimesh.Trimesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts), process=False)


def bounds_of(body: Manifold) -> Floats:
    """[(low, high), (x, y, z)]"""
    return np.reshape(body.bounding_box(), (2, 3))
