"""The first lesson: four animals arrive one by one, each goes where it is shown, and then the player calls Stop."""

from dataclasses import replace
from enum import Enum, auto

from sim.games.duel.duel import INSPECTION
from sim.physics import moves
from sim.pieces.animals import animal
from sim.play.table import Command, Tabletop
from sim.referee.roll import Roll
from sim.referee.rules import judge
from sim.stack.layout import Layout, Placed, are_alike
from sim.stack.pose import Pose
from sim.stack.stances import at_ease

POSES = {
    "tiger": Pose(z=18.7),
    "squirrel": Pose(x=-7.6, z=60.4, angle=83.1),  # On its tail.
    "octopus": Pose(x=-4.8, z=106.9),
    "goose": Pose(x=5.7, z=141.3, angle=166.9, yaw=180),  # On its back, and flipped.
}

ROLL = Roll("tiger", "goose")

ARRIVAL = 105.0
"""An animal arrives this far to the side of the tower (mm)."""

IN_PLACE = 6.0
"""An animal is where it was shown if no point of it is further from there (mm)."""

PATIENCE = 2.0
"""The table is looked at after this long (s), even if something still rocks."""


class Phase(Enum):
    BUILDING = auto()
    BUILT = auto()
    INSPECTION = auto()
    WON = auto()


class Lesson(Tabletop):
    """Nothing can go wrong for good. If the tower falls, it is set out again as it last stood."""

    phase: Phase

    def __init__(self) -> None:
        self.tower = tuple(Placed(name, animal(name), pose) for name, pose in POSES.items())
        self._built: Layout = ()
        super().__init__()

    def _set_out(self, layout: Layout) -> None:
        super()._set_out(layout)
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
        return self.target is not None and not self.hand.holding and self._are_in_place((self.target,))

    def allowed(self, command: Command) -> Command:
        if command.stop and self.phase is Phase.BUILT:
            self.phase = Phase.INSPECTION
            self.disturb()
        return command if self.phase is Phase.BUILDING else Command()

    def apply_rules(self) -> None:
        super().apply_rules()
        if self.target and (self.at_rest or self.left_alone > PATIENCE):
            self._look(self.target)
        elif self.phase is Phase.INSPECTION and self.left_alone > INSPECTION:
            self._rule()

    def _look(self, target: Placed) -> None:
        if target.id not in self.world or not self._are_in_place(self._built):
            self.start_from(self._built)
        elif self._are_in_place((target,)):
            self._built = self.world.layout()
            self._begin_step()

    def _rule(self) -> None:
        if judge(self.world.scene()).legal:
            self.phase = Phase.WON
        else:
            self._built = ()
            self.start_from(())

    def _are_in_place(self, layout: Layout) -> bool:
        there = [self.world.placed(placed.id) for placed in layout if placed.id in self.world]
        return are_alike(there, layout, IN_PLACE)

    def _begin_step(self) -> None:
        self.disturb()
        self.phase = Phase.BUILT if self.done == len(self.tower) else Phase.BUILDING
        if target := self.target:
            x = ARRIVAL if target.pose.yaw else -ARRIVAL
            pose = at_ease(target.piece)._replace(x=x)
            moves.place(self.world, replace(target, pose=pose))
