"""From loose triangles to one closed body, with a note of all that had to be assumed."""

from typing import NamedTuple

import igl
import numpy as np
import trimesh
from manifold3d import Manifold
from scipy.spatial import KDTree

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import body_of, bounds_of
from sim.pieces.meshes.triangles import Indices, areas_of
from sim.pieces.notes import Note
from sim.pieces.piece import Floats

SAME = 1e-6
"""Corners this close are one, as a share of the size: that is the rounding of an STL file."""

CRACK = 2e-4
"""So are corners this close on an open edge: that is the rounding of a text file with few digits."""

SHEET = 1e-4
"""A shell that is thinner on average, as a share of the size, holds nothing."""

MOST_SHELLS = 1000

SLIT = 1e-4
"""Holes that make up a smaller share of the surface change nothing, and are not worth a word."""

MOST_OPEN = 0.2
"""With a larger share missing, it is a sheet rather than a body with holes. A box without its lid lacks a sixth."""

WHOLLY = 0.999
"""A shell with this share of its volume in others lies inside them."""

PROBES = 50_000
"""So many points are tested for being inside it twice."""

NOTED_TWICE = 0.002
MOST_TWICE = 0.03
"""Shares of the volume that a surface which passes through itself may count twice: unremarked, and at all."""


class Repaired(NamedTuple):
    body: Manifold
    """What has mass."""
    outside: Manifold
    """The same with its sealed cavities filled, for nothing can touch those."""


class _Shell(NamedTuple):
    body: Manifold
    """Closed, and facing outwards."""
    faced_inwards: bool
    holes: float
    """The area that was missing."""


def repair(triangles: Floats, notes: list[Note]) -> Repaired:
    """The triangles are [triangle, corner, (x, y, z)]."""
    shells = _shells(triangles, notes)
    _note_holes(shells, notes)
    repaired = _unite(shells, notes)
    _note_crossings(repaired.body, notes)
    count = len(repaired.outside.decompose())
    if count > 1:
        notes.append(Note(f"It is {count} separate bodies, taken as one rigid piece. To part them, export each alone."))
    return repaired


def _shells(triangles: Floats, notes: list[Note]) -> list[_Shell]:
    """The connected parts of the surface, each closed, largest first."""
    size = np.ptp(triangles, axis=(0, 1)).max()
    vertices, faces = _weld(triangles, size)
    border = np.unique(igl.boundary_facets(faces)[0])
    oriented, labels = igl.bfs_orient(faces)
    if labels.max() >= MOST_SHELLS:
        raise TeeterError(f"it is over {MOST_SHELLS:,} loose patches, not a body. Merge its vertices, or remesh it.")
    # Orienting follows a shell's first face, which may be the wrong one.
    kept_its_side = (oriented == faces).all(axis=1)
    shells = []
    for label in np.unique(labels):
        own = labels == label
        own_faces = oriented[own] if kept_its_side[own].mean() >= 0.5 else oriented[own, ::-1]
        shells.append(_close(vertices, own_faces, border))
    solid = [shell for shell in shells if shell.body.volume() > SHEET * size * shell.body.surface_area()]
    if not solid:
        raise TeeterError("it is a surface with no thickness, so it has no mass. Give it walls, as Solidify does.")
    if sum(shell.holes for shell in shells) > sum(shell.holes for shell in solid):
        notes.append(Note("Left out flat sheets, which have no thickness."))
    return sorted(solid, key=lambda shell: -shell.body.volume())


def _weld(triangles: Floats, size: float) -> tuple[Floats, Indices]:
    """Shared vertices, and faces that are all different and have three corners."""
    corners = triangles.reshape(-1, 3)
    cells = np.rint((corners - corners.min(axis=0)) / size / SAME).astype(np.int64)
    keys = cells @ (1, 1 << 21, 1 << 42)  # Single numbers sort far faster than rows.
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    vertices = corners[firsts]
    faces = numbers.reshape(-1, 3)

    border = np.unique(igl.boundary_facets(faces)[0])
    twins = border[KDTree(vertices[border]).query_pairs(CRACK * size, output_type="ndarray")]
    groups = trimesh.graph.connected_component_labels(twins, len(vertices))
    _, leaders = np.unique(groups, return_index=True)
    faces = leaders[groups][faces]

    in_order = np.sort(faces, axis=1)
    has_three_corners = np.diff(in_order, axis=1).all(axis=1)
    unique, _ = trimesh.grouping.unique_rows(in_order[has_three_corners])
    return vertices[leaders], groups[faces[has_three_corners][np.sort(unique)]].astype(np.int64)


def _close(vertices: Floats, faces: Indices, border: Indices) -> _Shell:
    """Span each rim with a fan. Where it only meets another shell, off the mesh's `border`, that is no hole."""
    used, numbers = np.unique(faces, return_inverse=True)
    points = vertices[used]
    faces = numbers.reshape(-1, 3)
    edges, _, _ = igl.boundary_facets(faces)  # [edge, (from, to)]
    rims = trimesh.graph.connected_component_labels(edges, len(points))[edges[:, 0]]
    holes = 0.0
    for rim in np.unique(rims):
        starts, ends = edges[rims == rim].T
        fan = np.column_stack([ends, starts, np.full(len(starts), len(points))])
        points = np.vstack([points, points[starts].mean(axis=0)])
        faces = np.vstack([faces, fan])
        if np.isin(used[starts], border).any():
            holes += float(np.linalg.norm(trimesh.triangles.cross(points[fan]).sum(axis=0))) / 2

    body = body_of(points, faces)
    if body.is_empty() and areas_of(points[faces]).sum() > 2.5 * holes:
        raise TeeterError("its surface has no inside and outside. Recalculate its normals, or remesh it.")
    if body.volume() < 0:
        return _Shell(body_of(points, faces[:, ::-1]), True, holes)
    return _Shell(body, False, holes)


def _note_holes(shells: list[_Shell], notes: list[Note]) -> None:
    share = sum(shell.holes for shell in shells) / sum(shell.body.surface_area() for shell in shells)
    if share > MOST_OPEN:
        problem = f"{share:.0%} of its surface is missing, so its mass is unknown"
        raise TeeterError(f"{problem}. Close it, or if it is a thin wall give it a thickness, as Solidify does.")
    if share > SLIT:
        notes.append(Note(f"Closed holes in its surface ({100 * share:.2g}% of it), and took all within as solid."))


def _unite(shells: list[_Shell], notes: list[Note]) -> Repaired:
    """A shell inside the others, which faces the other way, is a cavity."""
    largest, *others = shells
    body = largest.body
    outside = largest.body
    cavities = 0
    for shell in others:
        is_opposite = shell.faced_inwards != largest.faced_inwards
        if is_opposite and (shell.body ^ body).volume() > WHOLLY * shell.body.volume():
            body = body - shell.body
            cavities += 1
        else:
            body = body + shell.body
            outside = outside + shell.body
    if largest.faced_inwards:
        notes.append(Note("It was inside out, and has been turned.", routine=True))
    if len(others) > cavities:
        notes.append(Note(f"United {len(shells) - cavities} shells. Where they overlap, that counts once.", True))
    if cavities:
        notes.append(Note("It is hollow, and the sealed space within has no mass.", routine=True))
    return Repaired(body, outside)


def _note_crossings(body: Manifold, notes: list[Note]) -> None:
    low, high = bounds_of(body)
    points = np.random.default_rng(0).uniform(low, high, (PROBES, 3))
    windings = np.array(body.winding_number(points))
    is_inside = windings != 0
    share = abs(windings - is_inside).sum() / max(1, is_inside.sum())
    problem = f"surface passes through itself, which puts its mass out by about {100 * share:.2g}%"
    if share > MOST_TWICE:
        raise TeeterError(f"its {problem}. Remesh it, or unite its parts before you export it.")
    if share > NOTED_TWICE:
        notes.append(Note(f"Its {problem}."))
