"""A piece's position and orientation."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sim.pieces.piece import Floats

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


class Pose(NamedTuple):
    """The centre of mass (mm), and three turns in this order (degrees).

    `angle` is anticlockwise as the player sees it, `lean` is about x (90 lies flat),
    and `yaw` is anticlockwise from above (180 faces the other way).
    """

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    angle: float = 0.0
    lean: float = 0.0
    yaw: float = 0.0

    @property
    def position(self) -> Vector:
        return self.x, self.y, self.z

    @property
    def quaternion(self) -> Quaternion:
        """As (x, y, z, w)."""
        # The product of the three turns, which is shortest in the sum and the difference of yaw and angle.
        lean = math.radians(self.lean) / 2
        difference = math.radians(self.yaw - self.angle) / 2
        total = math.radians(self.yaw + self.angle) / 2
        plus = math.cos(lean) + math.sin(lean)
        minus = math.cos(lean) - math.sin(lean)
        w_plus_x = plus * math.cos(difference)
        z_plus_y = plus * math.sin(difference)
        w_minus_x = minus * math.cos(total)
        z_minus_y = minus * math.sin(total)
        return (
            (w_plus_x - w_minus_x) / 2,
            (z_plus_y - z_minus_y) / 2,
            (z_plus_y + z_minus_y) / 2,
            (w_plus_x + w_minus_x) / 2,
        )

    @classmethod
    def of(cls, position: Sequence[float], quaternion: Sequence[float]) -> Self:
        """The pose with this quaternion whose lean is within ±90°, and whose other turns are within ±180°."""
        # The steps of `quaternion`, backwards.
        x, y, z, w = quaternion
        difference = math.atan2(y + z, w + x)
        total = math.atan2(z - y, w - x)
        plus = math.hypot(w + x, y + z)
        minus = math.hypot(w - x, z - y)
        lean = math.degrees(2 * math.atan2(plus, minus) - math.pi / 2)
        angle = math.remainder(math.degrees(total - difference), 360)
        yaw = math.remainder(math.degrees(total + difference), 360)
        return cls(position[0], position[1], position[2], angle, lean, yaw)

    @property
    def rotation(self) -> Floats:
        """The matrix that turns the piece's own axes into the table's."""
        x, y, z, w = self.quaternion
        half: Floats = np.array(
            [
                [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
                [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
                [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
            ]
        )
        return half + half

    def carry(self, points: Floats) -> Floats:
        """Where points of the piece, given from its centre, are on the table."""
        return np.asarray(points @ self.rotation.T + self.position)


def quaternion_of(rotation: Floats) -> Quaternion:
    """That of a rotation matrix: the eigenvector that Bar-Itzhack's method gives, which has no special cases."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    lower_triangle = [
        [xx - yy - zz, 0, 0, 0],
        [xy + yx, yy - xx - zz, 0, 0],
        [xz + zx, yz + zy, zz - xx - yy, 0],
        [zy - yz, xz - zx, yx - xy, xx + yy + zz],
    ]
    x, y, z, w = np.linalg.eigh(lower_triangle).eigenvectors[:, -1].tolist()
    return x, y, z, w


def multiply(second: Quaternion, first: Quaternion) -> Quaternion:
    """One turn, and then another."""
    ax, ay, az, aw = second
    bx, by, bz, bw = first
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(quaternion: Quaternion) -> Quaternion:
    x, y, z, w = quaternion
    return -x, -y, -z, w


def rotated(vector: Vector, turn: Quaternion) -> Vector:
    return multiply(turn, multiply((*vector, 0), inverse(turn)))[:3]
