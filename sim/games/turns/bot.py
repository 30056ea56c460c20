"""The computer's players, and games between them with no window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.errors import spelling
from sim.games.turns.game import Phase, TurnsGame
from sim.games.turns.report import Report
from sim.jobs.pools import Job
from sim.pieces.piece import Piece
from sim.planner.places import Effort, find_places
from sim.planner.trial import Pile
from sim.play.bots import Bot, Commands, told_apart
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
        aim = self._level.tremor.holding(animal.piece).shake(place.result, self._rng)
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


# Games between bots


def luck(seed: tuple[int, int], seat: int) -> np.random.Generator:
    """A bot's own chance, apart from the shuffle."""
    series, number = seed
    return np.random.default_rng([abs(series), number, 1 + seat])


def play(
    levels: Sequence[str], pieces: Sequence[Piece], seed: tuple[int, int], *, team: bool = False, tracked: bool = False
) -> Iterator[Report]:
    """The report before the first move, and after each. The last is the whole game's."""
    levels = [spelling(level, LEVELS, "bot") for level in levels]
    game = TurnsGame.shuffled(told_apart(levels), pieces, seed, team=team, tracked=tracked)
    bots = [TurnsBot(LEVELS[level], luck(seed, seat)) for seat, level in enumerate(levels)]
    with game.world:
        told = None
        while game.report.to_come:
            if game.report is not told:
                told = game.report
                yield told
            game.tick(bots[game.report.seat].command(game) if game.is_in_hand else Command())
        while tracked and game.phase is Phase.FALLING:  # The crash changes nothing, but is worth watching.
            game.tick(Command())
        yield game.full_report()
