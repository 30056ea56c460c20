"""How far the convex parts that collide stand out of the body that they stand for."""

from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from sim.pieces.meshes.bodies import mesh_of
from sim.pieces.meshes.nearest import Nearest, scatter
from sim.pieces.piece import Floats

PROBES = 600
"""A part is first measured at so many points, and in the middle of its faces and edges."""

SEARCHED, TRIES = 8, 20
"""Round that many of the worst, this many more are tried."""

ZOOMS = (0.3, 0.1, 0.03)
"""They lie within these shares of the way to their triangle's corners, in one round after another."""


class Strays(NamedTuple):
    points: Floats
    """On a part's surface, as [point, (x, y, z)]."""
    distances: Floats
    """How far each is outside the body (mm); 0 if it is inside."""


class Gauge:
    def __init__(self, body: Manifold) -> None:
        self._body = body
        self._nearest = Nearest(np.array(mesh_of(body).triangles))

    def most(self, hull: Manifold) -> float:
        """The furthest that this convex part stands out (mm)."""
        return float(self.strays(hull).distances.max())

    def strays(self, hull: Manifold) -> Strays:
        random = np.random.default_rng(0)
        triangles = np.array(mesh_of(hull).triangles)
        owners, points = scatter(triangles, PROBES, random)
        first_edges = triangles[:, :2].mean(axis=1)
        owners = np.concatenate([owners, *[np.arange(len(triangles))] * 2])
        points = np.vstack([points, triangles.mean(axis=1), first_edges])
        distances = self._outside(points)
        for zoom in ZOOMS:
            worst = np.repeat(np.argsort(distances)[-SEARCHED:], TRIES)
            weights = random.dirichlet((0.3, 0.3, 0.3), len(worst))  # Most lie near a corner.
            goals = np.einsum("pc,pcx->px", weights, triangles[owners[worst]])
            tried = points[worst] + zoom * (goals - points[worst])
            owners = np.concatenate([owners, owners[worst]])
            points = np.vstack([points, tried])
            distances = np.concatenate([distances, self._outside(tried)])
        return Strays(points, distances)

    def _outside(self, points: Floats) -> Floats:
        is_outside = np.equal(self._body.winding_number(points), 0)
        distances = np.zeros(len(points))
        _, distances[is_outside] = self._nearest.to(points[is_outside])
        return distances
