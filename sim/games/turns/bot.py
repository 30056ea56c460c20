"""The computer's players. They see what a person sees, and have the same hand."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.games.turns.game import TurnsGame
from sim.jobs.pools import Job
from sim.planner.places import Effort, find_places
from sim.planner.trial import Pile
from sim.play.bots import Bot, Commands
from sim.play.table import Command
from sim.stack.layout import Layout, Placed
from sim.stack.noise import Noise
from sim.stack.pose import Pose


class Level(NamedTuple):
    effort: Effort
    tremor: Noise
    """Of its aim."""
    speed: float
    """Of its hand (mm/s)."""


LEVELS = {
    "easy": Level(Effort(breadth=1, trials=0), Noise(x=2, angle=6), speed=130),
    "medium": Level(Effort(breadth=6, trials=0), Noise(x=0.9, angle=2.5), speed=170),
    "hard": Level(Effort(breadth=20, trials=4), Noise(x=0.4, angle=1), speed=220),
}

BUDGET = 400
"""The trials of one move, times the square of the pile's animals, come to no more: that is how a tick's cost grows."""


class TurnsBot(Bot[TurnsGame]):
    """Ask it for a command in each tick of its turn, until it lets go. Thinking here takes no game time."""

    def __init__(self, level: Level, rng: np.random.Generator, *, in_background: bool = False) -> None:
        super().__init__(level.speed, in_background=in_background)
        self._level = level
        self._rng = rng

    def play(self) -> Commands:
        game = self._view
        animal = game.world.placed(game.animal)
        place = Job(partial(choose_place, game.pile, animal, self._level.effort), in_background=self._in_background)
        self.is_thinking = True
        self.reaching_for = animal.id
        while not place.is_done:
            yield Command()
        aim = self._level.tremor.shake(place.result, self._rng)
        self.is_thinking = False
        self.reaching_for = None
        yield from self._carry(animal.id, aim, animal.pose.z)  # It was held out clear of the pile.


def choose_place(layout: Layout, animal: Placed, effort: Effort) -> Pose:
    """The best that is not known to fall. With nowhere better, that is upright over the middle of the base."""
    pile = Pile(layout)
    affordable = effort._replace(trials=min(effort.trials, BUDGET // len(layout) ** 2))
    unsafe = []
    for plan, stays in find_places(pile, [[(animal.id, animal.piece)]], affordable):
        if stays is not False:
            return plan[0].pose
        unsafe.append(plan[0].pose)
    base = layout[0].pose
    return unsafe[0] if unsafe else pile.landing(replace(animal, pose=Pose(base.x, base.y))).pose
