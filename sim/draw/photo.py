"""Photographs of a layout: its colours, its depths, and which piece each pixel shows."""

import math
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import Field

from sim.draw.camera import FAR, NEAR, stance_at
from sim.draw.context import off_screen
from sim.draw.painter import directions
from sim.draw.picture import Lighting, Picture, table_matrix
from sim.errors import TeeterError, at
from sim.files.tables import Number, Table
from sim.files.writing import encoded
from sim.pieces.piece import Floats
from sim.stack.layout import Layout
from sim.stack.motion import TableState
from sim.stack.pose import Vector

# `sim.Camera`, which stands where it is put, with the matrices that computer vision uses

PARALLEL = 1e-9
"""Unit vectors whose cross product is shorter are parallel."""

Point = Annotated[tuple[Annotated[Number, Field(ge=-FAR, le=FAR)], ...], Field(min_length=3, max_length=3)]


class _Numbers(Table):
    eye: Point
    target: Point
    fov: Annotated[Number, Field(ge=1, le=150)]


@dataclass(frozen=True)
class Camera:
    """It looks from `eye` to `target` (mm), and is held level. `fov` is the angle of the picture's height (degrees)."""

    eye: Vector
    target: Vector = (0.0, 0.0, 0.0)
    fov: float = 30.0

    def __post_init__(self) -> None:
        plain = {key: np.array(value, object).tolist() for key, value in vars(self).items()}
        with at("Camera"):
            numbers = _Numbers.read(plain)
            if math.dist(numbers.eye, numbers.target) < NEAR:
                raise TeeterError(f"its eye is at its target, or within {NEAR} mm. Give both in millimetres.")
        vars(self).update(numbers)


def around(centre: Vector, radius: float, aspect: float, *, yaw: float, pitch: float, fov: float) -> Camera:
    """One that just shows a ball, from so far to the right of the front and from so far up (degrees)."""
    narrowest = math.atan(min(1, aspect) * math.tan(math.radians(fov) / 2))
    distance = max(radius / math.sin(narrowest), radius + NEAR)
    _, _, back = directions(yaw, pitch)
    return Camera(centre + distance * back, centre, fov)


def _axes(camera: Camera) -> Floats:
    """Right, down and ahead, as rows. Looking straight down, it has the back of the table at the top."""
    ahead = np.subtract(camera.target, camera.eye)
    ahead /= np.linalg.norm(ahead)
    right = np.cross(ahead, (0, 0, 1))
    length = np.linalg.norm(right)
    right = right / length if length > PARALLEL else np.array([1.0, 0, 0])
    return np.array([right, np.cross(ahead, right), ahead])


def _intrinsics(lens: float, size: tuple[int, int]) -> Floats:
    """As in OpenCV, the top left pixel has its centre at (0, 0)."""
    width, height = size
    focal_length = height / 2 / lens
    return np.array([[focal_length, 0, (width - 1) / 2], [0, focal_length, (height - 1) / 2], [0, 0, 1]])


# Photographs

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

    def __repr__(self) -> str:
        height, width = self.mask.shape
        seen = [id for number, id in self.ids.items() if number in self.mask]
        return f"<Photo of {width}×{height} pixels, which shows {', '.join(seen) or 'no piece'}>"

    def _repr_png_(self) -> bytes:
        return encoded(Image.fromarray(self.rgb), "png")


def photograph(
    layout: Layout, size: tuple[int, int], camera: Camera, table: TableState, lighting: Lighting, backdrop: str
) -> Photo:
    width, height = size
    lens = math.tan(math.radians(camera.fov) / 2)
    axes = _axes(camera)
    extrinsics = np.eye(4)
    extrinsics[:3, :3] = axes
    extrinsics[:3, 3] = -axes @ camera.eye
    gl_axes = np.diag([1, -1, -1]) @ axes  # OpenGL has y up, and looks along -z.
    picture = Picture(stance_at(np.array(camera.eye), gl_axes, lens, width / height))
    picture.table_matrix = table_matrix(table)
    picture.lighting = lighting
    picture.backdrop = backdrop
    picture.pieces(layout)
    with off_screen() as renderer:
        rgb = np.array(renderer.photograph(picture, size))
        mask, depth = renderer.survey(picture, size)
    ids = {number: placed.id for number, placed in enumerate(layout, 1)}
    return Photo(rgb, depth, mask, ids, camera, _intrinsics(lens, size), extrinsics @ picture.table_matrix)


def framing(layout: Layout, size: tuple[int, int], table: TableState) -> Camera:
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
    advice = f"Give a width and a height from 1 to {LONGEST_SIDE}, such as (640, 480)."
    raise TeeterError(f"the size {size!r:.60} is not allowed. {advice}")
