"""What the pointer points at on the table."""

import math

import numpy as np
import shapely

from sim.pieces.piece import Floats
from sim.stack.layout import Placed
from sim.window.input.devices import Devices
from sim.window.render.camera import Camera, Ray

NEAR_ENOUGH = 7.0
"""Small hands may miss an animal by this much (mm)."""

SAMPLES = 25
"""A ray's distance from a piece is tried at this many points as it passes."""


class Picker:
    """All that it gives is measured from the table, as a world's poses are."""

    def __init__(self, devices: Devices, camera: Camera) -> None:
        self._devices = devices
        self._camera = camera
        self.table_matrix: Floats = np.eye(4)
        """Where the table is in the room."""

    def point(self, depth: float) -> Floats:
        """The one under the pointer that has this y."""
        in_room = self._camera.in_plane(*self._devices.pointer, depth)
        return self._from_table((*in_room, 1))

    def ray(self) -> Ray:
        origin, direction = self._camera.ray(*self._devices.pointer)
        return Ray(self._from_table((*origin, 1)), self._from_table((*direction, 0)))

    def _from_table(self, homogeneous: tuple[float, ...]) -> Floats:
        return np.asarray(np.linalg.solve(self.table_matrix, homogeneous)[:3])


def miss_distance(ray: Ray, placed: Placed) -> float:
    """By how much a ray misses a piece (mm). It is infinite if that is clearly more than NEAR_ENOUGH."""
    piece = placed.piece
    # In the piece's own axes.
    rotation = placed.pose.rotation
    origin = (ray.origin - placed.pose.position) @ rotation
    direction = ray.direction @ rotation / np.linalg.norm(ray.direction)
    nearest_to_centre = origin - direction * (origin @ direction)
    if np.linalg.norm(nearest_to_centre) > piece.reach + NEAR_ENOUGH:
        return math.inf
    along = np.linspace(-piece.reach, piece.reach, SAMPLES)
    x, y, z = (nearest_to_centre + np.outer(along, direction)).T
    beside_outline = shapely.distance(piece.outline, shapely.points(x, z))
    off_face = np.maximum(0, abs(y) - piece.thickness / 2)
    return float(np.hypot(beside_outline, off_face).min())
