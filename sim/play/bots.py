"""What the computer's players share in every game: they have the same hand as a person, and carry with it alike."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np

from sim.jobs.pools import preload
from sim.physics.settings import TICK
from sim.play.table import Command
from sim.stack.pose import Pose

GENTLY = 6.0
"""A bot carries an animal this far over everything, and lowers it gently from this far over its place (mm)."""

TURNED = 0.5
"""An animal within this of the turn that it is aimed at (degrees) may be lowered: less than any bot's tremor."""

GIVE_UP = 3.0
"""A bot stops waiting for the hand to arrive, or a tower to rest, after this long (s)."""

Commands = Iterator[Command]
"""One for each tick."""


class Sight(Protocol):
    """What a bot must see in order to carry."""

    @property
    def poses(self) -> dict[str, Pose]: ...

    @property
    def touching(self) -> bool: ...


Seen = TypeVar("Seen", bound=Sight)


class Bot(ABC, Generic[Seen]):
    def __init__(self, speed: float, *, in_background: bool = False) -> None:
        """Its hand has that speed (mm/s). `in_background`, it thinks in another process while the game goes on."""
        self._speed = speed
        self._in_background = in_background
        self._commands: Commands | None = None
        self.is_thinking = False
        self.reaching_for: str | None = None
        self.holding: str | None = None
        """These three are only for onlookers."""
        if in_background:
            preload("sim.play.hints")

    @abstractmethod
    def play(self) -> Commands:
        """When these run out, it lets go, and begins again."""

    def command(self, view: Seen) -> Command:
        self._view = view
        self._commands = self._commands or self.play()
        command = next(self._commands, None)
        if command is None:
            self._commands = None
            command = Command()
        self.holding = command.hold
        return command

    def _carry(self, id: str, aim: Pose, z: float, *, calling: bool = False) -> Commands:
        """Up to that z, over while turning, and gently down. If `calling`, it calls "Stop!" before it has arrived."""
        above = aim._replace(z=z)
        yield from self._move(id, self._view.poses[id]._replace(z=z))
        yield from self._move(id, above)
        yield from self._until(lambda: _is_turned_like(self._view.poses[id], aim), Command(id, above))
        yield from self._move(id, aim._replace(z=min(z, aim.z + GENTLY)))
        if calling:
            yield Command(stop=True)
        yield from self._until(lambda: self._view.touching, Command(id, aim, lower=True))

    def _move(self, id: str, to: Pose) -> Commands:
        """In a straight line, at the speed of its hand."""
        start = self._view.poses[id].position
        ticks = math.ceil(math.dist(start, to.position) / self._speed / TICK)
        path = np.linspace(start, to.position, ticks + 1)
        for x, y, z in path[1:].tolist():
            yield Command(id, to._replace(x=x, y=y, z=z))

    def _until(self, is_done: Callable[[], bool], command: Command) -> Commands:
        for _ in range(round(GIVE_UP / TICK)):
            if is_done():
                return
            yield command


def _is_turned_like(pose: Pose, other: Pose) -> bool:
    # The dot product of two quaternions is the cosine of half the turn between them.
    cosine = abs(float(np.dot(pose.quaternion, other.quaternion)))
    return cosine > math.cos(math.radians(TURNED / 2))


def told_apart(names: Sequence[str]) -> list[str]:
    """Players who share a name, as bots of one level do, get the number of their seat too, counted from 1."""
    return [name if names.count(name) == 1 else f"{name} {number}" for number, name in enumerate(names, start=1)]
