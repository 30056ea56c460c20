"""Which triangle of a surface is nearest to each of many points."""

import igl
import numpy as np
import trimesh

from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats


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
