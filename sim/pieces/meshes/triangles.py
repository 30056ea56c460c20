"""Work on arrays of triangles, which are [triangle, corner, (x, y, z)]."""

import numpy as np
import trimesh
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray

from sim.pieces.piece import Floats

Indices = NDArray[np.int64]

FOLDED = -0.98
"""A triangle whose normal has a lower cosine with its face's is folded over."""


def areas_of(triangles: Floats) -> Floats:
    return np.asarray(trimesh.triangles.area(triangles))


def unfanned(vertices: Floats, faces: Indices) -> Floats:
    """A mesh's triangles. trimesh cuts a many-sided face into a fan, which folds over if the face is concave."""
    triangles = vertices[faces]
    hubs, seconds, thirds = faces.T
    continues_fan = (hubs[1:] == hubs[:-1]) & (seconds[1:] == thirds[:-1])
    starts = np.flatnonzero(np.r_[True, ~continues_fan])  # [fan]
    ends = np.r_[starts[1:], len(faces)]

    crosses = trimesh.triangles.cross(triangles)
    fan_normals = trimesh.unitize(np.add.reduceat(crosses, starts))
    cosines = (trimesh.unitize(crosses) * np.repeat(fan_normals, ends - starts, axis=0)).sum(axis=1)  # [triangle]
    is_folded = np.minimum.reduceat(cosines, starts) < FOLDED

    for start, end, normal in zip(starts[is_folded], ends[is_folded], fan_normals[is_folded], strict=True):
        ring = vertices[np.r_[hubs[start], seconds[start], thirds[start:end]]]
        recut = _triangulate(ring, normal)
        triangles[start:end] = ring[0]  # Any that are left over shrink to a point.
        triangles[start : start + len(recut)] = recut
    return triangles


def _triangulate(ring: Floats, normal: Floats) -> Floats:
    """A flat face in space, which may be concave."""
    flat = np.ascontiguousarray(np.delete(ring, abs(normal).argmax(), axis=1))
    corners = triangulate_float64(flat, np.array([len(ring)], np.uint32))
    return ring[corners.reshape(-1, 3)]
