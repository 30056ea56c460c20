"""Easing a held animal into a hint's target."""

import math

from sim.physics.settings import TICK
from sim.pieces.piece import Piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose

CATCH = 18.0
"""It takes an aim that is this near to the target's x (mm): well over a small child's error."""

BELOW = 24.0
ABOVE = 60.0
"""And no further than this below or above it (mm). From above, an animal comes straight down anyway."""

TURN_CATCH = 30.0
"""A player who must do the turning has done it once this much is left (degrees)."""

HOVER = 1.5
"""The animal waits at least this far over the target (mm)."""

EASING = 0.2
"""The aim takes this long (s) to get there."""


class Magnet:
    def __init__(self) -> None:
        self.target: Placed | None = None
        self.turns_it = True
        """If not, it waits for the player to, and then keeps the animal from turning too far."""
        self._share = 0.0
        """How much of the way to the target the aim has been drawn."""

    @property
    def has_it(self) -> bool:
        return self._share > 0

    @property
    def is_pulling(self) -> bool:
        return 0 < self._share < 1

    def let_go(self) -> None:
        self._share = 0.0

    def pull(self, piece: Piece, aim: Pose) -> Pose:
        """The aim for this tick, instead of the player's own. The hand's speed is what eases its turns."""
        if self.target is None or self.target.piece != piece:
            self.let_go()
            return aim
        target = self.target.pose
        is_turned = abs(turn_to_go(aim, target)) <= TURN_CATCH
        if not self.turns_it:
            aim = aim._replace(angle=target.angle if is_turned else aim.angle, lean=target.lean, yaw=target.yaw)
        if not (_is_near(aim, target) and (is_turned or self.turns_it)):
            self.let_go()
            return aim
        self._share = min(1, self._share + TICK / EASING)
        x = aim.x + self._share * (target.x - aim.x)
        y = aim.y + self._share * (target.y - aim.y)
        return target._replace(x=x, y=y, z=max(aim.z, target.z + HOVER))


def turn_to_go(pose: Pose, target: Pose) -> float:
    """The shorter way to the target's angle (degrees), anticlockwise as the player sees it."""
    turn = math.remainder(target.angle - pose.angle, 360)
    return turn if math.cos(math.radians(target.yaw)) > 0 else -turn


def _is_near(aim: Pose, target: Pose) -> bool:
    return abs(aim.x - target.x) <= CATCH and -BELOW <= aim.z - target.z <= ABOVE
