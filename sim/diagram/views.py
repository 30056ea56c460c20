"""The directions from which a flat picture looks. None has perspective, so a millimetre is the same all over."""

import math

import numpy as np

from sim.pieces.piece import Floats

FRONT = 0
SIDE = 1
"""These two are named by the axis that runs across them: x from the front, and y from the right."""

UP = 2
"""The axis that runs up both."""

ANGLED = 3
"""From the front right and above, to show depth."""

ABOVE = 4


def _directions(yaw: float, pitch: float) -> Floats:
    """For an eye that has gone this far to the right of the front, and this far up (degrees)."""
    yaw = math.radians(yaw)
    pitch = math.radians(pitch)
    right = (math.cos(yaw), math.sin(yaw), 0)
    back = (math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch))
    return np.array([right, np.cross(back, right), back]).round(15)


DIRECTIONS = {
    FRONT: _directions(0, 0),
    SIDE: _directions(90, 0),
    ANGLED: _directions(30, 28),
    ABOVE: _directions(0, 90),
}
"""Each view's right, its up, and the way to its eye, as rows."""


def project(points: Floats, view: int) -> Floats:
    """From [..., (x, y, z)] on the table to [..., (across, up)] in a view. It does for directions too."""
    return np.asarray(points @ DIRECTIONS[view][:2].T)
