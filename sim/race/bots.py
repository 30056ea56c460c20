"""The computer's players."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, product
from random import Random
from typing import Protocol

from sim.race.rules import State


class Player(Protocol):
    def rattles(self, state: State, seat: int) -> bool:
        """Whether to rattle for the roll that has just been made."""

    def choose(self, state: State) -> tuple[int, int]:
        """A figure to touch, and the die to move it by."""


class Chance:
    """Any move that goes forwards, and a rattle for one roll in four."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def rattles(self, state: State, seat: int) -> bool:
        return self._rng.random() < 0.25

    def choose(self, state: State) -> tuple[int, int]:
        return self._rng.choice(state.moves())


class Greedy:
    """The one die that gains most on its rivals now. It rattles for a roll of another's that gives it a coconut."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def rattles(self, state: State, seat: int) -> bool:
        taken = state.rattle(seat)
        return seat != state.roller and any(taken._play(*move).coconuts != state.coconuts for move in taken.moves())

    def choose(self, state: State) -> tuple[int, int]:
        def lead(move: tuple[int, int]) -> tuple[float, float]:
            after = state._play(*move)
            runs = [
                1.5 * after.squares * coconuts + sum((square - home) % after.squares for square in team)
                for home, team, coconuts in zip(after.homes, after.monkeys, after.coconuts, strict=True)
            ]
            return runs.pop(state.mover) - sum(runs) / len(runs), self._rng.random()

        return max(state.moves(), key=lead)


# In coconuts. They are estimates, and only rank positions.
NEARLY_HOME, HEAD_START = 0.62, 1.15
"""A monkey is worth the first, times the share of the track that it has run to the power of the second."""
SPARE = 0.45
"""But only this much of that if its player needs no coconut from it."""
RISKS = (0.75, 0.3)
"""How much it counts that one roll could take the tiger to a monkey: if a rival rolls next, and if its owner does."""
CROCODILE = 0.3


class Strong:
    """It tries every way to use its dice, and weighs where that leaves the tiger."""

    def __init__(self, rng: Random) -> None:
        pass

    def rattles(self, state: State, seat: int) -> bool:
        """If taking the roll is worth the crocodile. The roller only does to keep it from a rival who would."""
        thieves = [other for other in state.rattlers() if other != state.roller]
        otherwise = state
        if seat == state.roller:
            if (thief := next((other for other in thieves if self.rattles(state, other)), None)) is None:
                return False
            otherwise = state.rattle(thief)
        return _worth(_best(state.rattle(seat))[1], seat) > _worth(_best(otherwise)[1], seat)

    def choose(self, state: State) -> tuple[int, int]:
        return _best(state)[2]


@lru_cache(maxsize=1024)
def _best(state: State) -> tuple[float, State, tuple[int, int]]:
    """What the mover can make of the rest of the roll: its worth, its end, and its first move."""
    ways, seen = [], set()
    for figure, die in state.moves():
        # Monkeys on one square are alike.
        if (key := (die, figure and state.monkeys[state.mover][figure - 1] + 1)) not in seen:
            seen.add(key)
            after = state._play(figure, die)
            worth, end = _best(after)[:2] if after.to_use else (_worth(after, state.mover), after)
            ways.append((worth, end, (figure, die)))
    return max(ways, key=lambda way: way[0])


def _worth(state: State, seat: int) -> float:
    """A seat's lead between two rolls."""
    if state.winner is not None:
        return 100 if state.winner == seat else -100
    squares, reach, scores = state.squares, _reach(), []
    for player, (home, team) in enumerate(zip(state.homes, state.monkeys, strict=True)):
        tiger = state.homes[state.roller] if state.tiger is None else state.tiger
        score, risk = state.coconuts[player] + CROCODILE * state.crocodiles[player], RISKS[player == state.roller]
        for rank, run in enumerate(sorted(((square - home) % squares for square in team), reverse=True)):
            needed = 1 if rank < state.coconuts_to_win - state.coconuts[player] else SPARE
            safe = 1 - risk * reach[(tiger - home - run) % squares]
            score += needed * safe * NEARLY_HOME * (run / squares) ** HEAD_START
        scores.append(score)
    own = scores.pop(seat)
    return own - (max(scores) + sum(scores) / len(scores)) / 2


@cache
def _reach() -> Counter[int]:
    """For each distance, the chance that one roll can take the tiger exactly that far."""
    rolls = [(dice, red) for dice in product(range(1, 7), repeat=3) for red in (1, 2, 3)]
    counts = Counter(
        far for dice, red in rolls for far in {sum(some) for n in range(red) for some in combinations(dice, n + 1)}
    )
    return Counter({far: count / len(rolls) for far, count in counts.items()})


BOTS: dict[str, Callable[[Random], Player]] = {"random": Chance, "greedy": Greedy, "strong": Strong}
