"""A hand: it pulls one piece towards a pose, with limited speed and force, so the piece stays physical."""

import math
from collections.abc import Sequence
from functools import partial

from sim.physics.engine import bullet
from sim.physics.settings import TICK, UNIT
from sim.physics.world import Body, World, frame
from sim.stack.layout import TOUCH_GAP
from sim.stack.material import GRAVITY
from sim.stack.pose import Pose, Quaternion, Vector

EAGERNESS = 40.0
"""The speed wanted for each unit of distance left (1/s). More overshoots, at the force below."""

FIRMNESS = 160.0
"""The acceleration for each unit of speed that is missing (1/s): four times the above, so critically damped."""

TOP_SPEED, TOP_SPIN = 350.0, 9.0
"""In mm/s and radians a second."""

STRENGTH = GRAVITY
"""Beyond carrying a piece, the hand pushes with at most its weight again (mm/s²)."""

LEVER = 10.0
"""And it twists with at most that weight on this arm (mm)."""

TOUCH_DOWN, APPROACH = 25.0, 12.0
"""Lowering ends at this speed (mm/s), which disturbs no tower, and is faster by APPROACH for each mm left (1/s)."""


class Hand:
    def __init__(self, world: World) -> None:
        self._world = world
        self.holding: str | None = None
        self.touching = False
        """Whether a piece that is being lowered has arrived."""

    def tick(self, hold: str | None = None, to: Pose | None = None, *, lower: bool = False) -> None:
        """Let a tick pass while holding a piece, or none. Without `to` it is held where it is.

        With `lower`, it goes gently down until it touches, whatever the z of `to`.
        """
        world = self._world
        if self.holding != hold and self.holding in world.bodies:
            world.let_go([self.holding])
        if self.holding != hold and hold in world.bodies:
            world.doze(str(hold), may=False)
        self.holding, self.touching = hold if hold in world.bodies else None, False
        if self.holding is None:
            world.tick()
            return
        body = world.bodies[self.holding]
        body.released, world.stacked[self.holding] = -math.inf, False
        to = to or body.pose
        if lower:
            clearance = world.clearance(self.holding)
            self.touching = clearance < TOUCH_GAP / 2
            # Aim only as far down as gives that speed, and never into what is below.
            speed = min(TOUCH_DOWN + APPROACH * clearance, clearance / TICK)
            to = to._replace(z=body.pose.z - max(0, speed) / EAGERNESS)
        position, quaternion = frame(body.piece, to)
        twist = STRENGTH * LEVER / float(body.piece.gyration[1].max())
        world.tick(pull=(body, partial(self._pull, body, position, quaternion, twist)))

    def _pull(self, body: Body, position: Vector, quaternion: Quaternion, twist: float, seconds: float) -> None:
        engine = self._world.engine
        here, (x, y, z, w) = engine.getBasePositionAndOrientation(body.handle)
        velocity, spin = engine.getBaseVelocity(body.handle)
        _, (*axis, cosine) = bullet.multiplyTransforms((0, 0, 0), quaternion, (0, 0, 0), (-x, -y, -z, w))
        distance = [goal - now for goal, now in zip(position, here, strict=True)]
        velocity = _servo(distance, velocity, TOP_SPEED / UNIT, STRENGTH / UNIT, seconds)
        spin = _servo([math.copysign(2, cosine) * part for part in axis], spin, TOP_SPIN, twist, seconds)
        carried = [speed - pull * seconds for speed, pull in zip(velocity, self._world.gravity(), strict=True)]
        engine.resetBaseVelocity(body.handle, carried, spin)


def _servo(
    error: Sequence[float], speed: Sequence[float], fastest: float, hardest: float, seconds: float
) -> list[float]:
    """The speed after one step of pulling."""
    distance = math.hypot(*error) or 1.0
    # Never faster than it could still brake from, for a large piece turns slowly.
    wanted = min(EAGERNESS * distance, fastest, math.sqrt(1.5 * hardest * distance)) / distance
    missing = [wanted * part - now for part, now in zip(error, speed, strict=True)]
    gain = min(FIRMNESS, hardest / (math.hypot(*missing) or 1.0)) * seconds
    return [now + gain * part for now, part in zip(speed, missing, strict=True)]
