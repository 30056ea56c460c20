"""Where there is room for a held piece among others, as they are seen from the front. Points are (x, z)."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
import shapely

from sim.games.assists.silhouette import Figure, figure, silhouette
from sim.pieces.piece import Floats
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.statics.plane import Bools

MARGIN = 0.7
"""A carried piece keeps this far from others (mm)."""

SPACING = 1.5
"""A way is tried at points this far apart (mm). Twice the margin and the thinnest wood are more."""

SLACK = 4.0
"""An aim that is no deeper in another piece (mm) means "beside it", and not "over it"."""

HEADROOM = 3.0
"""It crosses over others with this much to spare (mm)."""

RISE = 20.0
"""Where it must go up, it goes this far before it looks again at the latest (mm)."""

UP = np.array([0.0, 1.0])

WAYS_OUT = [np.array([math.cos(angle), math.sin(angle)]) for angle in np.radians([0, 30, 60, 120, 150, 180])]

NUDGES = np.array(
    sorted(
        (nudge for nudge in product(np.arange(-SLACK, SLACK + 1), repeat=2) if math.hypot(*nudge) <= SLACK),
        key=lambda nudge: (abs(nudge[0]), abs(nudge[1])),
    )
)
"""As [nudge, (x, z)]. Those that keep the x come first, for that decides where a piece comes down."""


class Room:
    """Where the centre of a held piece can be, as it goes from its present turns and depth to those of `then`."""

    def __init__(self, held: Placed, then: Pose, others: Iterable[Figure]) -> None:
        own = figure(held)
        later = figure(replace(held, pose=then))
        front = min(own.front, later.front)
        back = max(own.back, later.back)
        in_line = [other for other in others if other.reaches_between(front, back)]
        self.is_empty = not in_line
        self._others = np.array([other.shape for other in in_line], object)
        self._boxes = shapely.bounds(self._others)  # [other, (left, bottom, right, top)]
        self._now = silhouette(held.piece, held.pose)
        self._then = silhouette(held.piece, then)
        self._is_new_depth = not all(other.reaches_between(own.front, own.back) for other in in_line)
        self._shape = _swept(self._now, self._then)
        _, lowest, _, _ = self._shape.bounds
        self._floor = -lowest - MARGIN
        self._ceiling = self._boxes[:, 3].max(initial=0) - lowest + SPACING
        self._reach = held.piece.reach

    def is_cramped(self, here: Floats) -> bool:
        """Whether the turn, or the change of depth, would take it into another piece."""
        if self._now is self._then and not self._is_new_depth:
            return False
        return bool(self._meets(self._then.buffer(-MARGIN / 2, quad_segs=1), here[None]).any())

    def is_near(self, here: Floats, distance: float) -> bool:
        (shape,) = _copies(self._now, here[None])
        return bool(shapely.dwithin(self._others, shape, distance).any())

    def is_covered(self, here: Floats) -> bool:
        return not self._is_open(self._grazing, here)

    def waypoint(self, here: Floats, target: Floats) -> Floats | None:
        """The end of the first straight stretch of the way. None if it must first get out into the open."""
        beside = self._free_point_near(target)
        if beside is not None and self._is_clear(self._shape, here, beside):
            return beside
        above = self._lowest_from_above(target)
        if self._is_clear(self._shape, here, above):
            return above
        across = np.array([target[0], here[1]])
        if here[1] >= above[1] and self._is_clear(self._shape, here - HEADROOM * UP, across - HEADROOM * UP):
            return across
        return np.asarray(here + RISE * UP) if self._is_open(self._shape, here) else None

    def way_out(self, here: Floats, target: Floats) -> Floats | None:
        """Upwards, or else towards the nearest point from which it can go up. If it must, it brushes past others."""
        for shape in (self._shape, self._grazing):
            if self._is_open(shape, here):
                return np.asarray(here + RISE * UP)
            ways = sorted(WAYS_OUT, key=lambda way: way @ (here - target))
            for distance in (2 * SPACING, *(self._reach * np.array([0.2, 0.5, 1, 2]))):
                ways = [way for way in ways if self._is_clear(shape, here, here + distance * way)]
                for way in ways:
                    if self._is_open(shape, here + distance * way):
                        return np.asarray(here + (distance + SPACING) * way)
        return None

    @cached_property
    def _grazing(self) -> shapely.Geometry:
        return self._now.buffer(-MARGIN, quad_segs=1)

    def _free_point_near(self, target: Floats) -> Floats | None:
        if not self._meets(self._shape, target[None]).any():
            return target
        points = target + NUDGES
        points = points[points[:, 1] >= min(self._floor, target[1])]
        free = points[~self._meets(self._shape, points)]
        return free[0] if len(free) else None

    def _lowest_from_above(self, target: Floats) -> Floats:
        heights = np.arange(target[1], max(self._ceiling, target[1]) + SPACING, SPACING)
        column = np.column_stack([np.full_like(heights, target[0]), heights])
        blocked = column[self._meets(self._shape, column)]
        return blocked[-1] + SPACING * UP if len(blocked) else target

    def _is_open(self, shape: shapely.Geometry, point: Floats) -> bool:
        """To the sky."""
        return self._is_clear(shape, point, np.array([point[0], max(self._ceiling, point[1])]))

    def _is_clear(self, shape: shapely.Geometry, start: Floats, end: Floats) -> bool:
        """The start is not tried, for a piece that has just been taken still touches what it stood on."""
        length = math.dist(start, end)
        shares = np.arange(SPACING, length, SPACING) / length
        return not self._meets(shape, start + np.outer(shares, end - start)).any()

    def _meets(self, shape: shapely.Geometry, centres: Floats) -> Bools:
        """For each of these centres. Boxes round the shapes settle most of them, far sooner."""
        own = (shapely.bounds(shape) + np.tile(centres, 2))[:, None]  # [centre, 1, (left, bottom, right, top)]
        boxes_meet = (own[..., :2] < self._boxes[:, 2:]) & (self._boxes[:, :2] < own[..., 2:])
        meets = np.asarray(boxes_meet.all(axis=2).any(axis=1))
        if meets.any():
            meets[meets] = shapely.intersects(self._others[:, None], _copies(shape, centres[meets])).any(axis=0)
        return meets


@lru_cache(maxsize=2)
def _swept(now: shapely.Geometry, then: shapely.Geometry) -> shapely.Geometry:
    """With the margin, less the corners that add little to it."""
    both = now if now is then else shapely.union(now, then)
    return both.buffer(MARGIN, quad_segs=1).simplify(MARGIN / 4, preserve_topology=False)


def _copies(shape: shapely.Geometry, centres: Floats) -> np.ndarray:
    shifts = np.repeat(centres, shapely.get_num_coordinates(shape), axis=0)
    return np.asarray(shapely.transform(np.full(len(centres), shape), lambda points: points + shifts))
