"""Cutting a body along its large flat faces, so that no convex part spans one.

A cup's floor or a step would otherwise lie under a part that also takes in a little of the wall. That fits, but it
slopes: a ball would roll on it, and a tower lean.
"""

from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from sim.pieces.meshes.bodies import connected, mesh_of
from sim.pieces.piece import Floats

LARGE = 0.015
"""A flat face with this share of the whole surface is one that things may rest on."""

DIGITS = 3
"""Triangles lie in one plane if their normals and distances (mm) agree to so many decimals."""

HAIR = 1e-5
"""A cut passes this far above a face (mm), so that rounding leaves none of the face on the other side."""

BEYOND = 0.02
"""A plane needs no cut if the body reaches less far beyond it (mm)."""


class _Plane(NamedTuple):
    normal: Floats
    distance: float


def cut_along_flats(body: Manifold) -> list[Manifold]:
    least_area = LARGE * body.surface_area()
    done = []
    waiting = [body]
    while waiting:
        part = waiting.pop()
        plane = _sunken_flat(part, least_area)
        if plane is None:
            done.append(part)
        else:
            waiting += connected(part.split_by_plane(plane.normal, plane.distance + HAIR))
    return done


def _sunken_flat(body: Manifold, least_area: float) -> _Plane | None:
    """The plane of the largest flat face beyond which some of the body lies."""
    mesh = mesh_of(body)
    distances = np.einsum("fx,fx->f", mesh.face_normals, mesh.triangles_center)
    planes = np.column_stack([mesh.face_normals, distances]).round(DIGITS) + 0.0  # Without any -0.0.
    _, flats = np.unique(planes, axis=0, return_inverse=True)  # [face]
    areas = np.bincount(flats, mesh.area_faces)  # [flat]
    for flat in np.argsort(-areas)[: (areas >= least_area).sum()]:
        own = flats == flat
        normal = mesh.area_faces[own] @ mesh.face_normals[own]
        normal /= np.linalg.norm(normal)
        distance = float((mesh.triangles[own] @ normal).max())
        if (mesh.vertices @ normal).max() > distance + BEYOND:
            return _Plane(normal, distance)
    return None
