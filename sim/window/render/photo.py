"""Photographs of a layout: its colours, its depths, and which piece each pixel shows."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sim.errors import TeeterError
from sim.physics.table import Table
from sim.pieces.piece import Floats
from sim.stack.layout import Layout
from sim.window.render.context import off_screen
from sim.window.render.picture import Lighting, Picture, table_matrix
from sim.window.render.pinhole import Camera, around, optics

LONGEST_SIDE = 4096
"""In pixels. Every driver takes that."""

LEAST_RADIUS = 30.0
"""A camera that frames a layout by itself shows at least this much around its middle (mm)."""


@dataclass(frozen=True, eq=False)
class Photo:
    """Arrays are [row, column], from the top left."""

    rgb: NDArray[np.uint8] = field(repr=False)
    depth: NDArray[np.float32] = field(repr=False)
    """Along the camera's axis (mm). It is infinite where there is neither a piece nor the table."""
    mask: NDArray[np.uint8] = field(repr=False)
    """0 for no piece."""
    ids: dict[int, str]
    """Of the piece for each number of the mask."""
    camera: Camera
    intrinsics: Floats = field(repr=False)
    """3×3, from the camera's axes to pixels, as in OpenCV."""
    extrinsics: Floats = field(repr=False)
    """4×4, from the table's axes, in which poses are given, to the camera's."""


def photograph(layout: Layout, size: tuple[int, int], camera: Camera, table: Table, lighting: Lighting) -> Photo:
    intrinsics, extrinsics, viewpoint = optics(camera, size)
    picture = Picture(viewpoint)
    picture.table_matrix = table_matrix(table)
    picture.lighting = lighting
    for placed in layout:
        picture.piece(placed)
    with off_screen() as renderer:
        rgb = np.array(renderer.photograph(picture, size))
        mask, depth = renderer.survey(picture, size)
    ids = {number: placed.id for number, placed in enumerate(layout, 1)}
    return Photo(rgb, depth, mask, ids, camera, intrinsics, extrinsics @ picture.table_matrix)


def framing(layout: Layout, size: tuple[int, int], table: Table) -> Camera:
    """A camera that shows these pieces, from the front right."""
    points = np.vstack([placed.corners for placed in layout] or [np.zeros((1, 3))])
    in_room = table_matrix(table)[:3] @ np.insert(points, 3, 1, axis=1).T
    centre = (in_room.min(axis=1) + in_room.max(axis=1)) / 2
    radius = max(LEAST_RADIUS, 1.1 * float(np.linalg.norm(in_room.T - centre, axis=1).max()))
    width, height = size
    return around(centre, radius, width / height, yaw=20, pitch=15, fov=Camera.fov)


def checked_size(size: object) -> tuple[int, int]:
    match np.array(size, object).tolist():
        case [int() | np.integer() as width, int() | np.integer() as height]:
            if min(width, height) >= 1 and max(width, height) <= LONGEST_SIDE:
                return int(width), int(height)
    mend = f"Give a width and a height from 1 to {LONGEST_SIDE}, such as (640, 480)."
    raise TeeterError(f"the size {size!r:.60} will not do. {mend}")
