"""Actions as scenarios and records spell them."""

from sim.errors import TeeterError, spelling
from sim.race.actions import Action, MoveBy, Rattle, TouchFigure
from sim.race.rules import TIGER, Roll

VERBS = ("roll", "rattle", "touch", "move")

MOST_DIGITS = 8
"""More are no number of this game, and `int` refuses a great many."""


def is_number(word: str) -> bool:
    return word.isdecimal() and len(word) <= MOST_DIGITS


def read_action(text: str) -> Action:
    """Such as "roll 3 5 1 2" (the red die last), "rattle 1" (a seat), "touch 2", "touch tiger" or "move 5"."""
    verb, *words = text.casefold().split() or [""]
    verb = spelling(verb, VERBS, "action")
    if verb == "touch" and words == ["tiger"]:
        return TouchFigure(TIGER)
    if all(is_number(word) for word in words):
        numbers = [int(word) for word in words]
        match verb, numbers:
            case "roll", [first, second, third, red]:
                return Roll((first, second, third), red)
            case "rattle", [seat]:
                return Rattle(seat)
            case "touch", [figure]:
                return TouchFigure(figure)
            case "move", [die]:
                return MoveBy(die)
    raise TeeterError(f'cannot read {text!r:.40}. Write "roll 3 5 1 2", "rattle 1", "touch tiger" or "move 5".')


def write_action(action: Action) -> str:
    if isinstance(action, MoveBy):
        return f"move {action.die}"
    if isinstance(action, TouchFigure):
        return "touch tiger" if action.figure == TIGER else f"touch {action.figure}"
    if isinstance(action, Rattle):
        return f"rattle {action.seat}"
    first, second, third = action.dice
    return f"roll {first} {second} {third} {action.red}"
