"""The computer's players."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, product
from random import Random
from typing import NamedTuple, Protocol

from sim.race.rules import FACES, RED_FACES, TIGER, State, go_forwards

RATTLE_CHANCE = 0.25
"""The random bot rattles for this share of the rolls."""

LAPS_A_COCONUT = 1.5
"""To the greedy bot, a coconut is worth a run of this many laps."""

# What things are worth to the strong bot, in coconuts. They are estimates, and only rank positions.

VICTORY = 100
CROCODILE = 0.3

NEARLY_HOME = 0.62
"""A monkey that has run all but the last of the track."""

LATE_GAIN = 1.15
"""A monkey's worth grows as this power of the share of the track that it has run."""

SPARE = 0.45
"""It is worth only this share of that if its player needs no coconut from it."""

RISK_AS_RIVAL_ROLLS = 0.75
RISK_AS_OWNER_ROLLS = 0.3
"""How much it counts that the next roll could take the tiger to a monkey."""


class Racer(Protocol):
    """Whoever decides for a seat: a bot, a person at the terminal, or a user's own class."""

    def rattles(self, state: State, seat: int) -> bool:
        """Whether to rattle for the roll that has just been made."""

    def choose(self, state: State) -> tuple[int, int]:
        """A figure to touch, and the die to move it by."""


class Aimless:
    """Any move that goes forwards, and now and then a rattle."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def rattles(self, state: State, seat: int) -> bool:
        return self._rng.random() < RATTLE_CHANCE

    def choose(self, state: State) -> tuple[int, int]:
        return self._rng.choice(state.moves())


class Greedy:
    """The one die that gains most on its rivals now. It rattles for a roll of another's that gives it a coconut."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def rattles(self, state: State, seat: int) -> bool:
        taken = state.rattle(seat)
        if seat == state.roller:
            return False
        return any(go_forwards(taken, figure, die).coconuts != state.coconuts for figure, die in taken.moves())

    def choose(self, state: State) -> tuple[int, int]:
        def rank(move: tuple[int, int]) -> tuple[float, float]:
            figure, die = move
            lead = _lead_in_squares(go_forwards(state, figure, die), state.mover)
            tie_break = self._rng.random()
            return lead, tie_break

        return max(state.moves(), key=rank)


def _lead_in_squares(state: State, seat: int) -> float:
    """Over the average rival."""
    squares = state.squares
    scores = []
    for home, team, coconuts in zip(state.homes, state.monkeys, state.coconuts, strict=True):
        run = sum((square - home) % squares for square in team)
        scores.append(LAPS_A_COCONUT * squares * coconuts + run)
    own = scores.pop(seat)
    return own - sum(scores) / len(scores)


class Strong:
    """It tries every way to use its dice, and weighs where that leaves the tiger."""

    def __init__(self, rng: Random) -> None:
        """It leaves nothing to chance."""

    def rattles(self, state: State, seat: int) -> bool:
        """If taking the roll is worth the crocodile. The roller only does to keep it from a rival who would."""
        otherwise = state
        if seat == state.roller:
            thief = self._likely_thief(state)
            if thief is None:
                return False
            otherwise = state.rattle(thief)
        end_if_taken = _best_line(state.rattle(seat)).end
        end_otherwise = _best_line(otherwise).end
        return _lead_in_coconuts(end_if_taken, seat) > _lead_in_coconuts(end_otherwise, seat)

    def _likely_thief(self, state: State) -> int | None:
        for seat in state.rattlers():
            if seat != state.roller and self.rattles(state, seat):
                return seat
        return None

    def choose(self, state: State) -> tuple[int, int]:
        return _best_line(state).first_move


class _Line(NamedTuple):
    """One way to use the rest of a roll."""

    first_move: tuple[int, int]
    end: State
    lead: float
    """The mover's, at that end."""


@lru_cache(maxsize=1024)
def _best_line(state: State) -> _Line:
    team = state.monkeys[state.mover]
    tried = set()
    best = None
    for figure, die in state.moves():
        # Monkeys on one square are alike.
        square = None if figure == TIGER else team[figure - 1]
        if (square, die) in tried:
            continue
        tried.add((square, die))
        end = go_forwards(state, figure, die)
        if end.to_use:
            _, end, lead = _best_line(end)
        else:
            lead = _lead_in_coconuts(end, state.mover)
        if best is None or lead > best.lead:
            best = _Line((figure, die), end, lead)
    assert best is not None  # The tiger can take any die.
    return best


def _lead_in_coconuts(state: State, seat: int) -> float:
    """Between two rolls, over a rival who is halfway between the best and the average one."""
    if state.winner is not None:
        return VICTORY if state.winner == seat else -VICTORY
    scores = [_score(state, each) for each in range(len(state.homes))]
    own = scores.pop(seat)
    average = sum(scores) / len(scores)
    return own - (max(scores) + average) / 2


def _score(state: State, seat: int) -> float:
    """What a seat's coconuts, crocodiles and monkeys are worth."""
    squares = state.squares
    home = state.homes[seat]
    tiger = state.homes[state.roller] if state.tiger is None else state.tiger
    risk = RISK_AS_OWNER_ROLLS if seat == state.roller else RISK_AS_RIVAL_ROLLS
    coconuts_needed = state.coconuts_to_win - state.coconuts[seat]
    tiger_reach = _tiger_reach()

    score = state.coconuts[seat] + CROCODILE * state.crocodiles[seat]
    runs = [(square - home) % squares for square in state.monkeys[seat] if square != home]
    runs.sort(reverse=True)
    for rank, run in enumerate(runs):
        use = 1 if rank < coconuts_needed else SPARE
        from_tiger = (tiger - home - run) % squares
        safety = 1 - risk * tiger_reach.get(from_tiger, 0)
        score += use * safety * NEARLY_HOME * (run / squares) ** LATE_GAIN
    return score


@cache
def _tiger_reach() -> dict[int, float]:
    """For each distance, the chance that one roll can take the tiger exactly that far."""
    rolls = list(product(product(FACES, repeat=3), RED_FACES))
    counts: Counter[int] = Counter()
    for dice, red in rolls:
        distances: set[int] = set()
        for used in range(1, red + 1):
            distances.update(sum(some) for some in combinations(dice, used))
        counts.update(distances)
    return {distance: count / len(rolls) for distance, count in counts.items()}


BOTS: dict[str, Callable[[Random], Racer]] = {"random": Aimless, "greedy": Greedy, "strong": Strong}

HUMAN = "human"
"""Among the players' names, beside the bots'."""
