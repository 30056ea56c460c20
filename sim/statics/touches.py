"""Where two convex parts touch: a corner on a face, or an edge across an edge. The tolerances are the plane's."""

from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.layout import TOUCH_GAP
from sim.stack.pose import Pose
from sim.statics.contacts import FLUSH, OVERRUN, SLACK
from sim.statics.plane import Bools, Ints
from sim.statics.program import cross_3d

# A convex part, as its corners, edges and faces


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


# Touches

DIP = SLACK * TOUCH_GAP
"""A corner or an edge bears only if its sides dip towards the other part by less than this (radians)."""

PARALLEL = 1e-6
"""Edges at a smaller angle (radians) do not cross. Their ends touch instead."""


class OverlapError(Exception):
    """Two parts are further inside one another than touching allows."""


class Touches(NamedTuple):
    points: Floats
    """[touch, 3]: in the middle of the gap."""
    normals: Floats
    """[touch, 3]: from the first part into the second."""
    gaps: Floats
    """[touch]"""

    def take(self, index: Ints | Bools) -> "Touches":
        return Touches(self.points[index], self.normals[index], self.gaps[index])

    def flipped(self) -> "Touches":
        """With the second part first."""
        return self._replace(normals=-self.normals)


NO_TOUCHES = Touches(np.empty((0, 3)), np.empty((0, 3)), np.empty(0))


def joined(*several: Touches) -> Touches:
    return Touches._make(np.concatenate(arrays) for arrays in zip(*several, strict=True))


class Meeting(NamedTuple):
    """The touches of two parts, by which of them gave the normal."""

    on_first_faces: Touches = NO_TOUCHES
    on_second_faces: Touches = NO_TOUCHES
    across_edges: Touches = NO_TOUCHES


def meet(first: Hull, second: Hull) -> Meeting:
    """Raises OverlapError if one is inside the other."""
    over_first = first.heights(second.corners)  # [corner, face]
    first_clearance = over_first.min(axis=0).max()
    if first_clearance > TOUCH_GAP:
        return Meeting()
    over_second = second.heights(first.corners)
    second_clearance = over_second.min(axis=0).max()
    if second_clearance > TOUCH_GAP:
        return Meeting()

    first_edges = _edges_within(TOUCH_GAP, over_second, first.ends)
    second_edges = _edges_within(TOUCH_GAP, over_first, second.ends)
    crossings = _crossings(first, first_edges, second, second_edges)

    clearance = max(first_clearance, second_clearance, _clearance(first, second, crossings.normals))
    if clearance < -TOUCH_GAP - FLUSH:
        # Only some directions were tried for a gap, so it takes an edge that enters to be sure.
        first_enters = _edges_within(0, over_second, first.ends[first_edges])
        second_enters = _edges_within(0, over_first, second.ends[second_edges])
        if len(first_enters) or len(second_enters):
            raise OverlapError
    return Meeting(
        on_first_faces=_corners_on_faces(second, first, over_first),
        on_second_faces=_corners_on_faces(first, second, over_second).flipped(),
        across_edges=crossings,
    )


def _clearance(first: Hull, second: Hull, normals: Floats) -> float:
    """The widest gap between the two along any of these directions."""
    gaps = (second.corners @ normals.T).min(axis=0) - (first.corners @ normals.T).max(axis=0)
    return float(gaps.max(initial=-np.inf))


def _edges_within(gap: float, heights: Floats, ends: Ints) -> Ints:
    """The edges that come this near to another part. `heights` is of their corners over its faces."""
    is_over = heights > gap
    edges = np.flatnonzero(~(is_over[ends[:, 0]] & is_over[ends[:, 1]]).any(axis=1))
    # Each plane cuts a share off one end of an edge. Both are [edge, face].
    start = heights[ends[edges, 0]] - gap
    end = heights[ends[edges, 1]] - gap
    off_start = np.divide(start, start - end, out=np.zeros(start.shape), where=start > 0)
    off_end = np.divide(end, end - start, out=np.zeros(end.shape), where=end > 0)
    return np.asarray(edges[off_start.max(axis=1) + off_end.max(axis=1) <= 1])


def _overrun(gaps: Floats) -> Floats:
    """How far a touch with each gap may be past the end of its face or edge (mm)."""
    return np.minimum(abs(gaps) + FLUSH, OVERRUN * TOUCH_GAP)


def _corners_on_faces(cornered: Hull, faced: Hull, heights: Floats) -> Touches:
    """The normals point out of the faces."""
    is_near = heights.max(axis=1, keepdims=True) < TOUCH_GAP
    corner, face = np.nonzero(is_near & (heights > -TOUCH_GAP - FLUSH))
    if not len(corner):
        return NO_TOUCHES
    gaps = heights[corner, face]
    is_over_face = faced.past_rim(cornered.corners[corner], face) < _overrun(gaps)
    corner = corner[is_over_face]
    normals = faced.normals[face[is_over_face]]
    gaps = gaps[is_over_face]

    rises = normals @ cornered.along.T  # [touch, edge]
    dips_onward = (cornered.ends[:, 0] == corner[:, None]) & (rises < -DIP)
    dips_back = (cornered.ends[:, 1] == corner[:, None]) & (rises > DIP)
    bears = ~(dips_onward | dips_back).any(axis=1)
    return Touches(cornered.corners[corner] - normals * gaps[:, None] / 2, normals, gaps).take(bears)


def _crossings(first: Hull, first_edges: Ints, second: Hull, second_edges: Ints) -> Touches:
    """Where one of these edges of the first lies across one of those of the second."""
    if not len(first_edges) or not len(second_edges):
        return NO_TOUCHES
    # Two edges that meet have middles no further apart than their half lengths. Curves have many that do not.
    apart = np.linalg.norm(_middles(first, first_edges)[:, None] - _middles(second, second_edges), axis=-1)
    reach = (first.lengths[first_edges, None] + second.lengths[second_edges]) / 2 + 2 * TOUCH_GAP
    rows, columns = np.nonzero(apart < reach)
    square = cross_3d(first.along[first_edges[rows]], second.along[second_edges[columns]])
    sines = np.linalg.norm(square, axis=1)
    askew = sines > PARALLEL
    one = first_edges[rows[askew]]
    other = second_edges[columns[askew]]
    sines = sines[askew]
    normals = square[askew] / sines[:, None]

    offsets = second.starts[other] - first.starts[one]
    along_one = dot_3d(cross_3d(offsets, second.along[other]), normals) / sines
    along_other = dot_3d(cross_3d(offsets, first.along[one]), normals) / sines
    past_one = np.maximum(-along_one, along_one - first.lengths[one])
    past_other = np.maximum(-along_other, along_other - second.lengths[other])

    normals *= np.where(dot_3d(normals, _outward(first, one)) < 0, -1, 1)[:, None]
    gaps = dot_3d(offsets, normals)
    close = (abs(gaps) < TOUCH_GAP + FLUSH) & (np.maximum(past_one, past_other) < _overrun(gaps))
    bears = _edge_bears(first, one, normals) & _edge_bears(second, other, -normals)
    points = first.starts[one] + along_one[:, None] * first.along[one] + normals * gaps[:, None] / 2
    return Touches(points, normals, gaps).take(close & bears)


def _middles(hull: Hull, edges: Ints) -> Floats:
    return np.asarray(hull.corners[hull.ends[edges]].mean(axis=1))


def _outward(hull: Hull, edges: Ints) -> Floats:
    return np.asarray(hull.normals[hull.faces[edges]].sum(axis=1))


def _edge_bears(hull: Hull, edges: Ints, directions: Floats) -> Bools:
    """Whether each edge is the furthest that its part reaches in a direction that is square to it."""
    dips = dot_3d(hull.inward[edges], directions[:, None]).max(axis=1)
    return np.asarray((dips < DIP) & (dot_3d(_outward(hull, edges), directions) > 0))
