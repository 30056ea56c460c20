"""What 3D pictures are made of: triangles with a skin, wood grain, and smooth normals."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from sim.pieces.piece import Floats, Surface

# Triangles. A vertex is a row of numbers: a position, a normal, a uv and a colour.

BOX_FACES = [
    *(np.linalg.matrix_power([[0, -1, 0], [1, 0, 0], [0, 0, 1]], quarters) for quarters in range(4)),
    *(np.linalg.matrix_power([[1, 0, 0], [0, 0, -1], [0, 1, 0]], quarters) for quarters in (1, 3)),
]
"""The rotations that take the front of a box to each of its faces: four about z, and two about x."""


class Mesh(NamedTuple):
    vertices: np.ndarray
    indices: np.ndarray
    """Three for each triangle."""


@dataclass(frozen=True, eq=False)
class Model:
    mesh: Mesh
    skin: Image.Image
    shadow_caster: "Model | None" = None
    """A rougher shape that is good enough for its shadow."""
    repeats: bool = False
    """Whether the skin begins again beyond its edges."""
    mipmaps: bool = True
    """Whether its skin is smoothed when it is seen small. That takes time for each pixel."""


class Face(NamedTuple):
    """Grids of [row, column, coordinate]."""

    positions: Floats
    normals: Floats
    uvs: Floats


def vertices(positions: Floats, normals: Floats, uvs: Floats, colours: Floats | float = 1) -> Floats:
    """Colours run from 0 to 1, and multiply the skin."""
    normals = np.broadcast_to(normals, positions.shape)
    colours = np.broadcast_to(colours, positions.shape)
    return np.concatenate([positions, normals, uvs, colours], axis=-1)


def triangulate(grid: Floats) -> Floats:
    """From vertices [..., row, column, number] to two triangles for each cell, as [corner, number]."""
    a = grid[..., :-1, :-1, :]
    b = grid[..., :-1, 1:, :]
    c = grid[..., 1:, 1:, :]
    d = grid[..., 1:, :-1, :]
    return np.stack([a, b, c, a, c, d], axis=-2).reshape(-1, grid.shape[-1])


def join(parts: list[Floats]) -> Mesh:
    """From three vertices for each triangle. Without a graphics card, every vertex that is shared saves time."""
    corners = np.concatenate(parts).astype(np.float32)
    distinct, indices = np.unique(corners, axis=0, return_inverse=True)
    return Mesh(distinct, indices.astype(np.uint32).ravel())


def rounded_box(half_size: Floats, radius: float) -> list[Face]:
    """In the order of BOX_FACES. The uvs of each face run from 0 to 1."""
    faces = []
    for turn in BOX_FACES:
        half_width, half_depth, half_height = abs(turn.T @ half_size)
        x, z = np.meshgrid(_grid_lines(half_width, radius), _grid_lines(half_height, radius))
        sharp = np.stack([x, np.full_like(x, -half_depth), z], axis=-1) @ turn.T
        # The rounded surface lies one radius outside a smaller box.
        core = np.clip(sharp, radius - half_size, half_size - radius)
        normals = (sharp - core) / np.linalg.norm(sharp - core, axis=-1, keepdims=True)
        uvs = np.stack([1 + x / half_width, 1 - z / half_height], axis=-1) / 2
        faces.append(Face(core + radius * normals, normals, uvs))
    return faces


def _grid_lines(half_length: float, radius: float) -> Floats:
    """Three for each rounded edge, and none on the flat between."""
    insets = radius * np.array([0, 0.5, 1])
    return np.concatenate([insets - half_length, half_length - insets[::-1]])


# Wood grain


def _noise(size: tuple[int, int], across: int, down: int, seed: int) -> np.ndarray:
    """Smooth values from -1 to 1 or so, with this many bumps across and down."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, (down, across)).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))


def grained(image: Image.Image, *, rings: float, depth: float, seed: int = 0) -> Image.Image:
    """With wood grain running across it: this many year rings, this much darker."""
    return ImageChops.multiply(image, _grain(image.size, rings, depth, seed))


@lru_cache(maxsize=8)  # All cut-outs have the same.
def _grain(size: tuple[int, int], rings: float, depth: float, seed: int) -> Image.Image:
    """Arrays are [row, column]."""
    straight_years = np.linspace(0, rings, size[1], dtype=np.float32)[:, None]
    years = straight_years + 1.1 * _noise(size, 3, round(rings / 4) + 2, seed)
    late_wood = (years - np.floor(years)) ** 3
    patchiness = 0.7 + 0.3 * _noise(size, 6, 20, seed + 1)
    fibres = 0.3 * _noise(size, 24, size[1] // 3, seed + 2)
    shade = depth * (late_wood * patchiness + fibres + 0.2)
    browning = (0.8, 1, 1.2)  # Blue darkens most.
    return Image.merge(
        "RGB", [Image.fromarray((255 - 255 * share * shade).clip(0, 255).astype(np.uint8)) for share in browning]
    )


# Normals that are smooth over a surface's curves, and crisp at its creases

CREASE = math.cos(math.radians(40))
"""Faces that meet at a sharper cosine than this keep a crisp edge. An octagonal prism has its eight."""

WELD = 4
"""Vertices that agree to this many decimals of a millimetre are one, as along a seam of the texture."""


def corner_normals(surface: Surface) -> Floats:
    """[face, corner, (x, y, z)]"""
    corners = surface.vertices[surface.faces]
    to_next = np.roll(corners, -1, axis=1) - corners
    to_last = np.roll(corners, 1, axis=1) - corners
    by_area = np.cross(to_next, to_last)
    angles = np.arctan2(np.linalg.norm(by_area, axis=-1), np.vecdot(to_next, to_last))
    flat = unit(by_area)

    # By angle, so that it does not matter how a face is divided, and by area, so that a broad one stays flat.
    fans = _fans(surface, flat[:, 0])
    sums = np.zeros((fans.size, 3))
    np.add.at(sums, fans, by_area * angles[..., None])
    smooth = unit(sums[fans])
    at_a_point = np.vecdot(smooth, flat) < CREASE  # Such as a cone's, which has no crease but is not smooth.
    return np.where(at_a_point[..., None], flat, smooth)


def unit(vectors: Floats) -> Floats:
    """Those without a length stay as they are."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def _fans(surface: Surface, face_normals: Floats) -> NDArray[np.intp]:
    """[face, corner]: a number that the corners at a vertex share, unless a crease runs between them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    _, welded = np.unique(surface.vertices.round(WELD), axis=0, return_inverse=True)
    vertices = welded.ravel()[surface.faces].ravel()

    # An edge goes by the corner at which it starts. Its twin, in the next face, runs the other way.
    starts = np.arange(len(vertices))
    ends = np.roll(starts.reshape(-1, 3), -1, axis=1).ravel()
    forwards = vertices[starts] * len(welded) + vertices[ends]
    backwards = vertices[ends] * len(welded) + vertices[starts]
    _, edges, twins = np.intersect1d(forwards, backwards, return_indices=True)
    smooth = np.vecdot(face_normals[edges // 3], face_normals[twins // 3]) > CREASE

    links = (edges[smooth], ends[twins[smooth]])
    graph = coo_array((np.ones(smooth.sum()), links), shape=(len(starts), len(starts)))
    _, fans = connected_components(graph, directed=False)
    return np.asarray(fans.reshape(-1, 3))


# Which triangle is nearest at each pixel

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
