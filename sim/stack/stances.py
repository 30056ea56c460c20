"""The ways in which a piece stands alone on a table."""

import math
from typing import NamedTuple

import numpy as np

from sim.pieces.cutout import Cutout
from sim.stack.pose import Pose

STEADY = 5.0
"""A stance that takes this much tilt (degrees) is steady enough to wait in."""


class Stance(NamedTuple):
    pose: Pose
    margin: float
    """The tilt to the left or right that tips it (degrees)."""


def stances(piece: Cutout) -> list[Stance]:
    """One for each edge of its convex hull that has the centre of mass above it."""
    found = []
    corners = piece.hull @ (1, 1j)  # As x + iz, so that a product turns them.
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        turn = abs(end - start) / (end - start)  # It lays this edge level, under the centre.
        left = start * turn
        right = end * turn
        if left.real < 0 < right.real:
            centre_height = float(-left.imag)
            to_nearer_end = min(-left.real, right.real)
            pose = Pose(z=centre_height, angle=math.degrees(np.angle(turn)))
            found.append(Stance(pose, math.degrees(math.atan2(to_nearer_end, centre_height))))
    return found


def at_ease(piece: Cutout) -> Pose:
    """The steady stance that is nearest to how the piece was drawn, or else flat on its side."""
    steady = [stance.pose for stance in stances(piece) if stance.margin > STEADY]
    lying_flat = Pose(z=piece.thickness / 2, lean=90)
    return min(steady, key=lambda pose: abs(pose.angle), default=lying_flat)
