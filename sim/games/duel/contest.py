"""Matches and tournaments: which duel comes next."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np

from sim.errors import TeeterError, spelling
from sim.games.duel.bot import LEVELS, DuelBot
from sim.games.duel.duel import TIME_LIMIT, Duel, Terms
from sim.games.duel.player import DuelPlayer
from sim.games.duel.report import Outcome
from sim.games.duel.side import four_pieces
from sim.play.bots import told_apart

MOST_VOIDS = 5
"""This many void duels end a match without a winner, or a pair's meeting in a tournament."""

DUELS_A_PAIR = 2
"""In a tournament, not counting void ones."""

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
        _check_player_count(kind, len(entrants))
        entrants = [spelling(each, LEVELS, "bot") if isinstance(each, str) else each for each in entrants]
        names = names or [_name_of(entrant) for entrant in entrants]
        self.outcome = Outcome.read({"kind": kind, "players": told_apart(names)})
        self.terms = terms
        self._entrants = entrants
        self._rng = np.random.default_rng([abs(number) for number in seed])

    def __iter__(self) -> Iterator[Duel]:
        for first, second in combinations(range(len(self._entrants)), 2):
            yield from self._meeting(first, second)

    def _meeting(self, first: int, second: int) -> Iterator[Duel]:
        """All the duels between two seats."""
        seats = (first, second)
        decided = 0
        voids = 0
        while voids < MOST_VOIDS and not self._is_settled(decided):
            players = [self._new_player(self._entrants[seat]) for seat in seats]
            (rng,) = self._rng.spawn(1)
            duel = Duel(players, seats, self.terms, rng)
            yield duel
            report = duel.finish()
            duel.close()
            self.outcome = self.outcome.after(report)
            if report.void:
                voids += 1
            else:
                decided += 1
                if self.outcome.kind == "tournament":
                    seats = (second, first)  # They change sides.

    def _new_player(self, entrant: Entrant) -> DuelPlayer:
        return DuelBot(LEVELS[entrant], self.terms.pieces) if isinstance(entrant, str) else entrant()

    def _is_settled(self, decided: int) -> bool:
        """Whether a pair has played enough, after that many duels that were not void."""
        if self.outcome.kind == "match":
            return bool(self.outcome.winners)
        return decided == DUELS_A_PAIR

    def finish(self) -> Outcome:
        for _ in self:
            pass
        return self.outcome


def _check_player_count(kind: str, players: int) -> None:
    if kind == "match" and players != 2:
        raise TeeterError(f"a duel takes two players, not {players}. For more, play a tournament.")
    if kind == "tournament" and not 3 <= players <= MOST_PLAYERS:
        raise TeeterError(f"a tournament takes 3 to {MOST_PLAYERS} players, not {players}. Two play a duel.")


def _name_of(entrant: Entrant) -> str:
    return entrant if isinstance(entrant, str) else getattr(entrant, "__name__", "bot")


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
