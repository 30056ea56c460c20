"""Splitting a body into few convex parts that fit it, because those are all that a physics engine can collide.

CoACD's own threshold is no distance: it gives a cup ten times the parts that a fit needs. So it is asked only for the
next few cuts of whichever part still stands out too far, and parts that fit as one are joined again afterwards.
"""

import heapq
from collections.abc import Callable

import coacd
import numpy as np
from manifold3d import Manifold

from sim.errors import TeeterError
from sim.pieces.meshes.bodies import FIN, bounds_of, connected, mesh_of
from sim.pieces.meshes.flats import cut_along_flats
from sim.pieces.meshes.gauge import Gauge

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
