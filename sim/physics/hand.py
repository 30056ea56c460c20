"""A hand that picks up, carries, lowers and lets go one piece at a time. People and bots share it."""

from sim.physics.grip import EAGERNESS, Grip
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.stack.events import Event
from sim.stack.layout import TOUCH_GAP
from sim.stack.pose import Pose

TOUCH_DOWN = 25.0
"""Lowering ends at this speed (mm/s), which disturbs no tower."""

APPROACH = 12.0
"""Before that, it is faster by this for each millimetre that is left (1/s)."""


class Hand:
    def __init__(self, world: World) -> None:
        self._world = world
        self.holding: str | None = None
        self.touching = False
        """Whether a piece that is being lowered has arrived."""

    def tick(self, hold: str | None = None, to: Pose | None = None, *, lower: bool = False) -> list[Event]:
        """Let a tick pass while holding a piece, or none. Without `to` it is held where it is.

        With `lower`, it goes gently down until it touches, whatever the z of `to`.
        """
        world = self._world
        if self.holding is not None and self.holding != hold and self.holding in world:
            world.put_down(self.holding)
        self.touching = False
        if hold is None or hold not in world or world.placed(hold).fixed:
            self.holding = None
            return world.step()
        self.holding = hold
        held = world.placed(hold)
        to = to or held.pose
        if lower:
            clearance = world.clearance(hold)
            self.touching = clearance < TOUCH_GAP / 2
            # Aim only as far down as gives that speed, and never into what is below.
            speed = min(TOUCH_DOWN + APPROACH * clearance, clearance / TICK)
            to = to._replace(z=held.pose.z - max(0, speed) / EAGERNESS)
        return world.step(grip=Grip(hold, held.piece, to))
