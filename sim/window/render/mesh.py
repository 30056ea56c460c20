"""Triangles with a painted skin. A vertex is a row of numbers: a position, a normal, a uv and a colour."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from sim.pieces.piece import Floats
from sim.stack.pose import Pose

BOX_FACES = [Pose(yaw=0), Pose(yaw=90), Pose(yaw=180), Pose(yaw=270), Pose(lean=90), Pose(lean=-90)]
"""The turns that take the front of a box to each of its faces."""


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
    for pose in BOX_FACES:
        turn = pose.rotation.round()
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
