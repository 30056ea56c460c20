"""A race as it goes: who acts next, the dice, the rattle round, and all that has been done.

The terminal, the window and the learning environment all play through this one driver.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from random import Random

from sim.race.actions import Action, MoveBy, Rattle, TouchFigure, state_after
from sim.race.bots import BOTS, Racer
from sim.race.rules import Roll, State


class Phase(Enum):
    """What the race waits for, in the order of a turn."""

    ROLL = auto()
    """Chance: `roll`."""
    RATTLE = auto()
    """Each holder of a crocodile: `decide`. Where there is a clock, a quick rattle or touch cuts this short."""
    LOT = auto()
    """Chance, if anybody has rattled: `draw_lot`."""
    TOUCH = auto()
    """The mover: `do(TouchFigure(figure))`."""
    MOVE = auto()
    """The mover: `do(MoveBy(die))`."""
    OVER = auto()


class Driver:
    """`state` is the present, and `actions` are how it came from `start`."""

    def __init__(self, start: State, players: Sequence[str], seed: object = 0) -> None:
        self.start = start
        self.state = start
        self.players = tuple(players)
        self.actions: list[Action] = []
        self.undecided: list[int] = []
        """The seats that may still rattle for this roll, and have not said whether they will."""
        self._rattling: list[int] = []
        """Secret until the lot is drawn."""
        self._rng = Random(str(seed))

    def new_bot(self, name: str) -> Racer:
        """Its seed comes from the game's, so make the bots in the order of their seats, before the first roll."""
        return BOTS[name](Random(self._rng.random()))

    # Who acts

    @property
    def phase(self) -> Phase:
        if self.undecided:
            return Phase.RATTLE
        if self._rattling:
            return Phase.LOT
        if not self.state.to_use:
            return Phase.OVER if self.state.over else Phase.ROLL
        return Phase.TOUCH if self.state.touched is None else Phase.MOVE

    @property
    def seat(self) -> int:
        """Who is asked next. Outside the rattle round, that is whoever has the dice."""
        return self.undecided[0] if self.undecided else self.state.mover

    # Acting

    def do(self, action: Action) -> None:
        """A roll opens a rattle round, and anything else ends it. An illegal action raises, and changes nothing."""
        self.state = state_after(self.state, action)
        self.actions.append(action)
        self.undecided = self.state.rattlers() if isinstance(action, Roll) else []
        self._rattling = []

    def roll(self) -> None:
        self.do(Roll.thrown(self._rng))

    def decide(self, seat: int, *, rattles: bool) -> None:
        """One of the undecided says, in secret, whether it rattles."""
        self.undecided.remove(seat)
        if rattles:
            self._rattling.append(seat)

    def draw_lot(self) -> None:
        """Of those who have rattled, one gets the roll. Any who are still undecided are too late."""
        self.do(Rattle(self._rng.choice(sorted(self._rattling))))

    def play_chance(self) -> None:
        """Go on until a player must act, or the game is over."""
        phase = self.phase
        if phase is Phase.ROLL:
            self.roll()
        elif phase is Phase.LOT:
            self.draw_lot()

    def advance(self, racers: Sequence[Racer]) -> None:
        """With no clock: let chance act, or else ask the racer whose turn it is."""
        phase = self.phase
        if phase is Phase.TOUCH:
            figure, die = racers[self.seat].choose(self.state)
            self.do(TouchFigure(figure))
            self.do(MoveBy(die))
        elif phase is Phase.RATTLE:
            seat = self.seat
            self.decide(seat, rattles=racers[seat].rattles(self.state, seat))
        else:
            self.play_chance()

    # Looking back

    def history(self) -> Iterator[tuple[State, Action, State]]:
        """Each action, between the state before it and the state after."""
        before = self.start
        for action in self.actions:
            after = state_after(before, action)
            yield before, action, after
            before = after
