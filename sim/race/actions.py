"""All that can be done in a race."""

from dataclasses import dataclass

from sim.race.rules import TIGER, Roll, State


@dataclass(frozen=True, slots=True)
class Rattle:
    """The one rattle that counts: this seat has the roll."""

    seat: int


@dataclass(frozen=True, slots=True)
class TouchFigure:
    figure: int


@dataclass(frozen=True, slots=True)
class MoveBy:
    """Use a die on the figure that has been touched."""

    die: int


Action = Roll | Rattle | TouchFigure | MoveBy


def state_after(state: State, action: Action) -> State:
    """It raises IllegalMoveError if the rules forbid the action."""
    if isinstance(action, MoveBy):
        return state.move(action.die)
    if isinstance(action, TouchFigure):
        return state.touch(action.figure)
    if isinstance(action, Rattle):
        return state.rattle(action.seat)
    return state.roll(action)


def write_action(action: Action) -> str:
    if isinstance(action, MoveBy):
        return f"move {action.die}"
    if isinstance(action, TouchFigure):
        return "touch tiger" if action.figure == TIGER else f"touch {action.figure}"
    if isinstance(action, Rattle):
        return f"rattle {action.seat}"
    first, second, third = action.dice
    return f"roll {first} {second} {third} {action.red}"
