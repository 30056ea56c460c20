"""Which edges of an outline are near a point, for many points and outlines at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.statics.plane import Ints, Points, cross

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
