"""Which triangle of a surface is nearest to each of many points."""

import numpy as np
import trimesh
from scipy.spatial import KDTree

from sim.pieces.meshes.bodies import Indices
from sim.pieces.piece import Floats

MARKS = 60_000
"""The surface is marked with so many points. On a toy they are about 0.3 mm apart."""

TRIED = 4
"""The triangles of this many nearest marks are measured."""


class Nearest:
    """It may take a triangle for the nearest that is only nearly so. A distance is therefore never too small."""

    def __init__(self, triangles: Floats) -> None:
        owners, marks = scatter(triangles, MARKS, np.random.default_rng(0))
        self._triangles = triangles
        self._owners = np.concatenate([np.arange(len(triangles)), owners])
        self._marks = KDTree(np.vstack([triangles.mean(axis=1), marks]))

    def to(self, points: Floats) -> tuple[Indices, Floats]:
        """For each point, the number of the triangle and the distance to it."""
        _, marks = self._marks.query(points, TRIED)
        tried = self._owners[marks]  # [point, try]
        repeated = np.repeat(points, TRIED, axis=0)
        with np.errstate(all="ignore"):
            closest = trimesh.triangles.closest_point(self._triangles[tried.ravel()], repeated)
        distances = np.linalg.norm(closest - repeated, axis=1).reshape(tried.shape)
        distances = np.nan_to_num(distances, nan=np.inf)  # A triangle with no area has no closest point.
        best = distances.argmin(axis=1)
        rows = np.arange(len(points))
        return tried[rows, best], distances[rows, best]


def scatter(triangles: Floats, count: int, random: np.random.Generator) -> tuple[Indices, Floats]:
    """Points spread evenly over a surface: the number of each one's triangle, and its place."""
    areas = np.cumsum(trimesh.triangles.area(triangles))
    owners = np.searchsorted(areas, areas[-1] * (np.arange(count) + 0.5) / count)
    weights = random.dirichlet((1, 1, 1), count)  # [point, corner]
    return owners, np.einsum("pc,pcx->px", weights, triangles[owners])
