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


def directions(yaw: float, pitch: float) -> Floats:
    """Right, up and the way to the eye, as rows. The eye is this far to the right of the front, and up (degrees)."""
    yaw = math.radians(yaw)
    pitch = math.radians(pitch)
    right = (math.cos(yaw), math.sin(yaw), 0)
    up = (-math.sin(yaw) * math.sin(pitch), math.cos(yaw) * math.sin(pitch), math.cos(pitch))
    back = (math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch))
    return np.array([right, up, back]).round(15)


DIRECTIONS = {FRONT: directions(0, 0), SIDE: directions(90, 0), ANGLED: directions(30, 28), ABOVE: directions(0, 90)}


def project(points: Floats, view: int) -> Floats:
    """From [..., (x, y, z)] on the table to [..., (across, up)] in a view. It does for directions too."""
    return np.asarray(points @ DIRECTIONS[view][:2].T)
