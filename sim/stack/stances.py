"""The ways in which a piece stands alone on a table."""

import math

import numpy as np

from sim.pieces.piece import Piece
from sim.stack.pose import Pose

STEADY = 5.0
"""A stance that takes this much tilt (degrees) is steady enough to wait in."""


def stances(piece: Piece) -> list[tuple[Pose, float]]:
    """Each pose, with the tilt to the left or right that tips it (degrees)."""
    found, corners = [], piece.hull @ (1, 1j)
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        turn = abs(end - start) / (end - start)
        left, right = start * turn, end * turn
        if left.real < 0 < right.real:
            margin = math.degrees(math.atan2(min(-left.real, right.real), -left.imag))
            found.append((Pose(z=float(-left.imag), angle=math.degrees(np.angle(turn))), margin))
    return found


def at_ease(piece: Piece) -> Pose:
    """The steady stance that is nearest to how the piece was drawn, or else flat on its side."""
    steady = [pose for pose, margin in stances(piece) if margin > STEADY]
    return min(steady, key=lambda pose: abs(pose.angle), default=Pose(z=piece.thickness / 2, lean=90))
