"""How far the convex parts that collide stand out of the body that they stand for."""

from typing import NamedTuple

import numpy as np
import trimesh
from manifold3d import Manifold

from sim.pieces.meshes.bodies import mesh_of
from sim.pieces.meshes.nearest import Nearest
from sim.pieces.piece import Floats

PROBES = 600
"""A part is first measured at so many points, and in the middle of each face."""

SEARCHED = 8
TRIES = 20
"""Then, round each of the few worst, so many more are tried."""

ZOOMS = (0.5, 0.15, 0.04)
"""Those lie this share of the way to random points of the same face, in one round after another."""


class Strays(NamedTuple):
    points: Floats
    """On a part's surface, as [point, (x, y, z)]."""
    distances: Floats
    """How far each is outside the body (mm); 0 if it is inside."""


class Gauge:
    def __init__(self, body: Manifold) -> None:
        self._body = body
        self._nearest = Nearest(mesh_of(body))

    def most(self, hull: Manifold) -> float:
        """The furthest that a convex part stands out (mm)."""
        return float(self.strays(hull).distances.max())

    def strays(self, hull: Manifold) -> Strays:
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
        return Strays(points, distances)

    def outside(self, points: Floats) -> Floats:
        """How far each point is outside the body (mm); 0 if it is inside."""
        points = np.array(points)
        is_outside = np.equal(self._body.winding_number(points), 0)
        return np.where(is_outside, self._nearest.distances(points), 0)
