"""Matches and tournaments: which duel comes next."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from sim.errors import TeeterError, spelling
from sim.games.duel.bot import LEVELS, Bot
from sim.games.duel.duel import TIME_LIMIT, Duel, Terms
from sim.games.duel.player import DuelPlayer
from sim.games.duel.report import Outcome
from sim.games.duel.side import four_pieces

MOST_VOIDS = 5
"""This many void duels end a match without a winner, or a pair's meeting in a tournament."""

MOST_PLAYERS = 32

Entrant = str | Callable[[], DuelPlayer]
"""The name of a built-in bot, or a class of players. Every duel gets a new instance."""


class Contest:
    """Iterate over it for one duel after another. Whatever is left of each is played before the next begins."""

    def __init__(
        self,
        kind: Literal["match", "tournament"],
        entrants: Sequence[Entrant],
        terms: Terms,
        seed: Sequence[int],
        names: Sequence[str] = (),
    ) -> None:
        if kind == "match" and len(entrants) != 2:
            raise TeeterError(f"a duel takes two players, not {len(entrants)}. For more, play a tournament.")
        if kind == "tournament" and not 3 <= len(entrants) <= MOST_PLAYERS:
            raise TeeterError(f"a tournament takes 3 to {MOST_PLAYERS} players, not {len(entrants)}. Two play a duel.")
        entrants = [spelling(each, LEVELS, "bot") if isinstance(each, str) else each for each in entrants]
        names = names or [each if isinstance(each, str) else getattr(each, "__name__", "bot") for each in entrants]
        numbered = [f"{name} {seat + 1}" if names.count(name) > 1 else name for seat, name in enumerate(names)]
        self.outcome = Outcome.read({"kind": kind, "players": numbered})
        self.terms = terms
        self._makers = [partial(Bot, LEVELS[each]) if isinstance(each, str) else each for each in entrants]
        self._rng = np.random.default_rng([abs(number) for number in seed])

    def __iter__(self) -> Iterator[Duel]:
        for pair in combinations(range(len(self._makers)), 2):
            decided = voids = 0
            while voids < MOST_VOIDS and not (self.outcome.winners if self.outcome.kind == "match" else decided == 2):
                # In a tournament, a pair changes sides for its second duel.
                seats = (pair[1], pair[0]) if self.outcome.kind == "tournament" and decided else pair
                duel = Duel([self._makers[seat]() for seat in seats], seats, self.terms, self._rng.spawn(1)[0])
                yield duel
                report = duel.finish()
                duel.close()
                self.outcome = self.outcome.after(report)
                decided, voids = decided + (not report.void), voids + bool(report.void)

    def finish(self) -> Outcome:
        for _ in self:
            pass
        return self.outcome


def play_match(
    players: Sequence[Entrant],
    *,
    seed: int = 0,
    pieces: str | PathLike[str] | None = None,
    head_start: float = 0,
    time_limit: float = TIME_LIMIT,
) -> Outcome:
    """Two bots play until one has three coins."""
    terms = Terms(four_pieces(Path(pieces) if pieces else None), head_start, time_limit)
    return Contest("match", players, terms, (seed, 0)).finish()


def play_tournament(
    players: Sequence[Entrant],
    *,
    seed: int = 0,
    pieces: str | PathLike[str] | None = None,
    time_limit: float = TIME_LIMIT,
) -> Outcome:
    """Each pair of three or more bots plays two duels."""
    terms = Terms(four_pieces(Path(pieces) if pieces else None), time_limit=time_limit)
    return Contest("tournament", players, terms, (seed, 0)).finish()
