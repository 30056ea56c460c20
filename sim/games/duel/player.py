"""What a player, person or bot, sees and does in each tick."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Protocol

import numpy as np

from sim.errors import TeeterError
from sim.games.duel.side import Side
from sim.referee.roll import Roll
from sim.referee.rules import Ruling, judge
from sim.stack.pose import Pose


@dataclass(frozen=True)
class Command:
    """What the hand does in this tick. `Command()` lets go, and does nothing else."""

    hold: str | None = None
    """The animal to pick up, or to go on holding."""
    to: Pose | None = None
    """Where to carry it. Without this, it is held still."""
    lower: bool = False
    """Lower it gently until it touches, whatever the z of `to`."""
    stop: bool = False
    """Call "Stop!"."""

    def __post_init__(self) -> None:
        numbers = isinstance(self.to, Pose) and all(isinstance(n, Real) and math.isfinite(n) for n in self.to)
        if not (self.to is None or numbers):
            raise TeeterError(f"cannot carry an animal to {self.to!r}. Give a sim.Pose of finite numbers.")


@dataclass(frozen=True)
class View:
    """What a player sees. It always shows the present."""

    roll: Roll
    rng: np.random.Generator
    """For a bot's own chance, seeded with the game."""
    _side: Side = field(repr=False)
    _rival: Side = field(repr=False)

    @property
    def seconds(self) -> float:
        return self._side.world.time

    @property
    def spot(self) -> float:
        """The x of the free place for the tower, at y = 0."""
        return self._side.spot

    @property
    def poses(self) -> dict[str, Pose]:
        return {placed.id: placed.pose for placed in self._side.world.layout()}

    @property
    def rival_poses(self) -> dict[str, Pose]:
        return {placed.id: placed.pose for placed in self._rival.world.layout()}

    @property
    def holding(self) -> str | None:
        return self._side.hand.holding

    @property
    def touching(self) -> bool:
        """Whether the animal that is being lowered has arrived."""
        return self._side.hand.touching

    def ruling(self) -> Ruling:
        """What the referee would say of the tower if it stayed just as it is."""
        return judge(self._side.scene(), self.roll, largest_group=True)


class DuelPlayer(Protocol):
    def command(self, view: View) -> Command: ...
