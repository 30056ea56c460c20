"""A placed piece as convex parts, and which of their touches are on its true surface."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sphere
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Placed
from sim.stack.pose import Pose
from sim.stack.silhouette import CACHED_PIECES
from sim.statics.contacts import FLUSH
from sim.statics.hull import Hull
from sim.statics.program import tangents
from sim.statics.rounds import Ball, Drum

UNDER_TABLE = 4000.0
"""The table reaches this far down (mm), so that nothing can be under it."""

PRISM_SIDES = 256
"""A cylinder's touches are found on a prism of this many, which strays by under a ten-thousandth of the radius."""

PROBE_RADIUS = 0.05
"""The surface is felt this far around a touch (mm): more than a corner may be past the end of its face."""

PROBES = np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16)
"""The directions in which it is felt, in the plane of the touch."""

LEAST_FLAT = 3
"""A face is in the open if so many probes are. An edge that lies in the plane has only two."""


class Part:
    """A convex part in its piece's own axes. Few are near another piece, so its hull is made on demand."""

    def __init__(self, corners: Floats) -> None:
        self.corners = corners

    @cached_property
    def hull(self) -> Hull:
        return Hull.around(self.corners)


class Shape:
    """A piece in its pose. `exact` is the true form of a round one."""

    def __init__(self, parts: Sequence[Part], pose: Pose, exact: Ball | Drum | None = None) -> None:
        self.exact = exact
        self._parts = parts
        self._pose = pose
        self._hulls: dict[int, Hull] = {}
        if isinstance(exact, Ball):
            corners = [np.array([exact.centre - exact.radius, exact.centre + exact.radius])]
        else:
            turn = pose.rotation.T
            corners = [part.corners @ turn + pose.position for part in parts]
        self.low = np.array([each.min(axis=0) for each in corners])
        self.high = np.array([each.max(axis=0) for each in corners])
        """Each part's bounding box, as [part, 3]."""

    def hull(self, part: int) -> Hull:
        if part not in self._hulls:
            self._hulls[part] = self._parts[part].hull.posed(self._pose)
        return self._hulls[part]

    def nearest(self, part: int, point: Floats) -> Floats:
        return (self.exact or self.hull(part)).nearest(point)

    def can_push(self, part: int, point: Floats, normal: Floats, slack: float) -> bool:
        """Whether the whole piece can, at a point and in a direction in which this part alone could.

        It cannot if another part stands in the way, as at a seam. In a nook the way is barred too, but there an open
        face has that normal. `slack` is how far the normal may be out (radians).
        """
        is_near = ((self.low < point + 2 * PROBE_RADIUS) & (point - 2 * PROBE_RADIUS < self.high)).all(axis=1)
        others = set(np.flatnonzero(is_near).tolist()) - {part}
        if not others:
            return True
        along, across = tangents(normal[None])
        ring = point + PROBE_RADIUS * (PROBES.real[:, None] * along + PROBES.imag[:, None] * across)
        lift = 2 * slack * PROBE_RADIUS * normal
        barred = np.zeros(len(ring), bool)
        for other in others:
            barred |= self.hull(other).outside(ring + lift) < FLUSH
        on_own_face = self.hull(part).outside(ring - lift) < 0
        return not barred.any() or int(np.count_nonzero(on_own_face & ~barred)) >= LEAST_FLAT


def shape_of(placed: Placed) -> Shape:
    piece = placed.piece
    centre = np.array(placed.pose.position, float)
    exact: Ball | Drum | None = None
    if isinstance(piece, Sphere):
        exact = Ball(centre, piece.radius)
    elif isinstance(piece, Cylinder):
        exact = Drum(centre, placed.pose.rotation[:, 2], piece.radius, piece.height)
    return Shape(_parts(piece), placed.pose, exact)


@lru_cache(maxsize=1)
def table_shape() -> Shape:
    corners = product((-TABLE_WIDTH / 2, TABLE_WIDTH / 2), (-TABLE_DEPTH / 2, TABLE_DEPTH / 2), (-UNDER_TABLE, 0))
    return Shape([Part(np.array(list(corners)))], Pose())


@lru_cache(maxsize=CACHED_PIECES)
def _parts(piece: Piece) -> list[Part]:
    if isinstance(piece, Cylinder):
        rim = piece.radius * np.exp(2j * np.pi * np.arange(PRISM_SIDES) / PRISM_SIDES)
        ends = (-piece.height / 2, piece.height / 2)
        return [Part(np.array([(point.real, point.imag, z) for z in ends for point in rim]))]
    return [Part(corners) for corners in piece.parts()]
