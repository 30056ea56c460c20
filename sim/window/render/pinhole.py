"""`sim.Camera`: one that stands where it is put, with the matrices that computer vision uses."""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from sim.diagram.views import directions
from sim.errors import TeeterError, at
from sim.files.tables import Number, Table
from sim.pieces.piece import Floats
from sim.stack.pose import Vector
from sim.window.render.camera import FAR, NEAR, Viewpoint, projection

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


class Optics(NamedTuple):
    """As in OpenCV: x to the right, y down and z ahead, and the top left pixel has its centre at (0, 0)."""

    intrinsics: Floats
    extrinsics: Floats
    """From the room."""
    viewpoint: Viewpoint
    """The same, as the renderer wants it."""


def optics(camera: Camera, size: tuple[int, int]) -> Optics:
    width, height = size
    lens = math.tan(math.radians(camera.fov) / 2)
    focal_length = height / 2 / lens
    intrinsics = np.array([[focal_length, 0, (width - 1) / 2], [0, focal_length, (height - 1) / 2], [0, 0, 1]])
    extrinsics = np.eye(4)
    extrinsics[:3, :3] = _axes(camera)
    extrinsics[:3, 3] = -extrinsics[:3, :3] @ camera.eye
    view = np.diag([1, -1, -1, 1]) @ extrinsics  # OpenGL has y up, and looks along -z.
    return Optics(intrinsics, extrinsics, _Seen(np.array(camera.eye), projection(lens, width / height) @ view))


def around(centre: Vector, radius: float, aspect: float, *, yaw: float, pitch: float, fov: float) -> Camera:
    """One that just shows a ball, from so far to the right of the front and from so far up (degrees)."""
    narrowest = math.atan(min(1, aspect) * math.tan(math.radians(fov) / 2))
    distance = max(radius / math.sin(narrowest), radius + NEAR)
    _, _, back = directions(yaw, pitch)
    return Camera(centre + distance * back, centre, fov)


class _Seen(NamedTuple):
    eye: Floats
    matrix: Floats


def _axes(camera: Camera) -> Floats:
    """Right, down and ahead, as rows. Looking straight down, it has the back of the table at the top."""
    ahead = np.subtract(camera.target, camera.eye)
    ahead /= np.linalg.norm(ahead)
    right = np.cross(ahead, (0, 0, 1))
    length = np.linalg.norm(right)
    right = right / length if length > PARALLEL else np.array([1.0, 0, 0])
    return np.array([right, np.cross(ahead, right), ahead])
