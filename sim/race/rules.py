"""The rules, numbered as in docs/race.md. A state never changes: each action gives the next one."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Self, TypeVar

from sim.errors import TeeterError

TIGER = 0
"""As a figure. A player's monkeys are 1, 2 and 3."""

SQUARES, COCONUTS, MOST_TURNS = 20, 3, 2000

COLOURS = ("Red", "Blue", "Yellow", "Green")

T = TypeVar("T")


class IllegalMoveError(TeeterError):
    """The rules forbid it, and the message says why."""


class Roll(NamedTuple):
    dice: tuple[int, int, int]
    red: int
    """How many of the dice are to be used."""

    @classmethod
    def thrown(cls, rng: Random) -> Self:
        number = rng.randrange(6 * 6 * 6 * 3)
        return cls((number % 6 + 1, number // 6 % 6 + 1, number // 36 % 6 + 1), number // 216 + 1)


class State(NamedTuple):
    """Seats and squares count from 0, clockwise. Begin with `State.new`."""

    squares: int
    coconuts_to_win: int
    homes: tuple[int, ...]
    """The square of each seat's tree-house."""
    monkeys: tuple[tuple[int, ...], ...]
    """The squares of each seat's monkeys."""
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
    winner: int | None = None

    @classmethod
    def new(
        cls, players: int = 2, *, squares: int = SQUARES, monkeys: int | None = None, coconuts_to_win: int = COCONUTS
    ) -> Self:
        monkeys = (3 if players < 4 else 2) if monkeys is None else monkeys
        for what, number, allowed in (
            ("players", players, range(2, 5)),
            ("squares", squares, range(8, 61, 4)),
            ("monkeys each", monkeys, range(1, 7)),
            ("coconuts to win", coconuts_to_win, range(1, 21)),
        ):
            if number not in allowed:
                fours = ", in fours" * (allowed.step == 4)
                raise TeeterError(f"a race cannot have {number} {what}. Give {allowed[0]} to {allowed[-1]}{fours}.")
        homes = tuple(seat * squares // (2 if players == 2 else 4) for seat in range(players))
        return cls(
            squares, coconuts_to_win, homes, tuple((home,) * monkeys for home in homes), (0,) * players, (1,) * players
        )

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
        return [figure for figure in range(len(self.monkeys[0]) + 1) if not self._untouchable(figure)]

    def moves(self) -> list[tuple[int, int]]:
        """Each figure and die that go forwards. There is none for a touched monkey that must go back."""
        figures = range(len(self.monkeys[0]) + 1) if self.touched is None else (self.touched,)
        return [(figure, die) for figure in figures if figure not in self.resting for die in self._dice_for(figure)]

    def usable_dice(self) -> list[int]:
        """Those that `move` takes now: for the touched figure to go forwards, or else to spend on going back."""
        return [] if self.touched is None else list(self._dice_for(self.touched) or dict.fromkeys(self.dice))

    def roll(self, roll: Roll) -> Self:
        if self.over or self.to_use:
            raise IllegalMoveError("The game is over." if self.over else "The last roll is not used up yet.")
        if len(roll.dice) != 3 or not {1, 2, 3, 4, 5, 6}.issuperset(roll.dice) or roll.red not in (1, 2, 3):
            raise IllegalMoveError("A roll is three dice of 1 to 6, and a red one of 1 to 3.")
        return self._replace(dice=tuple(roll.dice), to_use=roll.red, turns=self.turns + 1)

    def rattle(self, seat: int) -> Self:
        if seat not in self.rattlers():
            if seat not in range(len(self.homes)) or not self.crocodiles[seat]:
                raise IllegalMoveError("Only a player who holds a crocodile can rattle.")
            late = "somebody has rattled already" if self.rattled else "a figure has been touched"
            raise IllegalMoveError(f"Too late: {late}." if self.to_use else "There is no roll to take.")
        return self._replace(mover=seat, rattled=True)

    def touch(self, figure: int) -> Self:
        if why := self._untouchable(figure):
            raise IllegalMoveError(why)
        return self._replace(touched=figure)

    def move(self, die: int) -> Self:
        """Move the touched figure by a die; or spend that die on going back, if no die takes it forwards."""
        if (figure := self.touched) is None:
            raise IllegalMoveError("Touch a figure first." if self.to_use else self._untouchable(TIGER))
        if die not in self.dice:
            raise IllegalMoveError(f"No unused die shows {die}.")
        if die in (forwards := self._dice_for(figure)):
            return self._play(figure, die)
        if forwards:
            passes = self._ahead(figure) < die
            why = "would pass its tree-house" if passes else "would land on another monkey"
            raise IllegalMoveError(f"With a {die}, that monkey {why}. It must take another die.")
        return self._play(figure, die, backwards=True)

    def _untouchable(self, figure: int) -> str:
        """Why not, if so."""
        if not self.to_use:
            return "The game is over." if self.over else "Roll the dice first."
        if self.touched is not None:
            return "A figure that has been touched must be moved."
        if figure not in range(len(self.monkeys[0]) + 1):
            return f"There is no monkey {figure}."
        if figure in self.resting:
            return "That monkey has just come home, and rests."
        if figure in self.moved and not self._dice_for(figure) and min(self.dice) < self._ahead(figure):
            return "That monkey is blocked, so the other dice go to other figures."
        return ""

    def _ahead(self, monkey: int) -> int:
        """The squares that it has still to run."""
        return (self.homes[self.mover] - self.monkeys[self.mover][monkey - 1] - 1) % self.squares + 1

    def _target(self, figure: int, pips: int) -> int:
        """The square that lies so far ahead of a figure."""
        if figure == TIGER:
            return ((self.homes[self.mover] if self.tiger is None else self.tiger) - pips) % self.squares
        return (self.monkeys[self.mover][figure - 1] + pips) % self.squares

    def _dice_for(self, figure: int) -> Sequence[int]:
        dice = dict.fromkeys(self.dice)
        if figure == TIGER:
            return list(dice)
        square, ahead, taken = self.monkeys[self.mover][figure - 1], self._ahead(figure), sum(self.monkeys, ())
        return [die for die in dice if die == ahead or (die < ahead and (square + die) % self.squares not in taken)]

    def _play(self, figure: int, die: int, *, backwards: bool = False) -> Self:
        """A move that is known to be legal."""
        homes, monkeys, tiger, mover = self.homes, self.monkeys, self.tiger, self.mover
        home, coconuts, crocodiles, resting, winner = homes[mover], self.coconuts, self.crocodiles, self.resting, None
        if figure == TIGER:
            tiger = self._target(TIGER, die)
            if tiger in sum(monkeys, ()):
                monkeys = tuple(
                    tuple(own if at == tiger else at for at in team) for team, own in zip(monkeys, homes, strict=True)
                )
        else:
            square = monkeys[mover][figure - 1]
            if backwards:
                while square != home and (square == tiger or square in sum(monkeys, ())):
                    square = (square - 1) % self.squares
            elif (square := self._target(figure, die)) == home:
                coconuts, resting = _with(coconuts, mover, coconuts[mover] + 1), (*resting, figure)
                crocodiles = _with(crocodiles, mover, crocodiles[mover] + bool(self.pond))
                winner = mover if coconuts[mover] >= self.coconuts_to_win else None
            elif square == tiger:
                square = home
            monkeys = _with(monkeys, mover, _with(monkeys[mover], figure - 1, square))
        # Built anew rather than replaced, for bots come by here many thousand times a second.
        board = (self.squares, self.coconuts_to_win, homes, monkeys, coconuts)
        if self.to_use == 1 or winner is not None:
            crocodiles = _with(crocodiles, mover, crocodiles[mover] - 1) if self.rattled else crocodiles
            roller = (self.roller + 1) % len(homes)
            return type(self)(*board, crocodiles, tiger, self.turns, roller=roller, mover=roller, winner=winner)
        index = self.dice.index(die)
        return type(self)(
            *board,
            crocodiles,
            tiger,
            self.turns,
            self.roller,
            mover,
            dice=self.dice[:index] + self.dice[index + 1 :],
            to_use=self.to_use - 1,
            rattled=self.rattled,
            moved=(*self.moved, figure),
            resting=resting,
        )


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
