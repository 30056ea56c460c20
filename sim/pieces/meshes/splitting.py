"""Splitting a body into few convex parts that fit it, because those are all that a physics engine can collide.

Lengths are in millimetres of a body that has been scaled to `shaping.WORKING_SIZE`.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import trimesh
from manifold3d import Manifold
from scipy.spatial import ConvexHull

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import FIN, Gauge, bounds_of, connected, mesh_of
from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats

# Cutting along its large flat faces, so that no convex part spans one

LARGE = 0.015
"""A flat face with this share of the whole surface is one that things may rest on."""

PROBES = 1000
"""Flat faces are looked for at so many points. Some fifteen of them fall on the smallest that counts."""

PARALLEL = math.cos(math.radians(0.5))
IN_PLANE = 0.02
"""Triangles lie in one plane if their normals have this cosine, and they are this near to it (mm). That allows for a
tilted face in a text file with few digits."""

HAIR = 1e-5
"""A cut passes this far above a face (mm), so that rounding leaves none of the face on the other side."""

BEYOND = 0.1
"""A plane needs no cut if the body reaches less far beyond it. On a toy, pieces touch across a wider gap."""

MOST_BLOCKS = 64
"""No cut may leave more. Each is at least one convex part whatever the fit, so a studded plate would have hundreds."""


class _Plane(NamedTuple):
    normal: Floats
    distance: float


def cut_along_flats(body: Manifold) -> list[Manifold]:
    """Blocks that make up the body. Each turn finishes one or adds to their limited number, so this always ends."""
    least_area = LARGE * body.surface_area()
    done: list[Manifold] = []
    waiting = [body]
    while waiting:
        block = waiting.pop()
        plane = _sunken_flat(block, least_area)
        smaller = connected(_halves(block, plane)) if plane else []
        room = MOST_BLOCKS - len(done) - len(waiting)
        if 1 < len(smaller) <= room:
            waiting += smaller
        else:
            done.append(block)
    return done


def _halves(body: Manifold, plane: _Plane) -> Any:
    return body.split_by_plane(plane.normal, plane.distance + HAIR)


def _sunken_flat(block: Manifold, least_area: float) -> _Plane | None:
    """The plane of the largest flat face beyond which some of the block lies."""
    mesh = mesh_of(block)
    for flat in _large_flats(mesh, least_area):
        normal = trimesh.unitize(mesh.area_faces[flat] @ mesh.face_normals[flat])
        distance = float((mesh.triangles[flat] @ normal).max())
        if (mesh.vertices @ normal).max() > distance + BEYOND:
            return _Plane(normal, distance)
    return None


def _large_flats(mesh: trimesh.Trimesh, least_area: float) -> list[Indices]:
    """The triangles of each, largest first. One flat face may be listed several times."""
    normals = mesh.face_normals
    centres = mesh.triangles_center
    areas = mesh.area_faces
    _, probed = trimesh.sample.sample_surface(mesh, PROBES, seed=0)
    flats = []
    for face in np.unique(probed):
        parallel = np.flatnonzero(normals @ normals[face] > PARALLEL)
        heights = (centres[parallel] - centres[face]) @ normals[face]
        flat = parallel[abs(heights) < IN_PLANE]
        if areas[flat].sum() >= least_area:
            flats.append(flat)
    return sorted(flats, key=lambda flat: -areas[flat].sum())


# Splitting

MOST_CUT = 1000
"""Parts before they are joined again. More are too slow to simulate."""

CONVEX = 0.999
"""A shell that fills this share of its hull is a part as it is."""

ROUGH = 1 / 12
ROUGH_FACES = 200
"""Cuts are tried on a copy that strays by this share of the dent, if the part has more faces than this."""

FANNED = 6
CREASES = 4
SHARES = (0.25, 0.5, 0.75)
"""The cuts that are tried: so many through the deepest dent, along so many creases, and here across each axis."""

SHRUNK = 0.99
"""A cut is of use only if it leaves no part with more than this share of the volume."""

WORST_COST = 0.5
HOLE_COST = 0.3
"""A cut costs the air in its parts' hulls, as a share of what there was. The worst part counts so much more, and each
hole so much. Without that, a tube is sliced into hundreds of rings."""


MOST_HEIGHTS = 5_000_000
"""The deepest dent is sought among at most so many pairs of a point and a face of the hull, to bound the memory."""


def split(
    body: Manifold, shells: list[Manifold], gauge: Gauge, fit: float, progress: Callable[[float], None]
) -> list[Manifold]:
    """Convex parts that cover a union of shells, and stand out by at most `fit`. `progress` is told the share done."""
    are_simpler = 1 < len(shells) <= MOST_CUT and sum(shell.num_tri() for shell in shells) < 2 * body.num_tri()
    if are_simpler and all(shell.volume() > CONVEX * shell.hull().volume() for shell in shells):
        return [shell.hull() for shell in shells]

    found: list[Manifold] = []
    done = 0.0
    for block in cut_along_flats(body):
        hulls: list[Manifold] = []
        waiting = [block]
        while waiting:
            if len(found) + len(hulls) + len(waiting) > MOST_CUT:
                raise TeeterError(f"a fit this close takes over {MOST_CUT:,} convex parts. Give it a larger fit.")
            part = waiting.pop()
            hull = part.hull()
            stands_out = gauge.most(hull, fit)
            if stands_out > fit:
                progress(done / body.volume())
                waiting += _cut(part, stands_out)
            else:
                hulls.append(hull)
                done += part.volume()
        found += _join(hulls, gauge, fit)
    return found


def _cut(part: Manifold, stands_out: float) -> list[Manifold]:
    rough = part.simplify(ROUGH * stands_out) if part.num_tri() > ROUGH_FACES else part
    if rough.volume() < part.volume() / 2:  # It was too thin for that.
        rough = part
    air = max(FIN, rough.hull().volume() - rough.volume())

    def cost(plane: _Plane) -> float:
        parts = [each for half in _halves(rough, plane) for each in half.decompose()]
        if not parts or max(each.volume() for each in parts) > SHRUNK * rough.volume():
            return math.inf
        airs = [each.hull().volume() - each.volume() for each in parts]
        return float((sum(airs) + WORST_COST * max(airs)) / air + HOLE_COST * sum(each.genus() for each in parts))

    parts = connected(_halves(part, min(_cuts_to_try(mesh_of(rough)), key=cost)))
    if all(each.volume() <= SHRUNK * part.volume() for each in parts):
        return parts
    low, high = bounds_of(part)  # Halving its longest side always comes to an end.
    axis = np.eye(3)[np.argmax(high - low)]
    return connected(_halves(part, _Plane(axis, axis @ (low + high) / 2)))


def _cuts_to_try(mesh: trimesh.Trimesh) -> Iterator[_Plane]:
    low, high = mesh.bounds
    yield from (_Plane(axis, axis @ (low + share * (high - low))) for share in SHARES for axis in np.eye(3))

    edges = mesh.vertices[mesh.face_adjacency_edges]  # [edge, end, (x, y, z)]
    points = np.vstack([edges.mean(axis=1), mesh.vertices])
    lids = ConvexHull(mesh.vertices, qhull_options="QJ").equations
    lids = lids[:: math.ceil(len(lids) * len(points) / MOST_HEIGHTS)]
    heights = points @ lids[:, :3].T + lids[:, 3]  # [point, lid]
    depths = -heights.max(axis=1)
    outwards = lids[heights[depths.argmax()].argmax(), :3]
    _, _, (_, first, second) = np.linalg.svd(outwards[None])
    fanned = [math.cos(turn) * first + math.sin(turn) * second for turn in np.arange(FANNED) * np.pi / FANNED]
    yield from (_Plane(normal, normal @ points[depths.argmax()]) for normal in (*fanned, outwards, *np.eye(3)))

    lengths = np.linalg.norm(edges[:, 0] - edges[:, 1], axis=1)
    creases = mesh.face_adjacency_angles * ~mesh.face_adjacency_convex * lengths * depths[: len(edges)]
    for edge in np.argsort(-creases)[: min(CREASES, (creases > 0).sum())]:
        one, other = mesh.face_normals[mesh.face_adjacency[edge]]
        normals = (one, other, trimesh.unitize(one - other))
        yield from (_Plane(normal, normal @ points[edge]) for normal in normals if normal.any())


def _join(hulls: list[Manifold], gauge: Gauge, fit: float) -> list[Manifold]:
    """Those neighbours first whose common hull adds the least."""
    parts: dict[int, Manifold] = {}
    bounds = np.full((2 * len(hulls), 2, 3), np.nan)  # Of each by its number, while it is a part.
    offers: list[tuple[float, int, int, Manifold]] = []

    def add(number: int, hull: Manifold) -> None:
        low, high = bounds_of(hull)
        for other in np.flatnonzero(((low < bounds[:, 1] + FIN) & (bounds[:, 0] < high + FIN)).all(axis=1)).tolist():
            neighbour = parts[other]
            both = Manifold.batch_hull([hull, neighbour])
            swelling = (both.volume() - hull.volume() - neighbour.volume()) / both.surface_area()
            if swelling < fit:
                heapq.heappush(offers, (swelling, number, other, both))
        parts[number] = hull
        bounds[number] = low, high

    for number, hull in enumerate(hulls):
        add(number, hull)
    numbers = count(len(hulls))
    while offers:
        _, first, second, both = heapq.heappop(offers)
        if first in parts and second in parts and gauge.most(both, fit) <= fit:
            del parts[first], parts[second]
            bounds[[first, second]] = np.nan
            add(next(numbers), both)
    return list(parts.values())
