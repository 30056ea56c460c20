"""Games between bots, with no window."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.errors import spelling
from sim.games.turns.bot import LEVELS, TurnsBot
from sim.games.turns.game import Phase, TurnsGame
from sim.games.turns.report import Report
from sim.pieces.piece import Piece
from sim.play.bots import told_apart
from sim.play.table import Command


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
