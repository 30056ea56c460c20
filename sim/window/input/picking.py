"""What the pointer points at on the table."""

import math
from typing import NamedTuple

import numpy as np

from sim.draw.camera import Camera, Ray
from sim.pieces.piece import Floats, Surface
from sim.stack.layout import Placed
from sim.window.input.devices import Devices

NEAR_ENOUGH = 7.0
"""Small hands may miss an animal by this much (mm)."""

TINY = 1e-12
"""Added to a squared length (mm²), so that an edge that is seen end on does not divide by zero."""


class Picker:
    """All that it gives is measured from the table, as a world's poses are."""

    def __init__(self, devices: Devices, camera: Camera) -> None:
        self.devices = devices
        self._camera = camera
        self.table_matrix: Floats = np.eye(4)
        """Where the table is in the room."""

    def point(self, depth: float) -> Floats:
        """The one under the pointer that has this y."""
        in_room = self._camera.in_plane(*self.devices.pointer, depth)
        return self._from_table((*in_room, 1))

    def ray(self) -> Ray:
        origin, direction = self._camera.ray(*self.devices.pointer)
        return Ray(self._from_table((*origin, 1)), self._from_table((*direction, 0)))

    def _from_table(self, homogeneous: tuple[float, ...]) -> Floats:
        return np.asarray(np.linalg.solve(self.table_matrix, homogeneous)[:3])


class Approach(NamedTuple):
    """Where a ray comes closest to a piece (mm). Of two, the lesser is the one that the player means."""

    miss: float
    from_eye: float


def approach(ray: Ray, placed: Placed) -> Approach:
    """The miss is infinite if it is clearly more than NEAR_ENOUGH."""
    piece = placed.piece
    # In the piece's own axes.
    rotation = placed.pose.rotation
    origin = (ray.origin - placed.pose.position) @ rotation
    direction = ray.direction @ rotation / np.linalg.norm(ray.direction)
    if np.linalg.norm(np.cross(origin, direction)) > piece.reach + NEAR_ENOUGH:
        return Approach(math.inf, math.inf)
    return _approach_surface(Ray(origin, direction), piece.surface)


def _approach_surface(ray: Ray, surface: Surface) -> Approach:
    """Seen along the ray, which is then the point 0 of the complex plane. Arrays are [face, corner]."""
    _, _, (_, across, up) = np.linalg.svd(ray.direction[None])
    arms = surface.vertices - ray.origin
    distances = (arms @ ray.direction)[surface.faces]
    corners = (arms @ across + 1j * (arms @ up))[surface.faces]
    following = np.roll(corners, -1, axis=1)

    areas = (corners.conj() * following).imag  # Twice that between the ray and each edge.
    hit = ((areas >= 0).all(axis=1) | (areas <= 0).all(axis=1)) & (areas.sum(axis=1) != 0)
    if hit.any():
        opposite_distances = np.roll(distances[hit], 1, axis=1)
        return Approach(0.0, float(np.average(opposite_distances, axis=1, weights=areas[hit]).min()))

    edges = following - corners
    shares = -(edges.conj() * corners).real / (abs(edges) ** 2 + TINY)
    misses = abs(corners + shares.clip(0, 1) * edges)
    return Approach(float(misses.min()), float(distances.flat[misses.argmin()]))
