"""Closed bodies, as the library Manifold knows them, and how far points are from them."""

from collections.abc import Iterable

import igl
import numpy as np
import trimesh
from manifold3d import Manifold, Mesh64, OpType

from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats
from sim.pieces.solid import Form

FIN = 1e-4
"""Cutting leaves fins and crumbs thinner than this (mm)."""


def body_of(vertices: Floats, faces: Indices) -> Manifold:
    """It raises ManifoldError unless the faces close."""
    return Manifold(Mesh64(np.array(vertices, np.float64, order="C"), np.array(faces, np.uint64, order="C")))


def mesh_of(body: Manifold) -> trimesh.Trimesh:
    mesh = body.to_mesh64()
    return trimesh.Trimesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts), process=False)


def bounds_of(body: Manifold) -> Floats:
    """[(low, high), (x, y, z)]"""
    return np.reshape(body.bounding_box(), (2, 3))


def connected(bodies: Iterable[Manifold]) -> list[Manifold]:
    """The separate parts of bodies that have just been cut, without fins and crumbs."""
    parts = [part for body in bodies for part in body.simplify(FIN).decompose()]
    return [part for part in parts if part.volume() > FIN * part.surface_area()]


class Nearest:
    def __init__(self, mesh: trimesh.Trimesh) -> None:
        self._vertices = np.array(mesh.vertices)
        self._faces = np.array(mesh.faces)
        self._tree = igl.AABB()
        self._tree.init(self._vertices, self._faces)

    def faces(self, points: Floats) -> Indices:
        _, faces, _ = self._tree.squared_distance(self._vertices, self._faces, points)
        return np.asarray(faces)

    def distances(self, points: Floats) -> Floats:
        squares, _, _ = self._tree.squared_distance(self._vertices, self._faces, points)
        return np.asarray(np.sqrt(squares))


# How far the convex parts that collide stand out of the body that they stand for

PROBES = 600
"""A part is first measured at so many points, and in the middle of each face."""

SEARCHED = 8
TRIES = 20
"""Then, round each of the few worst, so many more are tried."""

ZOOMS = (0.5, 0.15, 0.04)
"""Those lie this share of the way to random points of the same face, in one round after another."""

MAP_STEPS = 80
"""A map of the strays has so many vertices across the piece."""


class Gauge:
    def __init__(self, body: Manifold) -> None:
        self._body = body
        self._nearest = Nearest(mesh_of(body))

    def most(self, hull: Manifold) -> float:
        """The furthest that a convex part stands out (mm)."""
        random = np.random.default_rng(0)
        mesh = mesh_of(hull)
        points, faces = trimesh.sample.sample_surface(mesh, PROBES, seed=0)
        points = np.vstack([points, mesh.triangles_center])
        faces = np.concatenate([faces, np.arange(len(mesh.faces))])
        distances = self.outside(points)
        for zoom in ZOOMS:
            worst = np.repeat(np.argsort(distances)[-SEARCHED:], TRIES)
            weights = random.dirichlet((0.3, 0.3, 0.3), len(worst))  # Most lie near an edge, as the worst often does.
            goals = np.einsum("pc,pcx->px", weights, mesh.triangles[faces[worst]])
            tried = points[worst] + zoom * (goals - points[worst])
            points = np.vstack([points, tried])
            faces = np.concatenate([faces, faces[worst]])
            distances = np.concatenate([distances, self.outside(tried)])
        return float(distances.max())

    def outside(self, points: Floats) -> Floats:
        """How far each point is outside the body (mm); 0 if it is inside."""
        points = np.array(points)
        is_outside = np.equal(self._body.winding_number(points), 0)
        return np.where(is_outside, self._nearest.distances(points), 0)


def stray_map(form: Form) -> tuple[trimesh.Trimesh, Floats]:
    """The surface of its parts, finely divided, and how far each vertex of that is outside the mesh (mm)."""
    shells = body_of(form.surface.vertices, form.surface.faces.astype(np.int64)).decompose()
    without_cavities = Manifold.batch_boolean([shell for shell in shells if shell.volume() > 0], OpType.Add)
    parts = Manifold.batch_boolean([Manifold.hull_points(part) for part in form.parts], OpType.Add)
    step = np.ptp(form.surface.vertices, axis=0).max() / MAP_STEPS
    mesh = mesh_of(parts.refine_to_length(step))
    return mesh, Gauge(without_cavities).outside(mesh.vertices)
