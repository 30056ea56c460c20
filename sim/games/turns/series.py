"""Games between bots, with no window."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.errors import spelling
from sim.games.duel.player import Command
from sim.games.turns.bot import LEVELS, Bot
from sim.games.turns.game import Game, Phase
from sim.games.turns.report import Report
from sim.pieces.piece import Piece


def told_apart(names: Sequence[str]) -> list[str]:
    """Players who share a name get the number of their seat too, counted from 1."""
    return [name if names.count(name) == 1 else f"{name} {number}" for number, name in enumerate(names, start=1)]


def luck(seed: tuple[int, int], seat: int) -> np.random.Generator:
    """A bot's own chance, apart from the shuffle."""
    series, number = seed
    return np.random.default_rng([abs(series), number, 1 + seat])


def play(
    levels: Sequence[str], pieces: Sequence[Piece], seed: tuple[int, int], *, team: bool = False, tracked: bool = False
) -> Iterator[Report]:
    """The report before the first move, and after each. The last is the whole game's."""
    levels = [spelling(level, LEVELS, "bot") for level in levels]
    game = Game.shuffled(told_apart(levels), pieces, seed, team=team, tracked=tracked)
    bots = [Bot(LEVELS[level], luck(seed, seat)) for seat, level in enumerate(levels)]
    with game.world:
        told = None
        while game.report.to_come:
            if game.report is not told:
                told = game.report
                yield told
            has_animal = game.phase in (Phase.WAITING, Phase.CARRYING)
            game.tick(bots[game.report.seat].command(game.view()) if has_animal else Command())
        while tracked and game.phase is Phase.FALLING:  # The crash changes nothing, but is worth watching.
            game.tick(Command())
        yield game.full_report()
