"""The rules, numbered as in docs/race.md. A state never changes: each action gives the next one."""

from random import Random
from typing import NamedTuple, Self, TypeVar

from sim.errors import TeeterError

TIGER = 0
"""As a figure. A player's monkeys are 1, 2 and 3."""

SQUARES = 20
COCONUTS = 3
MOST_TURNS = 2000

FACES = (1, 2, 3, 4, 5, 6)
RED_FACES = (1, 2, 3)

COLOURS = ("Red", "Blue", "Yellow", "Green")

Teams = tuple[tuple[int, ...], ...]
"""The squares of each seat's monkeys."""

T = TypeVar("T")


class IllegalMoveError(TeeterError):
    """The rules forbid it, and the message says why."""


class Roll(NamedTuple):
    dice: tuple[int, int, int]
    red: int
    """How many of the dice are to be used."""

    @classmethod
    def thrown(cls, rng: Random) -> Self:
        # One draw serves for all four dice, as its digits in base 6.
        number = rng.randrange(6 * 6 * 6 * 3)
        number, first = divmod(number, 6)
        number, second = divmod(number, 6)
        red, third = divmod(number, 6)
        return cls((FACES[first], FACES[second], FACES[third]), RED_FACES[red])


class State(NamedTuple):
    """Seats and squares count from 0, clockwise. Begin with `State.new`."""

    squares: int
    coconuts_to_win: int
    homes: tuple[int, ...]
    """The square of each seat's tree-house."""
    monkeys: Teams
    coconuts: tuple[int, ...]
    crocodiles: tuple[int, ...]
    tiger: int | None = None
    turns: int = 0
    """Rolls so far."""
    roller: int = 0
    """Whose roll this is, or comes next."""
    mover: int = 0
    """The roller, or whoever has taken the roll."""
    dice: tuple[int, ...] = ()
    """Those not yet used."""
    to_use: int = 0
    """How many of them must still be used. With none, it is time to roll."""
    touched: int | None = None
    rattled: bool = False
    moved: tuple[int, ...] = ()
    """The figures that have taken a die of this roll."""
    resting: tuple[int, ...] = ()
    """The monkeys that have come home in this roll."""
    winner: int | None = None

    @classmethod
    def new(
        cls, players: int = 2, *, squares: int = SQUARES, monkeys: int | None = None, coconuts_to_win: int = COCONUTS
    ) -> Self:
        if monkeys is None:
            monkeys = 3 if players < 4 else 2
        _require_among(range(2, 5), players, "players")
        _require_among(range(8, 61, 4), squares, "squares")
        _require_among(range(1, 7), monkeys, "monkeys each")
        _require_among(range(1, 21), coconuts_to_win, "coconuts to win")
        spacing = squares // 2 if players == 2 else squares // 4
        homes = tuple(seat * spacing for seat in range(players))
        teams = tuple((home,) * monkeys for home in homes)
        return cls(squares, coconuts_to_win, homes, teams, coconuts=(0,) * players, crocodiles=(1,) * players)

    @property
    def pond(self) -> int:
        """The crocodiles in it."""
        return len(self.homes) - sum(self.crocodiles)

    @property
    def over(self) -> bool:
        return self.winner is not None or (self.turns >= MOST_TURNS and not self.to_use)

    def rattlers(self) -> list[int]:
        """The seats that may rattle now."""
        if not self.to_use or self.rattled or self.moved or self.touched is not None:
            return []
        return [seat for seat, crocodiles in enumerate(self.crocodiles) if crocodiles]

    def figures(self) -> list[int]:
        """Those that may be touched now, wisely or not."""
        return [figure for figure in all_figures(self) if not self._why_untouchable(figure)]

    def moves(self) -> list[tuple[int, int]]:
        """Each figure and die that go forwards. There is none for a touched monkey that must go back."""
        figures = all_figures(self) if self.touched is None else [self.touched]
        return [(figure, die) for figure in figures if figure not in self.resting for die in self._forward_dice(figure)]

    def usable_dice(self) -> list[int]:
        """Those that `move` takes now: for the touched figure to go forwards, or else to spend on going back."""
        if self.touched is None:
            return []
        return self._forward_dice(self.touched) or list(dict.fromkeys(self.dice))

    def roll(self, roll: Roll) -> Self:
        if self.over:
            raise IllegalMoveError("The game is over.")
        if self.to_use:
            raise IllegalMoveError("The last roll is not used up yet.")
        if len(roll.dice) != 3 or not set(roll.dice).issubset(FACES) or roll.red not in RED_FACES:
            raise IllegalMoveError("A roll is three dice of 1 to 6, and a red one of 1 to 3.")
        return self._replace(dice=tuple(roll.dice), to_use=roll.red, turns=self.turns + 1)

    def rattle(self, seat: int) -> Self:
        require_may_rattle(self, seat)
        return self._replace(mover=seat, rattled=True)

    def touch(self, figure: int) -> Self:
        if why := self._why_untouchable(figure):
            raise IllegalMoveError(why)
        return self._replace(touched=figure)

    def move(self, die: int) -> "State":
        """Move the touched figure by a die; or spend that die on going back, if no die takes it forwards."""
        figure = self.touched
        if figure is None:
            raise IllegalMoveError(self._why_untouchable(TIGER) or "Touch a figure first.")
        if die not in self.dice:
            raise IllegalMoveError(f"No unused die shows {die}.")
        forward_dice = self._forward_dice(figure)
        if die in forward_dice:
            return go_forwards(self, figure, die)
        if not forward_dice:
            return _go_back(self, figure, die)
        why = "would pass its tree-house" if die > self._left_to_run(figure) else "would land on another monkey"
        raise IllegalMoveError(f"With a {die}, that monkey {why}. It must take another die.")

    def _why_untouchable(self, figure: int) -> str:
        """Empty if it may be touched."""
        if not self.to_use:
            return "The game is over." if self.over else "Roll the dice first."
        if self.touched is not None:
            return "A figure that has been touched must be moved."
        if figure not in all_figures(self):
            return f"There is no monkey {figure}."
        if figure in self.resting:
            return "That monkey has just come home, and rests."
        if figure in self.moved and self._is_blocked(figure):
            return "That monkey is blocked, so the other dice go to other figures."
        return ""

    def _is_blocked(self, figure: int) -> bool:
        """Rule 7: it cannot go on, and not merely because every die would take it past home."""
        return not self._forward_dice(figure) and min(self.dice) < self._left_to_run(figure)

    def _left_to_run(self, monkey: int) -> int:
        """In squares. One that is at home has a whole lap before it."""
        square = self.monkeys[self.mover][monkey - 1]
        return (self.homes[self.mover] - square) % self.squares or self.squares

    def _forward_dice(self, figure: int) -> list[int]:
        """The unused dice that can take a figure forwards, without repeats."""
        if figure == TIGER:
            return list(dict.fromkeys(self.dice))
        square = self.monkeys[self.mover][figure - 1]
        to_home = self._left_to_run(figure)
        occupied = _occupied(self)
        forward_dice = []
        for die in self.dice:
            if die > to_home or die in forward_dice:
                continue
            if die == to_home or (square + die) % self.squares not in occupied:
                forward_dice.append(die)
        return forward_dice


def all_figures(state: State) -> range:
    """The tiger, and then a player's monkeys."""
    return range(len(state.monkeys[0]) + 1)


def require_may_rattle(state: State, seat: int) -> None:
    if seat in state.rattlers():
        return
    if seat not in range(len(state.homes)) or not state.crocodiles[seat]:
        raise IllegalMoveError("Only a player who holds a crocodile can rattle.")
    if not state.to_use:
        raise IllegalMoveError("There is no roll to take.")
    if state.rattled:
        raise IllegalMoveError("Too late: somebody has rattled already.")
    raise IllegalMoveError("Too late: a figure has been touched.")


def square_ahead(state: State, figure: int, pips: int) -> int:
    """The square that lies so far ahead of one of the mover's figures."""
    if figure == TIGER:
        start = state.homes[state.mover] if state.tiger is None else state.tiger
        return (start - pips) % state.squares
    return (state.monkeys[state.mover][figure - 1] + pips) % state.squares


def go_forwards(state: State, figure: int, die: int) -> State:
    """Touch and move at once, unchecked, for bots that look ahead. It must be one of `state.moves()`."""
    square = square_ahead(state, figure, die)
    if figure == TIGER:
        return _use_die(state, TIGER, die, _chased_home(state, square), tiger=square)
    home = state.homes[state.mover]
    came_home = square == home
    if square == state.tiger:
        square = home
    return _use_die(state, figure, die, _with_monkey_on(state, figure, square), state.tiger, came_home)


def _go_back(state: State, monkey: int, die: int) -> State:
    """Rule 13: to the nearest free square, or home."""
    home = state.homes[state.mover]
    square = state.monkeys[state.mover][monkey - 1]
    while square != home and (square == state.tiger or square in _occupied(state)):
        square = (square - 1) % state.squares
    return _use_die(state, monkey, die, _with_monkey_on(state, monkey, square), state.tiger)


def _chased_home(state: State, tiger: int) -> Teams:
    """Rule 11: where the monkeys are once the tiger has landed."""
    if tiger not in _occupied(state):
        return state.monkeys
    teams = []
    for team, home in zip(state.monkeys, state.homes, strict=True):
        teams.append(tuple(home if square == tiger else square for square in team))
    return tuple(teams)


def _use_die(state: State, figure: int, die: int, monkeys: Teams, tiger: int | None, came_home: bool = False) -> State:
    """The state after a move that leaves the figures so. Bots come by very often, and `_replace` is too slow."""
    mover = state.mover
    coconuts = state.coconuts
    crocodiles = state.crocodiles
    resting = state.resting
    winner = None
    if came_home:
        coconuts = _with(coconuts, mover, coconuts[mover] + 1)
        resting = (*resting, figure)
        if state.pond:
            crocodiles = _with(crocodiles, mover, crocodiles[mover] + 1)
        if coconuts[mover] >= state.coconuts_to_win:
            winner = mover

    roll_ends = state.to_use == 1 or winner is not None
    if roll_ends and state.rattled:
        crocodiles = _with(crocodiles, mover, crocodiles[mover] - 1)
    board = (state.squares, state.coconuts_to_win, state.homes, monkeys, coconuts, crocodiles, tiger, state.turns)
    if roll_ends:
        next_roller = (state.roller + 1) % len(state.homes)
        return type(state)(*board, roller=next_roller, mover=next_roller, winner=winner)

    dice = list(state.dice)
    dice.remove(die)
    return type(state)(
        *board,
        roller=state.roller,
        mover=mover,
        dice=tuple(dice),
        to_use=state.to_use - 1,
        rattled=state.rattled,
        moved=(*state.moved, figure),
        resting=resting,
    )


def _occupied(state: State) -> tuple[int, ...]:
    """The squares of everybody's monkeys."""
    return sum(state.monkeys, ())


def _with_monkey_on(state: State, monkey: int, square: int) -> Teams:
    team = _with(state.monkeys[state.mover], monkey - 1, square)
    return _with(state.monkeys, state.mover, team)


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def _require_among(allowed: range, number: int, what: str) -> None:
    if number not in allowed:
        fours = ", in fours" if allowed.step == 4 else ""
        raise TeeterError(f"a race cannot have {number} {what}. Give {min(allowed)} to {max(allowed)}{fours}.")
