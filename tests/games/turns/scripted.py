"""Games with plain bricks, whose heights and falls can be worked out by hand."""

import shapely

from sim.games.turns.game import Phase, TurnsGame
from sim.pieces.cutout import Cutout
from sim.play.table import Command
from sim.stack.pose import Pose


def brick(name, wide, high):
    return Cutout.cut(name, shapely.box(0, 0, wide, high))


PLANK = brick("plank", 120, 20)
BRICK = brick("brick", 30, 20)


def game_of(players=2, bricks=6, **keys):
    return TurnsGame([f"P{seat}" for seat in range(players)], [PLANK, *[BRICK] * bricks], **keys)


def wait(game, seconds):
    for _ in range(round(60 * seconds)):
        game.tick(Command())


def carry(game, to, seconds=0.6):
    for _ in range(round(60 * seconds)):
        game.tick(Command(game.animal, to))


def put(game, x, **turns):
    """Carry the animal over x, lower it, let go, and wait for the result."""
    above = Pose(x, 0, game.poses[game.animal].z, **turns)
    carry(game, above)
    while game.phase is Phase.CARRYING and not game.hand.touching:
        game.tick(Command(game.animal, above, lower=True))
    game.tick(Command())
    while game.phase is Phase.SETTLING:
        game.tick(Command())
    return game.report.moves[-1]
