"""How much a pile can bear: at one point, and from above over all that is exposed."""

import logging
import math
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.pieces.triangles import rasterise
from sim.stack.layout import Layout, loose
from sim.stack.pose import Vector
from sim.statics.balance import Statics
from sim.statics.program import FINE_FACETS, FIRST_EDGES, HARDEST_PULL, cross_3d
from sim.statics.springs import Springs
from sim.statics.squeeze import Holding
from sim.statics.structure import Structure

LIGHT_LOAD = 0.1
ENDLESS = HARDEST_PULL / 2
"""Loads are counted in this share of the pile's weight. What holds so many of those would hold anything."""

LEAST_LOAD = 1e-6
"""In grams. It stands for none."""

SURE = 1.004
"""The springs' answer is found to within this ratio, which is well above the 0.12% of a friction pyramid."""

FIRST_CUT = 1.1
"""If they hold less than the program does, it is mostly by less than this ratio."""

DOWN = np.array([0.0, 0.0, -1.0])

log = logging.getLogger(__name__)


class Loads:
    """Of a structure that balances. The linear program gives the most that it could bear, and springs check that."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self.unit = LIGHT_LOAD * float(structure.bodies.masses[1:].sum())
        self._holding = structure.holding(FINE_FACETS)
        self._holding.unheld()

    def gram(self, id: str, point: Floats, direction: Floats) -> Floats:
        """A load of one, along a unit vector, as [body, (force, moment)]."""
        ids, bodies, *_ = self._structure
        body = ids.index(id)
        load = np.zeros((len(ids), 6))
        load[body] = np.append(direction, cross_3d(point - bodies.centres[body], direction))
        return load

    def at_most(self, gram: Floats) -> tuple[float, Floats | None]:
        """In grams, by the program. And how the bodies then give way, as a `Limit` has it, if they do."""
        limit = self._holding.hardest_pull(self.unit * gram)
        if limit is None:
            return 0.0, None
        return (math.inf, None) if limit.share > ENDLESS else (max(0.0, self.unit * limit.share), limit.motion)

    def checked(self, gram: Floats, most: float) -> float:
        """That answer, or the most that the springs hold if that is less.

        It stands where they cannot tell: beyond their `heaviest`, or if they let slip a pile that balances.
        """
        if not most or self._needs_no_friction(gram, most) or not self._springs.hold_the_weight:
            return most
        too_much = min(most, self._springs.heaviest) / SURE
        if self._springs.hold(too_much * gram):
            return most
        ratio = FIRST_CUT
        while not self._springs.hold(too_much / ratio * gram):
            too_much /= ratio
            ratio *= ratio
            if too_much < LEAST_LOAD:
                return 0.0
        while ratio > SURE:
            ratio = math.sqrt(ratio)
            if not self._springs.hold(too_much / ratio * gram):
                too_much /= ratio
        return too_much / ratio

    def _needs_no_friction(self, gram: Floats, grams: float) -> bool:
        """It then holds however the joints share it out."""
        if gram[:, :2].any() or self._frictionless is None:
            return False
        limit = self._frictionless.hardest_pull(self.unit * gram)
        return limit is not None and limit.share * SURE > min(grams / self.unit, ENDLESS)

    @cached_property
    def _frictionless(self) -> Holding | None:
        """With only the level contacts. None if those do not hold the weight."""
        level = self._structure.level()
        upwards = np.broadcast_to(-DOWN, level.contacts.normals.shape)
        contacts = level.contacts._replace(normals=upwards, frictions=0 * level.contacts.frictions)
        level = level._replace(contacts=contacts)
        if not level.holds(FIRST_EDGES):
            return None
        holding = level.holding(FIRST_EDGES)
        holding.unheld()
        return holding

    @cached_property
    def _springs(self) -> Springs:
        return Springs(self._structure)


def greatest_load(statics: Statics, id: str, point: Floats, direction: Floats) -> float:
    """In grams, along a unit vector. A layout that does not balance bears nothing, but on its fixed pieces."""
    if statics.structure is None or id not in statics.structure.ids:
        return math.inf
    if not statics.balanced:
        return 0.0
    loads = Loads(statics.structure)
    gram = loads.gram(id, point, direction)
    most, _ = loads.at_most(gram)
    return loads.checked(gram, most)


# From above. For one way of giving way, the inverse of the load that it takes is linear in where the load is.
# So each program tells of every point, and what is true at the corners of a region is true within it. The springs
# check each way of giving way once, where it is found.

PIXELS = 160
"""The pile is seen from above with so many along its longer side."""

HIDDEN = 3
"""A point is covered if it lies so many pixels' widths below the highest there."""

CLOSE = 1.02
"""The map's loads are at most this many times the program's, at the corners of each region."""

HEADINGS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]) + np.array([0.013, 0.007])
"""A region's corners are its furthest points these ways. They are a little askew, so that no whole side ties."""

MOST_PROGRAMS = 60
"""For one piece. Only a support that is round needs so many."""


class Spot(NamedTuple):
    grams: float
    point: Vector


class Strength:
    """The greatest downward load wherever a loose piece can be reached from above."""

    def __init__(self, statics: Statics) -> None:
        self._statics = statics
        self._planes: dict[str, list[Floats]] = defaultdict(lambda: [np.zeros(3)])
        """For each piece, the inverse of the load is the greatest of these times (x, y, 1)."""
        self._exposed = self._look_down(statics.layout) if loose(statics.layout) else {}
        if statics.structure is None or not statics.balanced:
            return
        loads = Loads(statics.structure)
        self._endless = loads.unit * ENDLESS
        for number, (id, points) in enumerate(self._exposed.items(), 1):
            log.info("Loading piece %d of %d", number, len(self._exposed))
            self._explore(loads, id, points)

    def at(self, id: str, points: Floats) -> Floats:
        """In grams, at points of a piece. NaN where they are covered."""
        if id not in self._exposed:
            return np.full(len(points), np.nan)
        columns, rows = np.rint((points[:, :2] - self._low) / self._step).astype(int).clip(0, PIXELS + 1).T
        is_exposed = points[:, 2] > self._heights[rows, columns] - HIDDEN * self._step
        return np.where(is_exposed, self._grams(id, points), np.nan)

    @property
    def extremes(self) -> dict[str, tuple[Spot, Spot]]:
        """The weakest and the strongest place of each piece that is exposed."""
        found = {}
        for id, points in self._exposed.items():
            grams = self._grams(id, points)
            best = np.flatnonzero(grams == grams.max())
            central = best[np.linalg.norm(points[best] - points[best].mean(axis=0), axis=1).argmin()]
            weakest, strongest = (
                Spot(float(grams[each]), tuple(points[each].tolist())) for each in (grams.argmin(), central)
            )
            found[id] = weakest, strongest
        return found

    def _look_down(self, layout: Layout) -> dict[str, Floats]:
        corners = np.vstack([placed.corners for placed in layout])[:, :2]
        self._step = np.ptp(corners, axis=0).max() / PIXELS
        self._low = corners.min(axis=0) - 0.37 * self._step  # Or edges would run through the very centres of pixels.
        surfaces = [placed.pose.carry(placed.piece.surface.vertices)[placed.piece.surface.faces] for placed in layout]
        triangles = np.vstack(surfaces)
        seen = rasterise((triangles - (*self._low, 0)) / (self._step, self._step, 1), PIXELS + 2, PIXELS + 2)
        points = seen.blend(triangles)
        self._heights = np.full((PIXELS + 2, PIXELS + 2), -np.inf)
        self._heights.flat[seen.pixels] = points[:, 2]
        owners = np.repeat(np.arange(len(layout)), [len(each) for each in surfaces])[seen.faces]
        return {
            each.id: points[owners == number]
            for number, each in enumerate(layout)
            if number in owners and not each.fixed
        }

    def _grams(self, id: str, points: Floats) -> Floats:
        if not self._statics.balanced:
            return np.zeros(len(points))
        weakness = self._weakness(id, points).max(axis=1)
        grams = np.full(len(points), np.inf)
        np.divide(1, weakness, out=grams, where=weakness * self._endless > 1)
        return grams

    def _weakness(self, id: str, points: Floats) -> Floats:
        """[point, way of giving way], in 1/g."""
        planes = np.array(self._planes[id])
        return np.asarray(points[:, :2] @ planes[:, :2].T + planes[:, 2] + 0.0)

    def _explore(self, loads: Loads, id: str, points: Floats) -> None:
        tried: set[int] = set()
        while len(tried) < MOST_PROGRAMS:
            ways = self._weakness(id, points).argmax(axis=1)
            regions = (np.flatnonzero(ways == way) for way in np.unique(ways))
            corners = [
                int(corner) for each in regions for corner in each[(points[each, :2] @ HEADINGS.T).argmax(axis=0)]
            ]
            untried = [corner for corner in corners if corner not in tried]
            if not untried:
                return
            tried.add(untried[0])
            point = points[untried[0]]
            gram = loads.gram(id, point, DOWN)
            grams, motion = loads.at_most(gram)
            if motion is not None and CLOSE * grams < self._grams(id, point[None])[0]:
                self._add_way(id, point, max(loads.checked(gram, grams), LEAST_LOAD), motion)

    def _add_way(self, loaded: str, point: Floats, grams: float, motion: Floats) -> None:
        """A load does the same work in that motion wherever it is, if it is to cause it."""
        assert self._statics.structure
        ids, bodies, *_ = self._statics.structure
        x, y, _ = bodies.centres.T
        _, _, rise, about_x, about_y, _ = motion.T
        planes = np.column_stack([-about_y, about_x, rise + about_y * x - about_x * y])  # How fast each point rises.
        if work := grams * planes[ids.index(loaded)] @ (*point[:2], 1):
            for id, plane in zip(ids[1:], planes[1:], strict=True):
                self._planes[id].append(plane / work)
