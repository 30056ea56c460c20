"""Splitting a body into few convex parts that fit it, because those are all that a physics engine can collide."""

import heapq
import math
from collections.abc import Callable
from typing import NamedTuple

import coacd
import numpy as np
import trimesh
from manifold3d import Manifold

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
"""A plane needs no cut if the body reaches less far beyond it (mm): that is the gap at which pieces touch."""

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
        smaller = _cut_along(block, least_area)
        room = MOST_BLOCKS - len(done) - len(waiting)
        if 1 < len(smaller) <= room:
            waiting += smaller
        else:
            done.append(block)
    return done


def _cut_along(block: Manifold, least_area: float) -> list[Manifold]:
    plane = _sunken_flat(block, least_area)
    if plane is None:
        return [block]
    return connected(block.split_by_plane(plane.normal, plane.distance + HAIR))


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
"""Parts before they are joined again. So many take about two minutes, and are too slow to simulate."""

SEARCH = {"mcts_nodes": 8, "mcts_iterations": 20, "mcts_max_depth": 2, "resolution": 400}
"""How hard CoACD looks for its cuts. Its defaults take ten times as long, for about as many parts after joining."""

THRESHOLDS = (1.5, 1.0, 0.6)
"""CoACD is given these in turn, times how far the part stands out, until it cuts."""

SHRUNK = 0.99
"""A cut is of use only if it leaves no part with more than this share of the volume."""


def split(body: Manifold, gauge: Gauge, fit: float, progress: Callable[[float], None]) -> list[Manifold]:
    """Convex parts that cover it, and stand out by at most `fit` (mm). `progress` is told the share that is done."""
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
            stands_out = gauge.most(hull)
            if stands_out > fit:
                progress(done / body.volume())
                waiting += _cut(part, stands_out)
            else:
                hulls.append(hull)
                done += part.volume()
        found += _join(hulls, gauge, fit)
    return found


def _cut(part: Manifold, stands_out: float) -> list[Manifold]:
    coacd.set_log_level("off")
    mesh = mesh_of(part)
    for threshold in THRESHOLDS:
        found = coacd.run_coacd(
            coacd.Mesh(mesh.vertices, mesh.faces),
            threshold * stands_out,
            real_metric=True,
            preprocess_mode="off",
            merge=False,
            seed=1,
            **SEARCH,
        )
        # Its threads finish in any order.
        corners = sorted((corners for corners, _ in found), key=lambda corners: corners.tobytes())
        parts = connected([part ^ Manifold.hull_points(each) for each in corners])
        if _holes(parts) > _holes([part]):
            break  # It has sliced a tube into rings, and would go on so for hundreds of parts.
        if parts and max(each.volume() for each in parts) < SHRUNK * part.volume():
            return parts
    return _halves(part)


def _halves(part: Manifold) -> list[Manifold]:
    """Across its longest side, unless another cut leaves fewer holes."""
    low, high = bounds_of(part)
    middle = (low + high) / 2
    longest_first = np.eye(3)[np.argsort(low - high, kind="stable")]
    cuts = [connected(part.split_by_plane(normal, normal @ middle)) for normal in longest_first]
    return min(cuts, key=_holes)


def _holes(parts: list[Manifold]) -> int:
    """Those that go right through, as a ring's does."""
    return sum(part.genus() for part in parts)


def _join(hulls: list[Manifold], gauge: Gauge, fit: float) -> list[Manifold]:
    """Those neighbours first whose common hull adds the least."""
    parts: dict[int, Manifold] = {}
    offers: list[tuple[float, int, int, Manifold]] = []

    def add(number: int, hull: Manifold) -> None:
        for other, neighbour in parts.items():
            if _boxes_meet(hull, neighbour):
                both = Manifold.batch_hull([hull, neighbour])
                swelling = (both.volume() - hull.volume() - neighbour.volume()) / both.surface_area()
                heapq.heappush(offers, (swelling, number, other, both))
        parts[number] = hull

    for number, hull in enumerate(hulls):
        add(number, hull)
    while offers:
        swelling, first, second, both = heapq.heappop(offers)
        if first in parts and second in parts and swelling < fit and gauge.most(both) <= fit:
            number = max(parts) + 1
            del parts[first], parts[second]
            add(number, both)
    return list(parts.values())


def _boxes_meet(first: Manifold, second: Manifold) -> bool:
    low, high = bounds_of(first)
    other_low, other_high = bounds_of(second)
    return bool((low < other_high + FIN).all() and (other_low < high + FIN).all())
