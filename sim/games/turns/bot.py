"""The computer's players. They see what a person sees, and have the same hand."""

import math
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.games.duel.player import Command
from sim.games.turns.game import View
from sim.games.turns.places import Care, find_place
from sim.physics.settings import TICK
from sim.stack.motion import Transform
from sim.stack.noise import Noise
from sim.stack.pose import Pose


class Level(NamedTuple):
    care: Care
    tremor: Noise
    """Of its aim."""
    speed: float
    """Of its hand (mm/s)."""


LEVELS = {
    "easy": Level(Care(weighed=0, tried=0), Noise(x=2, angle=6), speed=130),
    "medium": Level(Care(weighed=6, tried=0), Noise(x=0.9, angle=2.5), speed=170),
    "hard": Level(Care(weighed=20, tried=4), Noise(x=0.4, angle=1), speed=220),
}

HEADROOM = 6.0
"""It begins to lower an animal gently from this far over its place (mm)."""

ARRIVED = 0.3
"""An animal is where the hand was sent once no point of it is further off (mm): less than any bot's tremor."""

GIVE_UP = 3.0
"""It stops waiting for the hand to arrive after this long (s)."""

Commands = Iterator[Command]
"""One for each tick."""


class Bot:
    def __init__(self, level: Level, rng: np.random.Generator, executor: Executor | None = None) -> None:
        """With an `executor`, it thinks there while time goes on. Otherwise its thinking takes no game time."""
        self._level = level
        self._rng = rng
        self._executor = executor
        self._commands: Commands | None = None
        self.is_thinking = False
        self.reaching_for: str | None = None
        """The animal that it is about to take. Both are only for onlookers."""

    def command(self, view: View) -> Command:
        """For each tick of its turn, until it lets go."""
        self._view = view
        if self._commands is None:
            self._commands = self._take_turn()
        command = next(self._commands, None)
        if command is None:
            self._commands = None
        return command or Command()

    def _take_turn(self) -> Commands:
        level = self._level
        view = self._view
        seed = int(self._rng.integers(2**32))
        self.is_thinking = True
        self.reaching_for = view.animal.id
        place = yield from self._think(partial(find_place, view.pile, view.animal, level.care, level.tremor, seed))
        self.is_thinking = False
        self.reaching_for = None
        aim = level.tremor.shake(place, self._rng)
        above = aim._replace(z=self._view.animal.pose.z)  # It was held out clear of the pile.
        yield from self._move(above)
        yield from self._wait_for(above)
        yield from self._move(aim._replace(z=min(above.z, aim.z + HEADROOM)))
        yield from self._lower(aim)

    def _think(self, question: Callable[[], Pose]) -> Generator[Command, None, Pose]:
        if self._executor:
            with suppress(BrokenExecutor):  # It can still think for itself.
                answer = self._executor.submit(question)
                while not answer.done():
                    yield Command()
                return answer.result()
        return question()

    def _move(self, to: Pose) -> Commands:
        """In a straight line, at the speed of its hand."""
        animal = self._view.animal
        ticks = math.ceil(math.dist(animal.pose.position, to.position) / self._level.speed / TICK)
        path = np.linspace(animal.pose.position, to.position, ticks + 1)
        for x, y, z in path[1:].tolist():
            yield Command(animal.id, to._replace(x=x, y=y, z=z))

    def _wait_for(self, to: Pose) -> Commands:
        for _ in range(round(GIVE_UP / TICK)):
            animal = self._view.animal
            if Transform.of(animal.pose).distance(Transform.of(to), animal.piece.reach) < ARRIVED:
                return
            yield Command(animal.id, to)

    def _lower(self, aim: Pose) -> Commands:
        for _ in range(round(GIVE_UP / TICK)):
            yield Command(self._view.animal.id, aim, lower=True)
            if self._view.touching:
                return
