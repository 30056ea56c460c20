"""Pulling a held piece towards a pose with limited speed and force, so that it stays physical."""

import math
from collections.abc import Sequence

from sim.pieces.piece import Piece
from sim.stack.material import GRAVITY
from sim.stack.motion import Motion, Transform
from sim.stack.pose import Pose, Vector, inverse, multiply

EAGERNESS = 40.0
"""The speed wanted for each unit of distance left (1/s). More overshoots, at the force below."""

FIRMNESS = 160.0
"""The acceleration for each unit of speed that is missing (1/s): four times the above, so critically damped."""

TOP_SPEED = 350.0
"""In mm/s."""

TOP_SPIN = 9.0
"""In radians a second."""

BRAKING = 0.75
"""It goes no faster than it could stop from with this share of its strength, for a large piece turns slowly."""

STRENGTH = GRAVITY
"""Beyond carrying a piece, the hand pushes with at most its weight again (mm/s²)."""

LEVER = 10.0
"""And it twists with at most that weight on this arm (mm)."""


class Grip:
    """On one piece, for one tick."""

    def __init__(self, id: str, piece: Piece, to: Pose) -> None:
        self.id = id
        self._goal = Transform.of(to)
        self._twist = STRENGTH * LEVER / float(piece.inertia_for(piece.mass()).moments.max())

    def pull(self, transform: Transform, motion: Motion, gravity: Vector, seconds: float) -> Motion:
        """The motion with which the piece is to begin a step."""
        goal_x, goal_y, goal_z = self._goal.position
        x, y, z = transform.position
        way = (goal_x - x, goal_y - y, goal_z - z)
        vx, vy, vz = _servo(way, motion.velocity, TOP_SPEED, STRENGTH, seconds)
        carried = (vx - gravity[0] * seconds, vy - gravity[1] * seconds, vz - gravity[2] * seconds)

        qx, qy, qz, cosine = multiply(self._goal.quaternion, inverse(transform.quaternion))
        shorter_way = math.copysign(2, cosine)
        turn = (shorter_way * qx, shorter_way * qy, shorter_way * qz)
        return Motion(carried, _servo(turn, motion.spin, TOP_SPIN, self._twist, seconds))


def _servo(error: Sequence[float], speed: Vector, fastest: float, hardest: float, seconds: float) -> Vector:
    """The speed after one step of pulling."""
    distance = math.hypot(*error) or 1.0
    can_stop_from = math.sqrt(2 * BRAKING * hardest * distance)
    pace = min(EAGERNESS * distance, fastest, can_stop_from) / distance
    x, y, z = speed
    missing = (pace * error[0] - x, pace * error[1] - y, pace * error[2] - z)
    shortfall = math.hypot(*missing) or 1.0
    gain = min(FIRMNESS, hardest / shortfall) * seconds
    return x + gain * missing[0], y + gain * missing[1], z + gain * missing[2]
