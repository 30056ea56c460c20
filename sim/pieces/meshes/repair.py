"""From loose triangles to one closed body, with a note of all that had to be assumed."""

import math
from typing import NamedTuple

import igl
import numpy as np
import trimesh
from manifold3d import Manifold, ManifoldError

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import Gauge, Nearest, body_of, bounds_of, mesh_of, union
from sim.pieces.meshes.triangles import CRACK, LOOSE, Indices, Shell, has_open_edge, is_sheet, loose, shells_of
from sim.pieces.piece import Floats
from sim.pieces.recipe import AXES
from sim.pieces.solid import areas
from sim.pieces.units import Note

SHEET = 1e-4
"""A shell that is thinner on average, as a share of the size, holds nothing."""

MOST_SHEETS = 50
"""More are no floor or fins, but a surface that has come apart."""

SLIT = 1e-4
"""Holes or sheets that make up a smaller share of the surface change nothing, and are not worth a word."""

MOST_OPEN = 0.2
"""With a larger share missing, it is a sheet rather than a body with holes. A cube without its lid lacks a sixth."""

MOST_WITH_UNDERSIDE = 0.45
"""A sheet and its lid are each a half."""

WHOLLY = 0.999
"""A shell with this share of its volume in others lies inside them."""

PROBES = 50_000
"""So many points are tested for being inside it twice."""

NOTED_TWICE = 0.002
MOST_TWICE = 0.03
"""Shares of the volume that a surface which passes through itself may count twice: unremarked, and at all."""

TANGLED = "it has inner walls, and faces that point both ways, so its inside is unclear. Unite its parts, or remesh it."


GRID_POINTS = 400_000
DOUBT = 0.25
"""A tangled mesh is sampled at so many points. One is in doubt if the faces wind round it half a time, within this."""

SPECK = 1e-3
"""A separate body with less than this share of the largest one's volume is dust that a scanner saw."""

LID = 0.1
FLOOR_DEPTH = 0.015
FLOOR = 0.2
"""A scan has a floor if a hole of the first share of its surface is so shallow (as a share of the size) over so much of
its area."""

FACING = 0.7
"""Faces point one way if they have this cosine with it."""


class Repaired(NamedTuple):
    body: Manifold
    """What has mass."""
    outside: Manifold
    """The same with its sealed cavities filled, for nothing can touch those."""
    shells: list[Manifold]
    """Whose union that is."""
    patches: Floats
    """For each face that closes a hole: its normal, times its share of the surface."""

    @property
    def added(self) -> float:
        """The share of its surface that the file lacks."""
        return float(np.linalg.norm(self.patches, axis=1).sum())

    def missing(self, up: str) -> float:
        """The same but for its underside, which no scanner sees."""
        shares = np.linalg.norm(self.patches, axis=1)
        is_underside = (-self.patches @ AXES[up] > FACING * shares) & (shares.sum() < MOST_WITH_UNDERSIDE)
        return float(shares[~is_underside].sum())

    def require_enough(self, *ups: str) -> None:
        """Of its surface, with any one of these axes up."""
        if min(map(self.missing, ups)) > MOST_OPEN:
            problem = f"{self.added:.0%} of its surface is missing, so its mass is unknown"
            advice = "Close it, or if it is a thin wall give it a thickness, as Solidify does."
            raise TeeterError(f"{problem}. {advice} If the hole is its underside, say which axis is up.")


class _Closed(NamedTuple):
    body: Manifold
    """It faces outwards."""
    faced_inwards: bool | None
    """None if the file does not say."""
    lids: Floats
    """The triangles that close its holes."""


class _TangledError(TeeterError):
    """Its faces cannot be sorted into shells."""


def repair(triangles: Floats, notes: list[Note]) -> Repaired:
    """The triangles are [triangle, corner, (x, y, z)]."""
    told = len(notes)
    try:
        return _from_shells(triangles, notes)
    except _TangledError:
        if (remeshed := _remeshed(triangles)) is None:
            raise
    notes[told:] = [Note("Its faces are tangled, so it was remeshed. Its mass and its corners may be a little out.")]
    return _from_shells(remeshed, [])


def _remeshed(triangles: Floats) -> Floats | None:
    """Round all the points that its faces wind round. None unless they leave little doubt which those are."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    step = (np.prod(high - low) / GRID_POINTS) ** (1 / 3)
    if step < CRACK * max(high - low):
        return None
    x, y, z = (np.arange(start - 1.37 * step, end + 2 * step, step) for start, end in zip(low, high, strict=True))
    points = np.stack(np.meshgrid(z, y, x, indexing="ij"), axis=-1).reshape(-1, 3)[:, ::-1].copy()
    mesh = loose(triangles)
    windings = igl.fast_winding_number(np.array(mesh.vertices), np.array(mesh.faces), points)
    is_inside = windings > 0.5
    if ((abs(windings - 0.5) < DOUBT) | (windings < -DOUBT)).sum() >= MOST_TWICE * is_inside.sum():
        return None
    depths = np.where(is_inside, -1, 1) * np.maximum(Nearest(mesh).distances(points), step / 100)
    vertices, faces, _ = igl.marching_cubes(depths, points, len(x), len(y), len(z), 0)
    is_as_large = math.isclose(_signed_volume(vertices[faces]), _signed_volume(triangles), rel_tol=MOST_TWICE)
    return np.asarray(vertices[faces]) if is_as_large else None  # Else the grid has missed a thin wall.


def _from_shells(triangles: Floats, notes: list[Note]) -> Repaired:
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
    is_open = has_open_edge(np.vstack([shell.faces for shell in shells]))
    if is_open:
        _require_no_floor(largest, triangles, size)
    if largest.faced_inwards is not None and largest.faced_inwards != is_inside_out:
        notes.append(Note("It was inside out, and has been turned.", routine=True))
    body, outside, outer_shells = _unite(solid, notes)
    had_holes = any(len(each.lids) for each in solid)
    patches = _patches(body, triangles, CRACK * size) if had_holes else np.empty((0, 3))
    repaired = Repaired(body, outside, outer_shells, patches)
    added = repaired.added
    left_out = _share_left_out(body, triangles, CRACK * size) if sheets else 0
    if max(added, left_out) > SLIT and not is_open:
        raise _TangledError(TANGLED)  # The file has neither holes nor sheets, so its faces were sorted wrongly.
    repaired.require_enough(*AXES)
    if added > SLIT:
        notes.append(Note(f"Closed holes in its surface ({100 * added:.2g}% of it), and treated the inside as solid."))
    _note_sheets(left_out, sheets, notes)
    _note_crossings(body, notes)
    return _without_specks(repaired, notes)


def _require_no_floor(shell: _Closed, triangles: Floats, size: float) -> None:
    lid = trimesh.triangles.cross(shell.lids).sum(axis=0) / 2 if len(shell.lids) else np.zeros(3)
    lid_area = np.linalg.norm(lid)
    if lid_area < LID * shell.body.surface_area():
        return
    down = lid / lid_area
    heights = np.average(shell.lids.mean(axis=1) @ down, weights=areas(shell.lids)) - triangles.mean(axis=1) @ down
    floor = triangles[abs(heights) < FLOOR_DEPTH * size]
    covered = abs(trimesh.triangles.cross(floor) @ down).sum() / 2 if len(floor) else 0
    is_raised = heights.max() > 4 * FLOOR_DEPTH * size
    if is_raised and covered > FLOOR * lid_area and _faces_up(shell.body, floor, down):
        raise TeeterError("it is attached to a patch of floor. Crop that off in a mesh editor; the hole may stay open.")


def _faces_up(body: Manifold, floor: Floats, down: Floats) -> bool:
    """Whether there is air above most of those triangles, and not the inside of a body with a hole in its bottom."""
    low, high = bounds_of(body)
    above = floor.mean(axis=1) - 2 * FLOOR_DEPTH * max(high - low) * down
    return bool(np.average(np.equal(body.winding_number(above), 0), weights=areas(floor)) > 0.5)


def _without_specks(repaired: Repaired, notes: list[Note]) -> Repaired:
    bodies = repaired.outside.decompose()
    least = SPECK * max(body.volume() for body in bodies)
    specks = [body for body in bodies if 0 < body.volume() < least]
    count = sum(body.volume() >= least for body in bodies)
    if count > 1:
        advice = "To separate them, export each alone."
        notes.append(Note(f"It is {count} separate bodies, taken as one rigid piece. {advice}"))
    if not specks:
        return repaired
    notes.append(Note(f"Left out loose specks that float beside it: {len(specks)}."))
    dust = union(specks)
    shells = [shell for shell in repaired.shells if shell.volume() >= least or not _is_within(shell, dust)]
    return Repaired(repaired.body - dust, repaired.outside - dust, shells, repaired.patches)


def _is_within(shell: Manifold, other: Manifold) -> bool:
    return bool((shell ^ other).volume() > WHOLLY * shell.volume())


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
            raise _TangledError(
                "its surface has no inside and outside. Recalculate its normals, or remesh it."
            ) from None
        body = Manifold()
    faced_inwards = body.volume() < 0
    if faced_inwards:
        body = body_of(points, faces[:, ::-1])
    lids = points[fans[:, ::-1] if faced_inwards else fans]
    return _Closed(body, faced_inwards if shell.has_side else None, lids)


def _fans(points: Floats, faces: Indices) -> tuple[Floats, Indices]:
    """A new point in the middle of each hole, and the faces that join its rim to that. The new points come last."""
    edges, _, _ = igl.boundary_facets(faces)  # [edge, (from, to)]
    starts = edges[:, 0]
    labels = trimesh.graph.connected_component_labels(edges, len(points))  # [point]
    _, holes, edge_counts = np.unique(labels[starts], return_inverse=True, return_counts=True)  # [edge], [hole]
    hubs = np.zeros((len(edge_counts), 3))
    np.add.at(hubs, holes, points[starts] / edge_counts[holes, None])
    return hubs, np.column_stack([edges[:, ::-1], len(points) + holes])


def _unite(shells: list[_Closed], notes: list[Note]) -> tuple[Manifold, Manifold, list[Manifold]]:
    """As in `Repaired`. They come largest first. One inside the others, which faces the other way, is a cavity."""
    largest = shells[0]
    body = largest.body
    outer = [largest.body]
    cavities = 0
    buried = 0
    lows, highs = np.array([bounds_of(shell.body) for shell in shells]).swapaxes(0, 1)
    for number, shell in enumerate(shells[1:], 1):
        # Manifold unites many at once far more quickly, unless it is asked about each step.
        could_hold_it = np.flatnonzero(((lows <= lows[number]) & (highs >= highs[number])).all(axis=1)[:number])
        is_opposite = {shell.faced_inwards, largest.faced_inwards} == {True, False}
        is_suspect = is_opposite or any(_is_within(shell.body, shells[other].body) for other in could_hold_it)
        is_within = is_suspect and _is_within(shell.body, body)
        if is_within and is_opposite:
            body = body - shell.body
            cavities += 1
        elif is_within:
            buried += 1
        else:
            body = body + shell.body
            outer.append(shell.body)

    outside = union(outer) if cavities else body
    if len(outer) > len(outside.decompose()):
        notes.append(Note(f"United {len(outer)} shells. Where they overlap, that counts once.", routine=True))
    if cavities:
        notes.append(Note("It is hollow, and the sealed space within has no mass.", routine=True))
    if buried:
        advice = "If it is a cavity, turn its normals to face into that."
        notes.append(Note(f"A shell lies wholly within another, and was taken as solid. {advice}"))
    return body, outside, outer


def _patches(body: Manifold, triangles: Floats, crack: float) -> Floats:
    """A fan counts only where it shows: not inside another shell, nor on the file's faces."""
    mesh = mesh_of(body)
    is_new = Nearest(loose(triangles)).distances(mesh.triangles_center) > crack
    return np.asarray(mesh.triangles_cross[is_new] / 2 / mesh.area)


def _share_left_out(body: Manifold, triangles: Floats, crack: float) -> float:
    """Of the file's surface. A sheet counts only where it stands out of the body."""
    is_left_out = Gauge(body).outside(triangles.mean(axis=1)) > crack
    return float(np.average(is_left_out, weights=areas(triangles)))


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
