"""The first lesson: four animals arrive one by one, each goes where it is shown, and then the player calls Stop."""

from dataclasses import replace
from enum import Enum, auto

from sim.games.assists.forecast import are_alike
from sim.games.duel.duel import INSPECTION
from sim.games.duel.player import Command
from sim.games.free_play import Sandbox
from sim.physics import moves
from sim.pieces.animals import animal
from sim.referee.rules import judge
from sim.stack.layout import Layout, Placed
from sim.stack.pose import Pose
from sim.stack.stances import at_ease

POSES = {
    "tiger": Pose(z=18.7),
    "squirrel": Pose(x=-7.6, z=60.4, angle=83.1),  # On its tail.
    "octopus": Pose(x=-4.8, z=106.9),
    "goose": Pose(x=5.7, z=141.3, angle=166.9, yaw=180),  # On its back.
}

ARRIVAL = 105.0
"""An animal arrives this far to the side of the tower (mm), and looks towards it."""

IN_PLACE = 6.0
"""An animal is where it was shown if no point of it is further from there (mm)."""

PATIENCE = 2.0
"""The table is looked at after this long (s), even if something still rocks."""


class Phase(Enum):
    BUILDING = auto()
    BUILT = auto()
    INSPECTION = auto()
    WON = auto()


class Lesson:
    """Nothing can go wrong for good. If the tower falls, it is set out again as it last stood."""

    def __init__(self) -> None:
        self.tower = tuple(Placed(name, animal(name), pose) for name, pose in POSES.items())
        self._built: Layout = ()
        self.phase = Phase.BUILDING
        self.sandbox = Sandbox()
        self._begin_step()

    @property
    def done(self) -> int:
        """How many animals are in place."""
        return len(self._built)

    @property
    def target(self) -> Placed | None:
        """Of the animal whose turn it is."""
        return self.tower[self.done] if self.phase is Phase.BUILDING else None

    @property
    def is_settling(self) -> bool:
        """Whether the animal has been let go at its target, and it remains to be seen if it stays."""
        return self.target is not None and not self.sandbox.hand.holding and self._are_in_place((self.target,))

    def tick(self, command: Command) -> None:
        world = self.sandbox.world
        if command.stop and self.phase is Phase.BUILT:
            self.phase = Phase.INSPECTION
            self._left_alone_at = world.time
        self.sandbox.tick(command if self.phase is Phase.BUILDING else Command())
        if self.sandbox.hand.holding:
            self._left_alone_at = world.time
        left_alone = world.time - self._left_alone_at
        if self.phase is Phase.BUILDING and (self.sandbox.at_rest or left_alone > PATIENCE):
            self._look()
        elif self.phase is Phase.INSPECTION and left_alone > INSPECTION:
            self._rule()

    def _look(self) -> None:
        world = self.sandbox.world
        target = self.tower[self.done]
        if target.id not in world or not self._are_in_place(self._built):
            self._set_out()
        elif self._are_in_place((target,)):
            self._built = world.layout()
            self._begin_step()

    def _rule(self) -> None:
        if judge(self.sandbox.world.scene()).legal:
            self.phase = Phase.WON
        else:
            self._built = ()
            self._set_out()

    def _are_in_place(self, layout: Layout) -> bool:
        world = self.sandbox.world
        return are_alike([world.placed(placed.id) for placed in layout if placed.id in world], layout, IN_PLACE)

    def _set_out(self) -> None:
        self.sandbox.world.close()
        self.sandbox = Sandbox(self._built)
        self._begin_step()

    def _begin_step(self) -> None:
        self._left_alone_at = self.sandbox.world.time
        self.phase = Phase.BUILT if self.done == len(self.tower) else Phase.BUILDING
        if target := self.target:
            x = ARRIVAL if target.pose.yaw else -ARRIVAL
            pose = at_ease(target.piece)._replace(x=x, yaw=target.pose.yaw)
            moves.place(self.sandbox.world, replace(target, pose=pose))
