"""The normals with which to shade a surface: smooth over its curves, and crisp at its creases."""

import math

import numpy as np
from numpy.typing import NDArray

from sim.pieces.piece import Floats
from sim.pieces.solid import Surface

CREASE = math.cos(math.radians(40))
"""Faces that meet at a sharper cosine than this keep a crisp edge. An octagonal prism has its eight."""

WELD = 4
"""Vertices that agree to this many decimals of a millimetre are one, as along a seam of the texture."""


def corner_normals(surface: Surface) -> Floats:
    """[face, corner, (x, y, z)]"""
    corners = surface.vertices[surface.faces]
    to_next = np.roll(corners, -1, axis=1) - corners
    to_last = np.roll(corners, 1, axis=1) - corners
    by_area = np.cross(to_next, to_last)
    angles = np.arctan2(np.linalg.norm(by_area, axis=-1), np.vecdot(to_next, to_last))
    flat = unit(by_area)

    # By angle, so that it does not matter how a face is divided, and by area, so that a broad one stays flat.
    fans = _fans(surface, flat[:, 0])
    sums = np.zeros((fans.size, 3))
    np.add.at(sums, fans, by_area * angles[..., None])
    smooth = unit(sums[fans])
    at_a_point = np.vecdot(smooth, flat) < CREASE  # Such as a cone's, which has no crease but is not smooth.
    return np.where(at_a_point[..., None], flat, smooth)


def unit(vectors: Floats) -> Floats:
    """Those without a length stay as they are."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _fans(surface: Surface, face_normals: Floats) -> NDArray[np.intp]:
    """[face, corner]: a number that the corners at a vertex share, unless a crease runs between them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    _, welded = np.unique(surface.vertices.round(WELD), axis=0, return_inverse=True)
    vertices = welded.ravel()[surface.faces].ravel()

    # An edge goes by the corner at which it starts. Its twin, in the next face, runs the other way.
    starts = np.arange(len(vertices))
    ends = np.roll(starts.reshape(-1, 3), -1, axis=1).ravel()
    forwards = vertices[starts] * len(welded) + vertices[ends]
    backwards = vertices[ends] * len(welded) + vertices[starts]
    _, edges, twins = np.intersect1d(forwards, backwards, return_indices=True)
    smooth = np.vecdot(face_normals[edges // 3], face_normals[twins // 3]) > CREASE

    links = (edges[smooth], ends[twins[smooth]])
    graph = coo_array((np.ones(smooth.sum()), links), shape=(len(starts), len(starts)))
    _, fans = connected_components(graph, directed=False)
    return np.asarray(fans.reshape(-1, 3))
