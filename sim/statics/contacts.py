"""Where outlines touch, for many pairs of pieces at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.pieces.cutout import cutout
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TOUCH_GAP
from sim.stack.silhouette import CACHED_PIECES
from sim.statics.plane import Bools, Ints, Placements, Points, cross, dot, flat

# Which edges of an outline are near a point

FEWEST_CELLS = 12
MOST_CELLS = 48
"""Along each side of a grid. Between these there are two for each edge, so that plain outlines take little memory."""


class Groups:
    """Groups of different sizes that lie one after another in an array."""

    def __init__(self, sizes: Ints | Sequence[int]) -> None:
        self.sizes = np.asarray(sizes, dtype=np.intp)
        self.firsts = self.sizes.cumsum() - self.sizes

    def members(self, groups: Ints) -> tuple[Ints, Ints]:
        """For every member of these groups: where its group is in `groups`, and where it is in the array."""
        sizes = self.sizes[groups]
        owner = np.arange(len(groups)).repeat(sizes)
        starts = sizes.cumsum() - sizes
        return owner, np.arange(len(owner)) + (self.firsts[groups] - starts).repeat(sizes)


class Grid(NamedTuple):
    """Cells that cover one outline, each with a list of the edges near it."""

    start: Points
    """[edge]"""
    end: Points
    """[edge]"""
    side: int
    """How many cells there are along x, and along z."""
    origin: complex
    cell: complex
    """A cell's width and height."""
    counts: Ints
    """[cell], column after column: the length of its list."""
    listed: Ints
    """All the lists, one after another."""


def split(start: Points, end: Points, parts: Ints) -> tuple[Ints, Points, Points]:
    """Cut each edge into so many equal parts. Gives each part's edge, start and end."""
    edges = Groups(parts)
    edge, part = edges.members(np.arange(len(parts)))
    step = ((end - start) / parts)[edge]
    first = start[edge] + (part - edges.firsts[edge]) * step
    return edge, first, first + step


def grid(start: Points, end: Points, within: float) -> Grid:
    """Each cell lists all edges that come `within` so many millimetres of it, and perhaps a few more."""
    side = min(max(2 * len(start), FEWEST_CELLS), MOST_CELLS)
    corners = np.stack([start.real, start.imag], axis=1)  # [edge, (x, z)]
    low = corners.min(axis=0) - 2 * within
    high = corners.max(axis=0) + 2 * within
    # The outermost cells stay empty, for every point that is further out is counted to them.
    cell = (high - low) / (side - 2)
    origin = low - cell

    along = end - start
    cells_long = np.maximum(abs(along.real) / cell[0], abs(along.imag) / cell[1])
    edge, first, last = split(start, end, cells_long.astype(np.intp) + 1)
    ends = np.array([[first.real, last.real], [first.imag, last.imag]]).T  # [part, end, (x, z)]
    first_cell = ((ends.min(axis=1) - within - origin) / cell).astype(np.intp)
    last_cell = ((ends.max(axis=1) + within - origin) / cell).astype(np.intp)

    # Each part of an edge is listed in a block of cells.
    columns, rows = (last_cell - first_cell + 1).T
    blocks = Groups(columns * rows)
    part, member = blocks.members(np.arange(len(edge)))
    column, row = np.divmod(member - blocks.firsts[part], rows[part])
    column += first_cell[part, 0]
    row += first_cell[part, 1]
    edge = edge[part]

    # A slanting edge misses the corners of its blocks.
    middle = origin[0] + (column + 0.5) * cell[0] + 1j * (origin[1] + (row + 0.5) * cell[1])
    direction = (along / abs(along))[edge]
    half_cell = (abs(direction.imag) * cell[0] + abs(direction.real) * cell[1]) / 2
    near = abs(cross(direction, middle - start[edge])) <= within + half_cell

    entries = np.unique(((column * side + row) * len(start) + edge)[near])
    cells, listed = np.divmod(entries, len(start))
    return Grid(start, end, side, complex(*origin), complex(*cell), np.bincount(cells, minlength=side**2), listed)


class Grids:
    """The grids of several kinds of piece, with their edges numbered through."""

    def __init__(self, grids: Sequence[Grid]) -> None:
        self.start = np.concatenate([each.start for each in grids])
        self.end = np.concatenate([each.end for each in grids])
        self._side = np.array([each.side for each in grids])
        self._origin = np.array([each.origin for each in grids])
        self._cell = np.array([each.cell for each in grids])
        self._first_cell = Groups(self._side**2).firsts
        self._lists = Groups(np.concatenate([each.counts for each in grids]))
        first_edges = Groups([len(each.start) for each in grids]).firsts
        self._listed = np.concatenate([each.listed + first for each, first in zip(grids, first_edges, strict=True)])

    def edges_near(self, kinds: Ints, points: Points) -> tuple[Ints, Ints]:
        """Pairs of a point's index and an edge that may be near it. Each point is in the axes of its kind of piece."""
        offset = points - self._origin[kinds]
        cell = self._cell[kinds]
        side = self._side[kinds]
        column = np.minimum(np.maximum(offset.real / cell.real, 0).astype(np.intp), side - 1)
        row = np.minimum(np.maximum(offset.imag / cell.imag, 0).astype(np.intp), side - 1)
        cells = self._first_cell[kinds] + column * side + row
        # Most points are near nothing, and it pays to drop them first.
        hopeful = np.flatnonzero(self._lists.sizes[cells] > 0)
        point, entry = self._lists.members(cells[hopeful])
        return hopeful[point], self._listed[entry]


# Contacts

OVERRUN = 0.2
"""A corner may be past an edge's end by this share of the gap allowed, so that corner can stand on corner.
But by no more than its own gap: one that is further past the end has missed the edge, and slides down the next."""

FLUSH = 1e-6
"""A corner this far past an edge's end (mm) is at the end, but for rounding."""

SLACK = 0.09
"""A corner touches only if its sides do not dip towards the edge, but for this (radians for each mm of gap allowed).
For touching pieces that is half a degree. It keeps out the next corners of a curve, which bear nothing."""

SHARP = np.cos(np.radians(10))
"""Tip meets tip where two touches in one place have normals less alike (a cosine). The facets of a curve differ less.
Such tips cannot interlock, for a slip leads onto the face that holds worse. They push halfway between their faces."""

WIDEST_SLACK_GAP = 1.0
"""The slack stops growing at this gap (mm), where it is 5°: more would let in the flanks of a curve."""


class Contacts(NamedTuple):
    """Each array is [contact]."""

    pair: Ints
    """In rising order."""
    point: Points
    normal: Points
    """From the lower piece into the upper."""
    gap: Floats

    def take(self, index: Ints | Bools) -> "Contacts":
        return Contacts(self.pair[index], self.point[index], self.normal[index], self.gap[index])


class _Shape(NamedTuple):
    corners: Points
    """The outward ones: no other can touch an edge."""
    back: Points
    """The direction from each corner to the one before it."""
    onward: Points
    """The direction from each corner to the next."""
    grid: Grid


@lru_cache(maxsize=CACHED_PIECES)
def _shape(piece: Piece, within: float) -> _Shape:
    piece = cutout(piece)
    start, end = flat(piece.edges).T
    onward = (end - start) / abs(end - start)
    ring_sizes = [len(ring.coords) - 1 for ring in (piece.outline.exterior, *piece.outline.interiors)]
    rings = np.split(onward, np.cumsum(ring_sizes)[:-1])
    back = -np.concatenate([np.roll(ring, 1) for ring in rings])
    outward = cross(onward, back) > 0
    return _Shape(start[outward], back[outward], onward[outward], grid(start, end, within * (1 + OVERRUN)))


class Outlines:
    """Some pieces, prepared for finding where they come within a gap of one another."""

    def __init__(self, pieces: Sequence[Piece], within: float) -> None:
        shapes = [_shape(piece, within) for piece in pieces]
        self._within = within
        self._reach = np.array([abs(shape.corners).max() for shape in shapes])
        self._corners_by_kind = Groups([len(shape.corners) for shape in shapes])
        self._corners = np.concatenate([shape.corners for shape in shapes])
        self._back = np.concatenate([shape.back for shape in shapes])
        self._onward = np.concatenate([shape.onward for shape in shapes])
        self._grids = Grids([shape.grid for shape in shapes])
        edges = self._grids.end - self._grids.start
        self._length = abs(edges)
        self._along = edges / self._length

    def bounds(self, placements: Placements) -> tuple[Floats, Floats]:
        """The least and the greatest coordinates of each placement's outline, as [placement, (x, z)]."""
        placement, corner = self._corners_by_kind.members(placements.kind)
        points = placements.carry(placement, self._corners[corner])
        firsts = Groups(self._corners_by_kind.sizes[placements.kind]).firsts
        low = [np.minimum.reduceat(axis, firsts) for axis in (points.real, points.imag)]
        high = [np.maximum.reduceat(axis, firsts) for axis in (points.real, points.imag)]
        return np.stack(low, axis=1), np.stack(high, axis=1)

    def contacts(self, lower: Placements, upper: Placements) -> Contacts:
        """Between each lower placement and the upper one of the same index."""
        reach = self._reach[lower.kind] + self._reach[upper.kind] + self._within
        near = np.flatnonzero(abs(lower.centre - upper.centre) < reach)
        lower = lower.take(near)
        upper = upper.take(near)
        # Each pair is tried both ways round: first the upper piece's corners, then the lower's.
        found = self._corners_on_edges(upper.followed_by(lower), lower.followed_by(upper))
        pair = np.concatenate([near, near])[found.pair]
        is_uppers = found.pair < len(near)
        normal = np.where(is_uppers, found.normal, -found.normal)
        contacts = _with_round_tips(Contacts(pair, found.point, normal, found.gap), is_uppers)
        return contacts.take(np.argsort(pair, kind="stable"))

    def _corners_on_edges(self, cornered: Placements, edged: Placements) -> Contacts:
        """The normals point out of the edges. The work is done in the axes of the piece that has the edge."""

        def in_edged_axes(vectors: Points) -> Points:
            return dot(vectors, edged.right) + 1j * dot(vectors, edged.up)

        seen = Placements(
            kind=cornered.kind,
            centre=in_edged_axes(cornered.centre - edged.centre),
            right=in_edged_axes(cornered.right),
            up=in_edged_axes(cornered.up),
        )
        pair, corner = self._corners_by_kind.members(seen.kind)
        points = seen.carry(pair, self._corners[corner])
        found, edge = self._grids.edges_near(edged.kind[pair], points)

        on_edge = (points[found] - self._grids.start[edge]) * self._along[edge].conj()
        gap = -on_edge.imag
        past_end = np.maximum(-on_edge.real, on_edge.real - self._length[edge])
        overrun = np.minimum(abs(gap) + FLUSH, OVERRUN * self._within)
        close = (abs(gap) < self._within) & (past_end < overrun)
        found = found[close]
        candidates = Contacts(pair[found], points[found], -1j * self._along[edge[close]], gap[close])

        back_rise = dot(seen.turn(candidates.pair, self._back[corner[found]]), candidates.normal)
        onward_rise = dot(seen.turn(candidates.pair, self._onward[corner[found]]), candidates.normal)
        slack = SLACK * min(self._within, WIDEST_SLACK_GAP)
        bearing = candidates.take(np.minimum(back_rise, onward_rise) > -slack)
        return bearing._replace(
            point=edged.carry(bearing.pair, bearing.point), normal=edged.turn(bearing.pair, bearing.normal)
        )


def _with_round_tips(contacts: Contacts, is_uppers: Bools) -> Contacts:
    """The upper pieces' corners come first, and each half is in the order of its pairs."""
    pair, point, normal, _ = contacts
    lowers = Groups(np.bincount(pair[~is_uppers], minlength=pair.max(initial=0) + 1))
    upper, lower = lowers.members(pair[is_uppers])
    lower += np.count_nonzero(is_uppers)
    are_tips = (abs(point[upper] - point[lower]) < OVERRUN * TOUCH_GAP) & (dot(normal[upper], normal[lower]) < SHARP)
    tips = np.stack([upper[are_tips], lower[are_tips]])
    both = normal[tips].sum(axis=0)
    halfway = normal.copy()
    halfway[tips] = both / abs(both)
    return contacts._replace(normal=halfway)
