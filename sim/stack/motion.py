"""Where a piece is and how it moves, in the plain numbers that are quickest to step; and how the table does."""

import math
from operator import mul, sub
from typing import NamedTuple

from sim.stack.material import GRAVITY
from sim.stack.pose import Pose, Quaternion, Vector


class Transform(NamedTuple):
    """A pose, with its turns as one quaternion."""

    position: Vector
    quaternion: Quaternion

    @classmethod
    def of(cls, pose: Pose) -> "Transform":
        return cls(pose.position, pose.quaternion)

    @property
    def down(self) -> Vector:
        """The direction of the table, in the piece's own axes."""
        x, y, z, w = self.quaternion
        return 2 * (y * w - x * z), -2 * (y * z + x * w), 2 * (x * x + y * y) - 1

    def distance(self, other: "Transform", reach: float) -> float:
        """The furthest that a point within `reach` of the centre can go between the two (mm)."""
        # Of half the turn between them: the dot product of two quaternions is its cosine.
        cosine = sum(map(mul, self.quaternion, other.quaternion))
        sine = math.sqrt(max(0, 1 - cosine**2))
        return math.dist(self.position, other.position) + 2 * reach * sine


class Motion(NamedTuple):
    velocity: Vector = (0.0, 0.0, 0.0)
    """Of the centre of mass (mm/s)."""
    spin: Vector = (0.0, 0.0, 0.0)
    """About the table's axes (radians a second)."""

    def fastest(self, reach: float) -> float:
        """The most speed that a point within `reach` of the centre can have (mm/s)."""
        return math.hypot(*self.velocity) + reach * math.hypot(*self.spin)

    def scaled(self, share: float) -> "Motion":
        vx, vy, vz, wx, wy, wz = (share * part for part in (*self.velocity, *self.spin))
        return Motion((vx, vy, vz), (wx, wy, wz))

    def change(self, other: "Motion", reach: float) -> float:
        """The most by which such a point's velocity can differ between the two (mm/s)."""
        return math.dist(self.velocity, other.velocity) + reach * math.dist(self.spin, other.spin)

    def at(self, point: Vector, centre: Vector) -> Vector:
        """The velocity of that point of a piece whose centre is there."""
        x, y, z = map(sub, point, centre)
        vx, vy, vz = self.velocity
        wx, wy, wz = self.spin
        return vx + wy * z - wz * y, vy + wz * x - wx * z, vz + wx * y - wy * x


class TableState(NamedTuple):
    """Everything is measured from the table, so tilting or shaking it only changes which way things are pulled."""

    tilt: tuple[float, float] = (0.0, 0.0)
    """How far its +x side and its +y side are down (degrees)."""
    sway: tuple[float, float] = (0.0, 0.0)
    """Its acceleration along x and y (mm/s²)."""
    shift: tuple[float, float] = (0.0, 0.0)
    """Where that has taken it (mm), for those who watch."""

    @property
    def gravity(self) -> Vector:
        """As it is felt on the table (mm/s²)."""
        slope = math.hypot(*self.tilt)
        downhill = GRAVITY * math.sin(math.radians(slope)) / slope if slope else 0
        x = downhill * self.tilt[0] - self.sway[0]
        y = downhill * self.tilt[1] - self.sway[1]
        return x, y, -GRAVITY * math.cos(math.radians(slope))
