"""Where outlines touch, for many pairs of pieces at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.pieces.piece import Floats, Piece
from sim.statics.plane import Frames, Ints, Points, cross, dot, flat

CELLS = 48
"""Each piece is covered by a grid of this many cells a side, which lists the edges near each."""

OVERRUN = 0.2
"""A corner may be past an edge's end by this share of the gap allowed, so that corner can stand on corner."""

SLACK = 0.09
"""A corner touches only if its sides do not dip towards the edge, but for this (radians for each mm of gap allowed).
For touching pieces that is half a degree. It keeps out the next corners of a curve, which bear nothing."""

WALL = 1e-6
"""A contact whose normal rises less (a sine) is upright but for rounding. It bears weight only if it is squeezed."""


class Contacts(NamedTuple):
    pair: Ints
    """In rising order."""
    point: Points
    normal: Points
    """From the lower piece into the upper."""
    gap: Floats

    def take(self, index: Ints | NDArray[np.bool]) -> "Contacts":
        return Contacts(self.pair[index], self.point[index], self.normal[index], self.gap[index])


class _Shape(NamedTuple):
    corners: Points
    """Rows of the outward corners, and the two directions in which the outline leaves each."""
    start: Points
    along: Points
    length: Floats
    origin: complex
    cell: complex
    cells: Ints
    edges: Ints
    """Edge edges[i] is near cell cells[i]."""


@lru_cache(maxsize=64)
def _shape(piece: Piece, within: float) -> _Shape:
    start, end = flat(piece.edges).T
    along = (end - start) / abs(end - start)
    rings = np.cumsum([len(ring.coords) - 1 for ring in (piece.outline.exterior, *piece.outline.interiors)])
    back = -np.concatenate([np.roll(ring, 1) for ring in np.split(along, rings[:-1])])
    # The outermost cells stay empty: every point that is further out is counted to them.
    low, high = np.reshape(piece.outline.bounds, (2, 2)) + np.array([[-2], [2]]) * within
    cell = (high - low) / (CELLS - 2)
    x, z = (low + cell * (np.indices((CELLS, CELLS)).reshape(2, -1).T - 1)).T
    boxes = shapely.box(x, z, x + cell[0], z + cell[1])
    cells, edges = shapely.STRtree(shapely.linestrings(piece.edges)).query(boxes, "dwithin", within * (1 + OVERRUN))
    corners = np.stack([start, back, along])[:, cross(along, back) > 0]
    return _Shape(corners, start, along, abs(end - start), complex(*(low - cell)), complex(*cell), cells, edges)


class Outlines:
    """Some pieces, prepared for finding where they come within a gap of one another."""

    def __init__(self, pieces: tuple[Piece, ...], within: float) -> None:
        shapes = [_shape(piece, within) for piece in pieces]
        self.within = within
        self.reach = np.array([abs(shape.start).max() for shape in shapes])
        self._corners = np.concatenate([shape.corners for shape in shapes], axis=1)
        self._corner_count = np.array([shape.corners.shape[1] for shape in shapes])
        self._start = np.concatenate([shape.start for shape in shapes])
        self._along = np.concatenate([shape.along for shape in shapes])
        self._length = np.concatenate([shape.length for shape in shapes])
        self._origin = np.array([shape.origin for shape in shapes])
        self._cell = np.array([shape.cell for shape in shapes])
        first_edge = _firsts(np.array([len(shape.start) for shape in shapes]))
        self._edges = np.concatenate([shape.edges + first for shape, first in zip(shapes, first_edge, strict=True)])
        self._edge_count = np.concatenate([np.bincount(shape.cells, minlength=CELLS**2) for shape in shapes])
        self._first_corner, self._first_edge = _firsts(self._corner_count), _firsts(self._edge_count)

    def contacts(self, lower: Frames, upper: Frames) -> Contacts:
        """Between each lower frame and the upper one of the same index."""
        reach = self.reach[lower.kind] + self.reach[upper.kind] + self.within
        near = np.flatnonzero(abs(lower.centre - upper.centre) < reach)
        lower, upper = lower.take(near), upper.take(near)
        down, up = self._corners_on_edges(upper, lower), self._corners_on_edges(lower, upper)
        both = Contacts._make(map(np.concatenate, zip(down, up._replace(normal=-up.normal), strict=True)))
        return both._replace(pair=near[both.pair]).take(np.argsort(both.pair, kind="stable"))

    def _corners_on_edges(self, a: Frames, b: Frames) -> Contacts:
        def seen_from_b(vector: Points) -> Points:
            return dot(vector, b.right) + 1j * dot(vector, b.up)

        centre, right, up = seen_from_b(a.centre - b.centre), seen_from_b(a.right), seen_from_b(a.up)
        pair, corner = _ranges(self._first_corner[a.kind], self._corner_count[a.kind])
        own = self._corners[0, corner]
        point = centre[pair] + own.real * right[pair] + own.imag * up[pair]

        kind = b.kind[pair]
        offset, size = point - self._origin[kind], self._cell[kind]
        x, z = (
            np.clip(cells, 0, CELLS - 1).astype(int) for cells in (offset.real / size.real, offset.imag / size.imag)
        )
        cell = (kind * CELLS + x) * CELLS + z
        near, listed = _ranges(self._first_edge[cell], self._edge_count[cell])
        edge = self._edges[listed]

        on_edge = (point[near] - self._start[edge]) * self._along[edge].conj()
        past = np.maximum(-on_edge.real, on_edge.real - self._length[edge])
        close = (abs(on_edge.imag) < self.within) & (past < OVERRUN * self.within)
        near, normal, gap = near[close], -1j * self._along[edge[close]], -on_edge.imag[close]

        pair, sides = pair[near], self._corners[1:, corner[near]]
        rise = dot(sides.real * right[pair] + sides.imag * up[pair], normal).min(axis=0)
        bears = rise > -SLACK * min(1, self.within)
        pair, point, normal = pair[bears], point[near[bears]], normal[bears]
        point, normal = (v.real * b.right[pair] + v.imag * b.up[pair] for v in (point, normal))
        return Contacts(pair, b.centre[pair] + point, normal, gap[bears])


def _firsts(counts: Ints) -> Ints:
    return np.cumsum(counts) - counts


def _ranges(firsts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The numbers of many ranges in one array, after the index of the range that each is from."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (firsts - _firsts(counts))[owner]
