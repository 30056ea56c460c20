"""Which triangle is nearest at each pixel of a picture without perspective."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.pieces.piece import Floats

Indices = NDArray[np.intp]

EDGE_ON = 1e-6
"""A triangle that covers less than this (pixels) is seen from its edge."""


class Fragments(NamedTuple):
    """Each array has an entry for each pixel that is covered."""

    pixels: Indices
    """Counted along the rows."""
    faces: Indices
    weights: Floats
    """[pixel, corner]: how much each corner of the face counts there."""

    def blend(self, values: Floats) -> Floats:
        """From [face, corner, value] to [pixel, value]."""
        return np.asarray(np.einsum("pc,pcv->pv", self.weights, values[self.faces]))

    def only(self, chosen: NDArray[np.bool_]) -> "Fragments":
        return Fragments(self.pixels[chosen], self.faces[chosen], self.weights[chosen])


def rasterise(triangles: Floats, width: int, height: int) -> Fragments:
    """They are [face, corner, (column, row, nearness)], and lie within the picture. Pixels are at whole numbers."""
    flat = triangles.copy()
    flat[..., 2] = 1
    (seen,) = np.nonzero(abs(np.linalg.det(flat)) > EDGE_ON)
    to_weights = np.linalg.inv(flat[seen])  # (column, row, 1) times this gives the weights.

    corner_rows = triangles[seen, :, 1]
    row_faces, rows = _whole_numbers(corner_rows.min(axis=1), corner_rows.max(axis=1))

    # Along a row each weight is a straight line, and the triangle lies where none is negative. All are [row, corner].
    slopes = to_weights[row_faces, 0]
    offsets = to_weights[row_faces, 1] * rows[:, None] + to_weights[row_faces, 2]
    zeros = -offsets / np.where(slopes == 0, 1, slopes)
    left = np.where(slopes > 0, zeros, 0).max(axis=1)
    right = np.where(slopes < 0, zeros, width - 1).min(axis=1)
    spans, columns = _whole_numbers(left.clip(0, width), right.clip(-1, width - 1))

    corner_nearness = triangles[seen[row_faces], :, 2]
    nearness = np.vecdot(slopes, corner_nearness)[spans] * columns + np.vecdot(offsets, corner_nearness)[spans]
    winners = _greatest(nearness, rows[spans] * width + columns, width * height)
    spans = spans[winners]
    columns = columns[winners]
    weights = slopes[spans] * columns[:, None] + offsets[spans]
    return Fragments(rows[spans] * width + columns, seen[row_faces[spans]], weights)


def _whole_numbers(low: Floats, high: Floats) -> tuple[Indices, Indices]:
    """All those within each of some ranges: the range that each is in, and the number."""
    first = np.ceil(low).astype(np.intp)
    counts = np.maximum(np.floor(high).astype(np.intp) - first + 1, 0)
    ranges = np.repeat(np.arange(len(first)), counts)
    before = np.cumsum(counts) - counts
    return ranges, np.arange(len(ranges)) + (first - before)[ranges]


def _greatest(values: Floats, groups: Indices, count: int) -> Indices:
    """Where the greatest value of each group is. Groups are numbered below `count`."""
    greatest = np.full(count, -np.inf)
    np.maximum.at(greatest, groups, values)
    (tied,) = np.nonzero(values == greatest[groups])
    where = np.full(count, -1)
    where[groups[tied]] = tied
    return where[where >= 0]
