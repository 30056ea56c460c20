"""Cutting a body along its large flat faces, so that no convex part spans one.

A cup's floor or a step would otherwise lie under a part that also takes in a little of the wall. That fits, but it
slopes: a ball would roll on it, and a tower lean.
"""

import math
from typing import NamedTuple

import numpy as np
import trimesh
from manifold3d import Manifold

from sim.pieces.meshes.bodies import connected, mesh_of
from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats

LARGE = 0.015
"""A flat face with this share of the whole surface is one that things may rest on."""

PROBES = 1000
"""Flat faces are looked for at so many points. Some fifteen of them fall on the smallest that counts."""

PARALLEL = math.cos(math.radians(0.5))
IN_PLANE = 0.02
"""Triangles lie in one plane if their normals have this cosine, and they are this near to it (mm). That allows for a
tilted face in a text file with few digits."""

HAIR = 1e-5
"""A cut passes this far above a face (mm), so that rounding leaves none of the face on the other side."""

BEYOND = 0.1
"""A plane needs no cut if the body reaches less far beyond it (mm): that is the gap at which pieces touch."""

MOST_BLOCKS = 64
"""No cut may leave more. Each is at least one convex part whatever the fit, so a studded plate would have hundreds."""


class _Plane(NamedTuple):
    normal: Floats
    distance: float


def cut_along_flats(body: Manifold) -> list[Manifold]:
    """Blocks that make up the body. Each turn finishes one or adds to their limited number, so this always ends."""
    least_area = LARGE * body.surface_area()
    done: list[Manifold] = []
    waiting = [body]
    while waiting:
        block = waiting.pop()
        smaller = _cut(block, least_area)
        room = MOST_BLOCKS - len(done) - len(waiting)
        if 1 < len(smaller) <= room:
            waiting += smaller
        else:
            done.append(block)
    return done


def _cut(block: Manifold, least_area: float) -> list[Manifold]:
    plane = _sunken_flat(block, least_area)
    if plane is None:
        return [block]
    return connected(block.split_by_plane(plane.normal, plane.distance + HAIR))


def _sunken_flat(block: Manifold, least_area: float) -> _Plane | None:
    """The plane of the largest flat face beyond which some of the block lies."""
    mesh = mesh_of(block)
    for flat in _large_flats(mesh, least_area):
        normal = trimesh.unitize(mesh.area_faces[flat] @ mesh.face_normals[flat])
        distance = float((mesh.triangles[flat] @ normal).max())
        if (mesh.vertices @ normal).max() > distance + BEYOND:
            return _Plane(normal, distance)
    return None


def _large_flats(mesh: trimesh.Trimesh, least_area: float) -> list[Indices]:
    """The triangles of each, largest first. One flat face may be listed several times."""
    normals = mesh.face_normals
    centres = mesh.triangles_center
    areas = mesh.area_faces
    _, probed = trimesh.sample.sample_surface(mesh, PROBES, seed=0)
    flats = []
    for face in np.unique(probed):
        parallel = np.flatnonzero(normals @ normals[face] > PARALLEL)
        heights = (centres[parallel] - centres[face]) @ normals[face]
        flat = parallel[abs(heights) < IN_PLANE]
        if areas[flat].sum() >= least_area:
            flats.append(flat)
    return sorted(flats, key=lambda flat: -areas[flat].sum())
