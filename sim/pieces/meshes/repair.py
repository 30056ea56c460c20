"""From loose triangles to one closed body, with a note of all that had to be assumed."""

from typing import NamedTuple

import igl
import numpy as np
import trimesh
from manifold3d import Manifold, ManifoldError

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import body_of, bounds_of, mesh_of
from sim.pieces.meshes.gauge import Gauge
from sim.pieces.meshes.nearest import Nearest
from sim.pieces.meshes.shells import CRACK, LOOSE, Shell, shells_of
from sim.pieces.meshes.triangles import Indices, areas_of, loose
from sim.pieces.notes import Note
from sim.pieces.piece import Floats

SHEET = 1e-4
"""A shell that is thinner on average, as a share of the size, holds nothing."""

MOST_SHEETS = 50
"""More are no floor or fins, but a surface that has come apart."""

SLIT = 1e-4
"""Holes or sheets that make up a smaller share of the surface change nothing, and are not worth a word."""

MOST_OPEN = 0.2
"""With a larger share missing, it is a sheet rather than a body with holes. A cube without its lid lacks a sixth."""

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


class _Closed(NamedTuple):
    body: Manifold
    """It faces outwards."""
    faced_inwards: bool | None
    """None if the file does not say."""
    had_holes: bool


def repair(triangles: Floats, notes: list[Note]) -> Repaired:
    """The triangles are [triangle, corner, (x, y, z)]."""
    size = np.ptp(triangles, axis=(0, 1)).max()
    vertices, shells = shells_of(triangles)
    closed = [_close(vertices, shell) for shell in shells]
    solid = [each for each in closed if each.body.volume() > SHEET * size * each.body.surface_area()]
    sheets = len(closed) - len(solid)
    if not solid and sheets > MOST_SHEETS:
        raise TeeterError(LOOSE)
    if not solid:
        raise TeeterError("it is a surface with no thickness, so it has no mass. Give it walls, as Solidify does.")

    repaired = _unite(solid, notes)
    if any(each.had_holes for each in solid):
        _note_holes(repaired.body, triangles, CRACK * size, notes)
    if sheets:
        _note_sheets(repaired.body, triangles, CRACK * size, sheets, notes)
    _note_crossings(repaired.body, notes)
    count = len(repaired.outside.decompose())
    if count > 1:
        notes.append(Note(f"It is {count} separate bodies, taken as one rigid piece. To part them, export each alone."))
    return repaired


def _close(vertices: Floats, shell: Shell) -> _Closed:
    """Span each rim with a fan."""
    used, numbers = np.unique(shell.faces, return_inverse=True)
    points = vertices[used]
    faces = numbers.reshape(-1, 3)
    edges, _, _ = igl.boundary_facets(faces)  # [edge, (from, to)]
    rims = trimesh.graph.connected_component_labels(edges, len(points))[edges[:, 0]]
    _, rims, lengths = np.unique(rims, return_inverse=True, return_counts=True)
    hubs = np.zeros((len(lengths), 3))
    np.add.at(hubs, rims, points[edges[:, 0]] / lengths[rims, None])
    fans: Indices = np.column_stack([edges[:, ::-1], len(points) + rims])
    points = np.vstack([points, hubs])
    faces = np.vstack([faces, fans])

    try:
        body = body_of(points, faces)
    except ManifoldError:
        if not _is_flat(points):
            raise TeeterError("its surface has no inside and outside. Recalculate its normals, or remesh it.") from None
        body = Manifold()
    faced_inwards = body.volume() < 0
    if faced_inwards:
        body = body_of(points, faces[:, ::-1])
    return _Closed(body, faced_inwards if shell.has_side else None, had_holes=len(fans) > 0)


def _is_flat(points: Floats) -> bool:
    widest, _, thinnest = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return bool(thinnest < SHEET * widest)


def _unite(shells: list[_Closed], notes: list[Note]) -> Repaired:
    """A shell inside the others, which faces the other way, is a cavity."""
    largest, *others = sorted(shells, key=lambda shell: -shell.body.volume())
    body = largest.body
    outside = largest.body
    cavities = 0
    buried = 0
    for shell in others:
        is_within = (shell.body ^ body).volume() > WHOLLY * shell.body.volume()
        is_opposite = {shell.faced_inwards, largest.faced_inwards} == {True, False}
        if is_within and is_opposite:
            body = body - shell.body
            cavities += 1
        elif is_within:
            buried += 1
        else:
            body = body + shell.body
            outside = outside + shell.body
    if largest.faced_inwards:
        notes.append(Note("It was inside out, and has been turned.", routine=True))
    if len(others) > cavities + buried:
        united = len(shells) - cavities - buried
        notes.append(Note(f"United {united} shells. Where they overlap, that counts once.", routine=True))
    if cavities:
        notes.append(Note("It is hollow, and the sealed space within has no mass.", routine=True))
    if buried:
        mend = "If it is a cavity, turn its normals to face into that."
        notes.append(Note(f"A shell lies wholly within another, and was taken as solid. {mend}"))
    return Repaired(body, outside)


def _note_holes(body: Manifold, triangles: Floats, crack: float, notes: list[Note]) -> None:
    """A fan counts only where it shows: not inside another shell, nor on faces of the file's own."""
    mesh = mesh_of(body)
    is_new = Nearest(loose(triangles)).distances(mesh.triangles_center) > crack
    share = mesh.area_faces[is_new].sum() / mesh.area
    if share > MOST_OPEN:
        problem = f"{share:.0%} of its surface is missing, so its mass is unknown"
        raise TeeterError(f"{problem}. Close it, or if it is a thin wall give it a thickness, as Solidify does.")
    if share > SLIT:
        notes.append(Note(f"Closed holes in its surface ({100 * share:.2g}% of it), and took all within as solid."))


def _note_sheets(body: Manifold, triangles: Floats, crack: float, sheets: int, notes: list[Note]) -> None:
    """Likewise, a sheet counts only where it stands out of the body."""
    areas = areas_of(triangles)
    is_left_out = Gauge(body).outside(triangles.mean(axis=1)) > crack
    share = areas[is_left_out].sum() / areas.sum()
    if share > MOST_OPEN and sheets > MOST_SHEETS:
        raise TeeterError(LOOSE)
    if share > SLIT:
        notes.append(Note(f"Left out flat sheets, which have no thickness ({100 * share:.2g}% of its surface)."))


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
