"""Work on arrays of triangles, which are [triangle, corner, (x, y, z)]."""

from itertools import pairwise
from typing import NamedTuple

import igl
import numpy as np
import trimesh
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray
from scipy.spatial import KDTree

from sim.errors import TeeterError
from sim.pieces.piece import Floats

Indices = NDArray[np.int64]

FOLDED = -0.98
"""A triangle whose normal has a lower cosine with its face's is folded over."""


def loose(triangles: Floats) -> trimesh.Trimesh:
    """A mesh in which they share no vertices."""
    corners = triangles.reshape(-1, 3)
    return trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)


def unfanned(vertices: Floats, faces: Indices) -> Floats:
    """A mesh's triangles. trimesh cuts a many-sided face into a fan, which folds over if the face is concave."""
    triangles = vertices[faces]
    hubs, seconds, thirds = faces.T
    continues_fan = (hubs[1:] == hubs[:-1]) & (seconds[1:] == thirds[:-1])
    starts = np.flatnonzero(np.r_[True, ~continues_fan])  # [fan]
    ends = np.r_[starts[1:], len(faces)]

    crosses = trimesh.triangles.cross(triangles)
    fan_normals = trimesh.unitize(np.add.reduceat(crosses, starts))
    cosines = (trimesh.unitize(crosses) * np.repeat(fan_normals, ends - starts, axis=0)).sum(axis=1)  # [triangle]
    is_folded = np.minimum.reduceat(cosines, starts) < FOLDED

    for start, end, normal in zip(starts[is_folded], ends[is_folded], fan_normals[is_folded], strict=True):
        ring = vertices[np.r_[hubs[start], seconds[start], thirds[start:end]]]
        recut = _triangulate(ring, normal)
        triangles[start:end] = ring[0]  # Any that are left over shrink to a point.
        triangles[start : start + len(recut)] = recut
    return triangles


def _triangulate(ring: Floats, normal: Floats) -> Floats:
    """A flat face in space, which may be concave."""
    flat = np.ascontiguousarray(np.delete(ring, abs(normal).argmax(), axis=1))
    corners = triangulate_float64(flat, np.array([len(ring)], np.uint32))
    return ring[corners.reshape(-1, 3)]


def edges_of(faces: Indices) -> tuple[Indices, Indices]:
    """The edge on which each side lies, three sides to a face; and how many sides lie on each edge."""
    starts = faces.ravel().astype(np.int64)
    ends = np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * (starts.max() + 1) + np.maximum(starts, ends)
    _, edges, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return edges, counts


def numbered(triangles: Floats, share: float) -> tuple[Floats, Indices]:
    """Vertices and faces. Corners in one cell of a grid, whose step is that share of the size, are one vertex."""
    corners = triangles.reshape(-1, 3)
    size = np.ptp(corners, axis=0).max()
    cells = np.rint((corners - corners.min(axis=0)) / size / share).astype(np.int64)
    keys = cells @ (1, 1 << 21, 1 << 42)  # Single numbers sort far faster than rows.
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return corners[firsts], numbers.reshape(-1, 3)


def has_open_edge(faces: Indices) -> bool:
    """Whether any edge has only one face."""
    edges, counts = edges_of(faces)
    has_length = faces != np.roll(faces, -1, axis=1)
    return bool((counts[edges[has_length.ravel()]] == 1).any())


def is_sheet(points: Floats, share: float) -> bool:
    """Whether they lie in one plane, to within that share of their spread."""
    least, _, most = np.linalg.eigvalsh(np.cov(points.reshape(-1, 3).T))
    return bool(least < share**2 * most)


# Sorting them into shells: the connected parts of a surface, each with all its faces turned one way

SAME = 1e-6
"""Corners this close are one, as a share of the size: that is the rounding of an STL file."""

CRACK = 2e-4
"""So are corners this close on an open edge: that is the rounding of a text file with few digits."""

TOUCHING = 1e-3
"""Faces round an edge that are closer than this (radians) lie on each other."""

AGREED = 0.9
"""A shell is known to face the way that this share of its faces do."""

MOST_SHELLS = 5000

MOST_OPEN_EDGES = 200_000
"""With more, it has come apart, and T-junctions are not sought."""

NO_TWIN = -1

LOOSE = "it is many loose patches, not a body. Merge its vertices, or remesh it."


class Shell(NamedTuple):
    faces: Indices
    has_side: bool
    """Whether the file says which way it faces. One that is double-sided or mixed up does not."""


def shells_of(triangles: Floats) -> tuple[Floats, list[Shell]]:
    """The vertices that they share, and the shells. The triangles are [triangle, corner, (x, y, z)]."""
    vertices, faces = _weld(triangles)
    twins = _twins(faces)
    closed = _closed_shells(vertices, faces, twins)

    # The rest is open, mixed up or double-sided. Of two twins there, the first stands for both.
    is_left = np.ones(len(faces), bool)
    for members in closed:
        is_left[members] = False
    is_doubled = (twins != NO_TWIN) & is_left[twins]
    is_second = is_doubled & (twins < np.arange(len(faces)))
    rest = is_left & ~is_second

    shells = [Shell(faces[members], has_side=True) for members in closed]
    return vertices, shells + _oriented(faces[rest], is_doubled[rest])


def _closed_shells(vertices: Floats, faces: Indices, twins: Indices) -> list[Indices]:
    """The faces of each shell that is sound as it is.

    Shells that touch have some twin faces. Two that are all each other's twins are one double-sided, and not sound.
    """
    labels, lacks_link = _link(vertices, faces)
    closed_labels = np.setdiff1d(labels, labels[lacks_link])
    sound = []
    for members in _members(labels, closed_labels):
        own_twins = twins[members]
        is_double_sided = NO_TWIN not in own_twins and len(np.unique(labels[own_twins])) == 1
        if not is_double_sided:
            sound.append(members)
    return sound


def _weld(triangles: Floats) -> tuple[Floats, Indices]:
    """Shared vertices, and faces that are all different and have three corners. Each starts at its lowest."""
    vertices, faces = numbered(triangles, SAME)
    crack = CRACK * np.ptp(triangles, axis=(0, 1)).max()
    vertices, faces = _close_cracks(vertices, _distinct(faces), crack)
    return _close_t_junctions(vertices, faces, crack)


def _close_cracks(vertices: Floats, faces: Indices, crack: float) -> tuple[Floats, Indices]:
    open_edges, _, _ = igl.boundary_facets(faces)
    border = np.unique(open_edges)
    if not len(border):
        return vertices, faces
    pairs = border[KDTree(vertices[border]).query_pairs(crack, output_type="ndarray")]
    groups = trimesh.graph.connected_component_labels(pairs, len(vertices)).astype(np.int64)
    _, leaders = np.unique(groups, return_index=True)
    return vertices[leaders], _distinct(groups[faces])


def _close_t_junctions(vertices: Floats, faces: Indices, crack: float) -> tuple[Floats, Indices]:
    """Where corners lie along an open edge of a face, that face becomes a fan which has them too."""
    open_edges, _, _ = igl.boundary_facets(faces)
    if not 0 < len(open_edges) <= MOST_OPEN_EDGES:
        return vertices, faces
    border = np.unique(open_edges)
    starts, ends = vertices[open_edges.T]
    lengths = np.linalg.norm(ends - starts, axis=1)
    nearby = KDTree(vertices[border]).query_ball_point((starts + ends) / 2, np.maximum(0, lengths / 2 - crack / 2))
    between: dict[tuple[int, int], list[int]] = {}
    for (first, last), near, start, direction in zip(
        open_edges.tolist(), nearby, starts, trimesh.unitize(ends - starts), strict=True
    ):
        if near:
            arms = vertices[border[near]] - start
            on_it = np.linalg.norm(np.cross(arms, direction), axis=1) < crack
            between[first, last] = border[near][on_it][np.argsort(arms[on_it] @ direction)].tolist()
            between[last, first] = between[first, last][::-1]

    hubs: list[Floats] = []
    fans = []
    is_kept = np.ones(len(faces), bool)
    for face in np.flatnonzero(np.isin(faces, border).sum(axis=1) > 1):
        corners = faces[face].tolist()
        ring = [each for side in pairwise([*corners, corners[0]]) for each in (side[0], *between.get(side, ()))]
        if len(corners) < len(ring) == len(set(ring)):
            is_kept[face] = False
            fans += [(len(vertices) + len(hubs), *side) for side in pairwise([*ring, ring[0]])]
            hubs.append(vertices[corners].mean(axis=0))
    return (np.vstack([vertices, hubs]), _distinct(np.vstack([faces[is_kept], fans]))) if fans else (vertices, faces)


def _distinct(faces: Indices) -> Indices:
    has_three_corners = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    faces = faces[has_three_corners]
    if not len(faces):
        raise TeeterError("all its faces are too thin to hold anything. Export it again.")
    from_lowest = (faces.argmin(axis=1, keepdims=True) + np.arange(3)) % 3
    faces = np.take_along_axis(faces, from_lowest, axis=1)
    unique, _ = trimesh.grouping.unique_rows(faces)
    return np.asarray(faces[np.sort(unique)])


def _twins(faces: Indices) -> Indices:
    """For each face, that with the same corners the other way round, or NO_TWIN."""
    corners = np.sort(faces, axis=1)
    order = np.lexsort(corners.T)
    pairs = np.flatnonzero((corners[order[1:]] == corners[order[:-1]]).all(axis=1))
    twins = np.full(len(faces), NO_TWIN)
    twins[order[pairs]] = order[pairs + 1]
    twins[order[pairs + 1]] = order[pairs]
    return twins


def _link(vertices: Floats, faces: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """A label for each face, which it shares with those that it is linked to, and whether it lacks a link.

    Going round an edge, the faces that run down it lead into the solid, and those that run up it lead out.
    Each of the first is linked to the next of the second, so bodies that only touch stay apart.
    """
    edges, counts = edges_of(faces)  # [side], [edge]
    starts = faces.ravel()  # [side]
    ends = np.roll(faces, -1, axis=1).ravel()
    apexes = np.roll(faces, 1, axis=1).ravel()
    leads_in = starts > ends

    # Only where more than two faces meet does their order matter.
    crowded = counts[edges] > 2
    lows = vertices[np.minimum(starts, ends)[crowded]]
    highs = vertices[np.maximum(starts, ends)[crowded]]
    angles = np.zeros(len(edges))
    angles[crowded] = _angles(highs - lows, vertices[apexes[crowded]] - lows)
    angles[leads_in] += TOUCHING  # Of two faces that lie on each other, one body ends before the next begins.
    following = _next_round_edge(edges, angles % (2 * np.pi))

    sides = np.flatnonzero(leads_in & ~leads_in[following])
    links = np.column_stack([sides, following[sides]]) // 3  # [link, (face, face)]
    labels = trimesh.graph.connected_component_labels(links, len(faces))
    link_counts = np.bincount(links.ravel(), minlength=len(faces))
    return labels, link_counts < 3


def _next_round_edge(edges: Indices, angles: Floats) -> Indices:
    """For each side, that on the same edge with the next angle. After the last comes the first."""
    order = np.lexsort((angles, edges))
    is_first = np.diff(edges[order], prepend=-1) > 0
    is_last = np.roll(is_first, -1)
    following = np.empty_like(order)
    following[order] = np.roll(order, -1)
    following[order[is_last]] = order[is_first]
    return following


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
        as_most_did = oriented[own] if kept >= 0.5 else oriented[own, ::-1]
        shells.append(Shell(as_most_did, bool(has_side)))
    return shells


def _members(labels: Indices, wanted: Indices) -> list[Indices]:
    """The faces with each of the wanted labels."""
    if len(wanted) > MOST_SHELLS:
        raise TeeterError(LOOSE)
    order = np.argsort(labels, kind="stable")
    starts, ends = np.searchsorted(labels[order], [wanted, wanted + 1])
    return [order[start:end] for start, end in zip(starts, ends, strict=True)]
