"""Closed bodies, as the library Manifold knows them, and how far points are from them."""

from collections.abc import Iterable

import igl
import numpy as np
import trimesh
from manifold3d import Manifold, Mesh64, OpType

from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats
from sim.pieces.solid import Form, areas, scattered

FIN = 1e-4
"""Cutting leaves fins and crumbs thinner than this (mm)."""


def body_of(vertices: Floats, faces: Indices) -> Manifold:
    """It raises ManifoldError unless the faces close. Each has an id, or a union would merge those of two colours."""
    ids = np.arange(len(faces), dtype=np.uint64)
    return Manifold(Mesh64(np.array(vertices, float, order="C"), np.array(faces, np.uint64, order="C"), face_id=ids))


def union(bodies: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(bodies), OpType.Add)


def points_of(body: Manifold) -> Floats:
    return np.array(body.to_mesh64().vert_properties)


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

    def hits(self, origins: Floats, directions: Floats) -> tuple[Indices, Floats]:
        """The first face that each ray meets, and how far away that is. -1 and NaN if there is none."""
        faces, lengths, _ = self._tree.intersect_ray_first(self._vertices, self._faces, origins, directions)
        return faces, lengths

    def distances(self, points: Floats) -> Floats:
        squares, _, _ = self._tree.squared_distance(self._vertices, self._faces, points)
        return np.asarray(np.sqrt(squares))


# How far the convex parts that collide stand out of the body that they stand for

GLANCE = 40
"""A part is first measured at so many random points. That rules out most."""

SUNK = 1 - 1e-4
ROUNDING = 1e-9
"""A part is shrunk to this share, and a point that is nearer than this (mm) is on the body."""

ROUNDS = 24
HALVED = 250
SLACK = 0.01
"""Then so often, so many triangles are halved, until none can be worse by this share."""

MAP_STEPS = 80
"""A map of the strays has so many vertices across the piece."""


class Gauge:
    def __init__(self, body: Manifold) -> None:
        self._body = body
        self._nearest = Nearest(mesh_of(body))

    def most(self, hull: Manifold, limit: float | None = None) -> float:
        """The furthest that parts stand out (mm). With a limit, only as exactly as it takes to compare.

        No point of a triangle is further out than its centre, plus the way there. So the triangles that could hold a
        worse point are halved, again and again.
        """
        triangles = _triangles(hull)
        glance, _ = scattered(triangles, GLANCE * areas(triangles) / hull.surface_area(), np.random.default_rng(0))
        furthest = float(self.outside(glance).max(initial=0))
        if limit and furthest > limit:
            return furthest

        # Faces that lie on the body's sink into it. So the lid of even a small hole is left with faces of its own.
        middle = triangles.mean(axis=(0, 1))
        fresh = _triangles(hull.translate(-middle).scale((SUNK,) * 3).translate(middle) - self._body)
        waiting = np.empty((0, 3, 3))
        bounds = np.empty(0)
        for _ in range(ROUNDS):
            centres = fresh.mean(axis=1)
            distances = self.outside(centres)
            furthest = max(furthest, float(distances.max(initial=0)))
            radii = np.linalg.norm(fresh - centres[:, None], axis=2).max(axis=1)
            waiting = np.vstack([waiting, fresh[distances > ROUNDING]])  # The others lie on the body.
            bounds = np.concatenate([bounds, (distances + radii)[distances > ROUNDING]])
            suspects = np.argsort(-bounds)[: (bounds > (1 + SLACK) * max(furthest, limit or 0)).sum()]
            if not len(suspects) or (limit and furthest > limit):
                break
            fresh = _halved(waiting[suspects[:HALVED]])
            waiting = waiting[suspects[HALVED:]]
            bounds = bounds[suspects[HALVED:]]
        return furthest

    def outside(self, points: Floats) -> Floats:
        """How far each point is outside the body (mm); 0 if it is inside."""
        points = np.array(points)
        is_outside = np.equal(self._body.winding_number(points), 0)
        distances = np.zeros(len(points))
        if is_outside.any():
            distances[is_outside] = self._nearest.distances(points[is_outside])
        return distances


def _triangles(body: Manifold) -> Floats:
    mesh = body.to_mesh64()
    return np.asarray(np.array(mesh.vert_properties)[np.array(mesh.tri_verts)])


def _halved(triangles: Floats) -> Floats:
    """Each across its longest side."""
    longest = np.linalg.norm(np.roll(triangles, -1, axis=1) - triangles, axis=2).argmax(axis=1)
    start, end, apex = (triangles[np.arange(len(triangles)), (longest + step) % 3] for step in range(3))
    middle = (start + end) / 2
    return np.vstack([np.stack([start, middle, apex], axis=1), np.stack([middle, end, apex], axis=1)])


def stray_map(form: Form) -> tuple[trimesh.Trimesh, Floats]:
    """The surface of its parts, finely divided, and how far each vertex of that is outside the mesh (mm)."""
    shells = body_of(form.surface.vertices, form.surface.faces.astype(np.int64)).decompose()
    without_cavities = union(shell for shell in shells if shell.volume() > 0)
    parts = union(Manifold.hull_points(part) for part in form.parts)
    step = np.ptp(form.surface.vertices, axis=0).max() / MAP_STEPS
    mesh = mesh_of(parts.refine_to_length(step))
    return mesh, Gauge(without_cavities).outside(mesh.vertices)
