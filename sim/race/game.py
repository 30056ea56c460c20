"""A game as it goes: the dice, the lot, and all that has been done, in words that scenarios and records share."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from sim.errors import TeeterError, spelling
from sim.race.bots import BOTS, Player
from sim.race.rules import COCONUTS, COLOURS, SQUARES, TIGER, Roll, State

HUMAN = "human"
"""Among the players' names, beside the bots'."""

ACTIONS = {"roll": 4, "rattle": 1, "touch": 1, "move": 1}
"""Each with how many numbers it takes."""


def act(state: State, action: str) -> State:
    """Such as "roll 3 5 1 2" (the red die last), "rattle 1" (a seat), "touch 2", "touch tiger" or "move 5"."""
    kind, *words = action.casefold().split() or [""]
    kind = spelling(kind, ACTIONS, "action")
    words = [str(TIGER) if (kind, word) == ("touch", "tiger") else word for word in words]
    if len(words) != ACTIONS[kind] or not all(word.isdecimal() and len(word) < 9 for word in words):
        raise TeeterError(f'cannot read {action!r:.40}. Write "roll 3 5 1 2", "rattle 1", "touch tiger" or "move 5".')
    first, *more = map(int, words)
    if kind == "roll":
        return state.roll(Roll((first, more[0], more[1]), more[2]))
    return {"rattle": state.rattle, "touch": state.touch, "move": state.move}[kind](first)


class Game:
    """`state` is the present, and `actions` are how it came from `start`."""

    def __init__(self, start: State, players: Sequence[str], seed: object = 0) -> None:
        self.start = self.state = start
        self.players = tuple(players)
        self.actions: list[str] = []
        self._rng = Random(str(seed))

    @property
    def _names(self) -> list[str]:
        return [
            f"{colour} ({player})" if player else colour for colour, player in zip(COLOURS, self.players, strict=False)
        ]

    def _bot(self, name: str) -> Player:
        return BOTS[spelling(name, BOTS, "player")](Random(self._rng.random()))

    def _did(self, action: str, state: State) -> None:
        self.state = state
        self.actions.append(action)

    def _roll(self) -> None:
        roll = Roll.thrown(self._rng)
        self._did("roll {} {} {} {}".format(*roll.dice, roll.red), self.state.roll(roll))

    def _rattle(self, seats: Sequence[int]) -> None:
        """Of those who rattle at the same moment, the lot picks one."""
        seat = self._rng.choice(sorted(seats))
        self._did(f"rattle {seat}", self.state.rattle(seat))

    def _touch(self, figure: int) -> None:
        self._did(f"touch {figure or 'tiger'}", self.state.touch(figure))

    def _move(self, die: int) -> None:
        self._did(f"move {die}", self.state.move(die))

    def _play(self, players: Sequence[Player], watch: Callable[[], None] = lambda: None) -> None:
        """With no clock: every holder of a crocodile decides in secret."""
        while not self.state.over:
            self._roll()
            watch()
            if rattling := [seat for seat in self.state.rattlers() if players[seat].rattles(self.state, seat)]:
                self._rattle(rattling)
                watch()
            while self.state.to_use:
                figure, die = players[self.state.mover].choose(self.state)
                self._touch(figure)
                self._move(die)
                watch()

    def history(self) -> Iterator[tuple[State, str, State]]:
        """Each action, between the state before it and the state after."""
        state = self.start
        for action in self.actions:
            yield state, action, (state := act(state, action))

    def to_dict(self) -> dict[str, Any]:
        """What `teeter race --json` prints."""
        end = self.state
        return {"players": list(self.players), "winner": end.winner, "turns": end.turns, "coconuts": list(end.coconuts)}


def play(
    players: Sequence[str | Player],
    *,
    seed: int = 0,
    squares: int = SQUARES,
    monkeys: int | None = None,
    coconuts_to_win: int = COCONUTS,
) -> Game:
    """Play one game to its end. Each player is the name of a bot, or your own."""
    start = State.new(len(players), squares=squares, monkeys=monkeys, coconuts_to_win=coconuts_to_win)
    names = [spelling(each, BOTS, "player") if isinstance(each, str) else type(each).__name__ for each in players]
    game = Game(start, names, (int(seed), 0))
    game._play([game._bot(each) if isinstance(each, str) else each for each in players])
    return game
