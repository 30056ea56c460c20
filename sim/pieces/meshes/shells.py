"""Sorting loose triangles into shells: the connected parts of a surface, each with all its faces turned one way."""

from typing import NamedTuple

import igl
import numpy as np
import trimesh
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sim.errors import TeeterError
from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats

SAME = 1e-6
"""Corners this close are one, as a share of the size: that is the rounding of an STL file."""

CRACK = 2e-4
"""So are corners this close on an open edge: that is the rounding of a text file with few digits."""

TOUCHING = 1e-3
"""Faces round an edge that are closer than this (radians) lie on each other."""

AGREED = 0.9
"""A shell is known to face the way that this share of its faces do."""

MOST_SHELLS = 1000

LOOSE = "it is many loose patches, not a body. Merge its vertices, or remesh it."


class Shell(NamedTuple):
    faces: Indices
    has_side: bool
    """Whether the file says which way it faces. One that is double-sided or mixed up does not."""


def shells_of(triangles: Floats) -> tuple[Floats, list[Shell]]:
    """The vertices that they share, and the shells. The triangles are [triangle, corner, (x, y, z)]."""
    vertices, faces = _weld(triangles)
    labels, is_open = _link(vertices, faces)
    twins = _twins(faces)

    # Closed shells may touch, and then have twin faces. If one is all another's twin, the two are one double-sided.
    shells = []
    is_left = np.ones(len(faces), bool)
    twin_labels = np.where(twins < 0, -1, labels[twins])
    for own in _members(labels, np.setdiff1d(labels, labels[is_open])):
        is_double_sided = twin_labels[own].min() == twin_labels[own].max() >= 0
        if not is_double_sided:
            shells.append(Shell(faces[own], has_side=True))
            is_left[own] = False

    is_doubled = (twins >= 0) & is_left[twins]
    is_left &= ~is_doubled | (twins > np.arange(len(faces)))
    return vertices, shells + _oriented(faces[is_left], is_doubled[is_left])


def _weld(triangles: Floats) -> tuple[Floats, Indices]:
    """Shared vertices, and faces that are all different and have three corners. Each starts at its lowest."""
    corners = triangles.reshape(-1, 3)
    size = np.ptp(corners, axis=0).max()
    cells = np.rint((corners - corners.min(axis=0)) / size / SAME).astype(np.int64)
    keys = cells @ (1, 1 << 21, 1 << 42)  # Single numbers sort far faster than rows.
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    vertices = corners[firsts]
    faces = _distinct(numbers.reshape(-1, 3))

    border = np.unique(igl.boundary_facets(faces)[0])
    if not len(border):
        return vertices, faces
    pairs = border[KDTree(vertices[border]).query_pairs(CRACK * size, output_type="ndarray")]
    groups = trimesh.graph.connected_component_labels(pairs, len(vertices)).astype(np.int64)
    _, leaders = np.unique(groups, return_index=True)
    return vertices[leaders], _distinct(groups[faces])


def _distinct(faces: Indices) -> Indices:
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    if not len(faces):
        raise TeeterError("all its faces are too thin to hold anything. Export it again.")
    from_lowest = (faces.argmin(axis=1, keepdims=True) + np.arange(3)) % 3
    faces = np.take_along_axis(faces, from_lowest, axis=1)
    unique, _ = trimesh.grouping.unique_rows(faces)
    return faces[np.sort(unique)]


def _twins(faces: Indices) -> Indices:
    """For each face, that with the same corners the other way round, or -1."""
    corners = np.sort(faces, axis=1)
    order = np.lexsort(corners.T)
    pairs = np.flatnonzero((corners[order[1:]] == corners[order[:-1]]).all(axis=1))
    twins = np.full(len(faces), -1)
    twins[order[pairs]] = order[pairs + 1]
    twins[order[pairs + 1]] = order[pairs]
    return twins


def _link(vertices: Floats, faces: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """A label for each face, which it shares with those that it is linked to, and whether it lacks a link.

    Going round an edge, the faces that run down it lead into the solid, and those that run up it lead out.
    Each of the first is linked to the next of the second, so bodies that only touch stay apart.
    """
    starts = faces.ravel()  # [side], three to a face
    ends = np.roll(faces, -1, axis=1).ravel()
    apexes = np.roll(faces, 1, axis=1).ravel()
    lows = np.minimum(starts, ends)
    highs = np.maximum(starts, ends)
    _, edges, counts = np.unique(lows * len(vertices) + highs, return_inverse=True, return_counts=True)
    leads_in = starts > ends

    crowded = counts[edges] > 2
    origins = vertices[lows[crowded]]
    angles = np.zeros(len(edges))
    angles[crowded] = _angles(vertices[highs[crowded]] - origins, vertices[apexes[crowded]] - origins)
    order = np.lexsort(((angles + TOUCHING * leads_in) % (2 * np.pi), edges))
    firsts = (np.cumsum(counts) - counts)[edges[order]]
    following = order[firsts + (np.arange(len(order)) + 1 - firsts) % counts[edges[order]]]

    links = np.column_stack([order, following])[leads_in[order] & ~leads_in[following]]
    labels = trimesh.graph.connected_component_labels(links // 3, len(faces))
    return labels, np.bincount(links.ravel() // 3, minlength=len(faces)) < 3


def _angles(axes: Floats, arms: Floats) -> Floats:
    """Of each arm about its axis, from a direction that depends only on the axis."""
    axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    across = np.cross(axes, np.eye(3)[abs(axes).argmin(axis=1)])
    return np.asarray(np.arctan2(np.vecdot(arms, np.cross(axes, across)), np.vecdot(arms, across)))


def _oriented(faces: Indices, is_doubled: NDArray[np.bool_]) -> list[Shell]:
    """Each faces the way that most of its faces did."""
    if not len(faces):
        return []
    oriented, labels = igl.bfs_orient(faces)
    kept_its_side = (oriented == faces).all(axis=1)
    shells = []
    for own in _members(labels, np.unique(labels)):
        kept = kept_its_side[own].mean()
        has_side = max(kept, 1 - kept) >= AGREED and not is_doubled[own].all()
        shells.append(Shell(oriented[own] if kept >= 0.5 else oriented[own, ::-1], bool(has_side)))
    return shells


def _members(labels: Indices, wanted: Indices) -> list[Indices]:
    if len(wanted) > MOST_SHELLS:
        raise TeeterError(LOOSE)
    return [np.flatnonzero(labels == label) for label in wanted]
