"""Which pieces are inside one another, for many pairs at once: what `require_apart` asks of one layout."""

from collections.abc import Sequence

import numpy as np
import shapely

from sim.pieces.outlines import edges, polygons
from sim.pieces.piece import Piece
from sim.statics.grid import Grids, Groups, grid, split
from sim.statics.plane import Bools, Ints, Placements, Points, cross, flat, own_core

STRETCH = 0.25
"""A rim is cut into stretches no longer than this share of its piece's radius. It affects only the speed."""

NEAR = 0.51
"""An edge that crosses a stretch is within this share of its length from its middle: a half, and 2% for being askew."""


class Cores:
    """Some pieces' cores. Two overlap if their rims cross, or else if one has a part wholly inside the other."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._cores = np.array([own_core(piece) for piece in pieces])
        shapely.prepare(self._cores)
        grids = []
        longest = []
        stretches = []
        samples = []
        for core in self._cores:
            rims = [flat(edges(part)) for part in polygons(core)]  # Each is [edge, end].
            start, end = np.concatenate(rims).T
            limit = STRETCH * abs(start).max()
            _, first, last = split(start, end, np.ceil(abs(end - start) / limit).astype(np.intp))
            grids.append(grid(start, end, NEAR * limit))
            longest.append(limit)
            stretches.append(np.stack([(first + last) / 2, (last - first) / 2]))
            samples.append([rim[0, 0] for rim in rims])
        self._grids = Grids(grids)
        self._longest = np.array(longest)
        self._stretches_by_kind = Groups([each.shape[1] for each in stretches])
        self._middles, self._halves = np.concatenate(stretches, axis=1)
        self._samples_by_kind = Groups([len(each) for each in samples])
        self._samples = np.concatenate(samples)

    def overlap(self, placements: Placements, first: Ints, second: Ints) -> Bools:
        """For each pair of indices into the placements."""
        # A grid is made for stretches no longer than its own piece's, so the smaller piece supplies them.
        first_is_smaller = self._longest[placements.kind[first]] < self._longest[placements.kind[second]]
        small = placements.take(np.where(first_is_smaller, first, second))
        large = placements.take(np.where(first_is_smaller, second, first))
        return self._rims_cross(small, large) | self._is_inside(small, large) | self._is_inside(large, small)

    def _rims_cross(self, small: Placements, large: Placements) -> Bools:
        seen = _seen_from(large, small)
        pair, stretch = self._stretches_by_kind.members(seen.kind)
        middles = seen.carry(pair, self._middles[stretch])
        found, edge = self._grids.edges_near(large.kind[pair], middles)

        pair = pair[found]
        half = seen.turn(pair, self._halves[stretch[found]])
        start = self._grids.start[edge] - middles[found]
        end = self._grids.end[edge] - middles[found]
        edge_straddles = cross(half, start) * cross(half, end) <= 0
        stretch_straddles = abs(cross(start, end)) < abs(cross(half, end - start))
        return np.bincount(pair[edge_straddles & stretch_straddles], minlength=len(seen.kind)) > 0

    def _is_inside(self, inner: Placements, outer: Placements) -> Bools:
        """One point of each part tells, so long as the rims do not cross."""
        seen = _seen_from(outer, inner)
        pair, sample = self._samples_by_kind.members(seen.kind)
        points = seen.carry(pair, self._samples[sample])
        inside = shapely.intersects_xy(self._cores[outer.kind[pair]], points.real, points.imag)
        return np.bincount(pair[inside], minlength=len(seen.kind)) > 0


def _seen_from(viewer: Placements, other: Placements) -> Placements:
    """Each other placement in the axes of its viewer, even where being askew has sheared those a little."""
    area = cross(viewer.right, viewer.up)

    def in_axes(vectors: Points) -> Points:
        return cross(vectors, viewer.up) / area + 1j * (cross(viewer.right, vectors) / area)

    return Placements(other.kind, in_axes(other.centre - viewer.centre), in_axes(other.right), in_axes(other.up))
