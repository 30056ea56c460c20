"""From loose triangles to one closed body, with a note of all that had to be assumed."""

from typing import NamedTuple

import igl
import numpy as np
import trimesh
from manifold3d import Manifold, ManifoldError

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import Gauge, Nearest, body_of, bounds_of, mesh_of
from sim.pieces.meshes.triangles import (
    CRACK,
    LOOSE,
    Indices,
    Shell,
    areas_of,
    has_open_edge,
    is_sheet,
    loose,
    shells_of,
)
from sim.pieces.piece import Floats
from sim.pieces.units import Note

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

TANGLED = "it has inner walls, and faces that point both ways, so its inside is unclear. Unite its parts, or remesh it."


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
    # Shells that touch can be told apart only while they face outwards.
    is_inside_out = _signed_volume(triangles) < 0
    vertices, shells = shells_of(triangles[:, ::-1] if is_inside_out else triangles)
    closed = [_close(vertices, shell) for shell in shells]
    solid = [each for each in closed if each.body.volume() > SHEET * size * each.body.surface_area()]
    sheets = len(closed) - len(solid)
    if not solid and sheets > MOST_SHEETS:
        raise TeeterError(LOOSE)
    if not solid:
        raise TeeterError("it is a surface with no thickness, so it has no mass. Give it walls, as Solidify does.")

    solid.sort(key=lambda each: -each.body.volume())
    largest = solid[0]
    if largest.faced_inwards is not None and largest.faced_inwards != is_inside_out:
        notes.append(Note("It was inside out, and has been turned.", routine=True))
    repaired = _unite(solid, notes)

    had_holes = any(each.had_holes for each in solid)
    added = _share_added(repaired.body, triangles, CRACK * size) if had_holes else 0
    left_out = _share_left_out(repaired.body, triangles, CRACK * size) if sheets else 0
    if max(added, left_out) > SLIT and not has_open_edge(np.vstack([shell.faces for shell in shells])):
        raise TeeterError(TANGLED)  # The file has neither holes nor sheets, so its faces were sorted wrongly.
    _note_holes(added, notes)
    _note_sheets(left_out, sheets, notes)
    _note_crossings(repaired.body, notes)
    count = len(repaired.outside.decompose())
    if count > 1:
        notes.append(
            Note(f"It is {count} separate bodies, taken as one rigid piece. To separate them, export each alone.")
        )
    return repaired


def _signed_volume(triangles: Floats) -> float:
    """It is negative if they face inwards."""
    centred = triangles - triangles.mean(axis=(0, 1))
    return float(np.linalg.det(centred).sum() / 6)


def _close(vertices: Floats, shell: Shell) -> _Closed:
    used, numbers = np.unique(shell.faces, return_inverse=True)
    points = vertices[used]
    faces = numbers.reshape(-1, 3)
    hubs, fans = _fans(points, faces)
    points = np.vstack([points, hubs])
    faces = np.vstack([faces, fans])

    try:
        body = body_of(points, faces)
    except ManifoldError:
        if not is_sheet(points, SHEET):
            raise TeeterError("its surface has no inside and outside. Recalculate its normals, or remesh it.") from None
        body = Manifold()
    faced_inwards = body.volume() < 0
    if faced_inwards:
        body = body_of(points, faces[:, ::-1])
    return _Closed(body, faced_inwards if shell.has_side else None, had_holes=len(fans) > 0)


def _fans(points: Floats, faces: Indices) -> tuple[Floats, Indices]:
    """A new point in the middle of each hole, and the faces that join its rim to that. The new points come last."""
    edges, _, _ = igl.boundary_facets(faces)  # [edge, (from, to)]
    starts = edges[:, 0]
    labels = trimesh.graph.connected_component_labels(edges, len(points))  # [point]
    _, holes, edge_counts = np.unique(labels[starts], return_inverse=True, return_counts=True)  # [edge], [hole]
    hubs = np.zeros((len(edge_counts), 3))
    np.add.at(hubs, holes, points[starts] / edge_counts[holes, None])
    return hubs, np.column_stack([edges[:, ::-1], len(points) + holes])


def _unite(shells: list[_Closed], notes: list[Note]) -> Repaired:
    """They come largest first. A shell inside the others, which faces the other way, is a cavity."""
    largest, *others = shells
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
    united = len(shells) - cavities - buried
    if united > len(outside.decompose()):
        notes.append(Note(f"United {united} shells. Where they overlap, that counts once.", routine=True))
    if cavities:
        notes.append(Note("It is hollow, and the sealed space within has no mass.", routine=True))
    if buried:
        advice = "If it is a cavity, turn its normals to face into that."
        notes.append(Note(f"A shell lies wholly within another, and was taken as solid. {advice}"))
    return Repaired(body, outside)


def _share_added(body: Manifold, triangles: Floats, crack: float) -> float:
    """Of the body's surface. A fan counts only where it shows: not inside another shell, nor on the file's faces."""
    mesh = mesh_of(body)
    is_new = Nearest(loose(triangles)).distances(mesh.triangles_center) > crack
    return float(mesh.area_faces[is_new].sum() / mesh.area)


def _share_left_out(body: Manifold, triangles: Floats, crack: float) -> float:
    """Of the file's surface. A sheet counts only where it stands out of the body."""
    areas = areas_of(triangles)
    is_left_out = Gauge(body).outside(triangles.mean(axis=1)) > crack
    return float(areas[is_left_out].sum() / areas.sum())


def _note_holes(share: float, notes: list[Note]) -> None:
    if share > MOST_OPEN:
        problem = f"{share:.0%} of its surface is missing, so its mass is unknown"
        raise TeeterError(f"{problem}. Close it, or if it is a thin wall give it a thickness, as Solidify does.")
    if share > SLIT:
        notes.append(Note(f"Closed holes in its surface ({100 * share:.2g}% of it), and treated the inside as solid."))


def _note_sheets(share: float, sheets: int, notes: list[Note]) -> None:
    if share > MOST_OPEN and sheets > MOST_SHEETS:
        raise TeeterError(LOOSE)
    if share > SLIT:
        notes.append(Note(f"Left out flat sheets, which have no thickness ({100 * share:.2g}% of its surface)."))


def _note_crossings(body: Manifold, notes: list[Note]) -> None:
    """A sound surface winds once round a point inside it. Any other number counts that point's mass wrongly."""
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
