"""The jungle race: a board game of monkeys, a tiger and crocodiles. It needs no physics and no graphics.

The names exported here are public, and described in docs/race.md.
"""

from sim.race.game import Game, play
from sim.race.rules import TIGER, IllegalMoveError, Roll, State
from sim.race.scenario import run

__all__ = ["TIGER", "Game", "IllegalMoveError", "Roll", "State", "play", "run"]
