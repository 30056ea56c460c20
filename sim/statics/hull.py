"""A convex part, as its corners, edges and faces."""

from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.pose import Pose
from sim.statics.plane import Ints
from sim.statics.program import cross_3d


class Hull(NamedTuple):
    corners: Floats
    """[corner, 3]"""
    normals: Floats
    """[face, 3]: outwards."""
    offsets: Floats
    """[face]: how far each lies along its normal."""
    ends: Ints
    """[edge, 2]: its two corners."""
    faces: Ints
    """[edge, 2]: the two faces that meet in it."""
    along: Floats
    """[edge, 3]: the direction from its first corner to its second."""
    lengths: Floats
    """[edge]"""
    inward: Floats
    """[edge, 2, 3]: the direction that leads straight from it into each of its faces."""

    @classmethod
    def around(cls, points: Floats) -> "Hull":
        from scipy.spatial import ConvexHull  # It is slow to import, and planar layouts do without it.

        found = ConvexHull(points)
        planes, face_of_triangle = np.unique(found.equations, axis=0, return_inverse=True)
        # The side of a triangle that is opposite one of its corners is an edge if another face lies beyond it.
        triangle, opposite = np.nonzero(face_of_triangle[:, None] < face_of_triangle[found.neighbors])
        beyond = found.neighbors[triangle, opposite]
        faces = face_of_triangle[np.column_stack([triangle, beyond])]
        end_points = found.simplices[triangle[:, None], (opposite[:, None] + [1, 2]) % 3]

        corners = points[found.vertices]
        ends = np.searchsorted(found.vertices, end_points)
        edges = corners[ends[:, 1]] - corners[ends[:, 0]]
        lengths = np.linalg.norm(edges, axis=1)
        along = edges / lengths[:, None]

        normals = planes[:, :3]
        sideways = cross_3d(normals[faces], along[:, None])
        # Into one face is under the other's plane.
        is_outward = dot_3d(sideways, normals[faces[:, ::-1]]) > 0
        inward = np.where(is_outward[..., None], -sideways, sideways)
        return cls(corners, normals, -planes[:, 3], ends, faces, along, lengths, inward)

    def posed(self, pose: Pose) -> "Hull":
        turn = pose.rotation.T
        normals = self.normals @ turn
        return self._replace(
            corners=self.corners @ turn + pose.position,
            normals=normals,
            offsets=self.offsets + normals @ pose.position,
            along=self.along @ turn,
            inward=self.inward @ turn,
        )

    @property
    def starts(self) -> Floats:
        """The first corner of each edge, as [edge, 3]."""
        return self.corners[self.ends[:, 0]]

    def heights(self, points: Floats) -> Floats:
        """Of each point over the plane of each face, as [point, face]."""
        return points @ self.normals.T - self.offsets

    def outside(self, points: Floats) -> Floats:
        """How far each point is over the face that it is furthest over. Negative inside."""
        return np.asarray(self.heights(points).max(axis=1))

    def past_rim(self, points: Floats, face: Ints) -> Floats:
        """How far each point is beside its face, seen from straight above that. Negative if it is over the face."""
        inward = self.inward.reshape(-1, 3)
        rims = dot_3d(self.starts[:, None], self.inward).ravel()
        is_own = self.faces.ravel() == face[:, None]
        return np.asarray((rims - points @ inward.T).max(axis=1, where=is_own, initial=-np.inf))

    def nearest(self, point: Floats) -> Floats:
        """The point of the part that is nearest to this one, which is itself if it is inside."""
        (heights,) = self.heights(point[None])
        face = heights.argmax(keepdims=True)
        if heights.max() <= 0:
            return point
        if self.past_rim(point[None], face) <= 0:
            return np.asarray(point - heights[face] @ self.normals[face])
        distances = dot_3d(point - self.starts, self.along).clip(0, self.lengths)
        on_edges = self.starts + distances[:, None] * self.along
        return np.asarray(on_edges[np.linalg.norm(on_edges - point, axis=1).argmin()])


def dot_3d(a: Floats, b: Floats) -> Floats:
    """Along the last axis."""
    return np.asarray(np.einsum("...i,...i->...", a, b))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
