"""A race in words."""

from collections.abc import Sequence

from sim.race.actions import Action, MoveBy, Rattle
from sim.race.rules import COLOURS, TIGER, Roll, State

HOW_MANY = {1: "one", 2: "two", 3: "all three"}
"""By the red die."""


def seat_names(players: Sequence[str]) -> list[str]:
    """Such as "Red (strong)". A scenario's players have no names, and go by their colours alone."""
    return [f"{colour} ({player})" if player else colour for colour, player in zip(COLOURS, players, strict=False)]


def tell(before: State, action: Action | None, after: State, names: Sequence[str] = COLOURS) -> str:
    """What an action did. A touch is told with its move."""
    name = names[before.mover]
    match action:
        case Roll(dice, red):
            faces = ", ".join(str(die) for die in dice)
            return f"{name} rolls {faces}, and uses {HOW_MANY[red]}."
        case Rattle(seat):
            verb = "keeps" if seat == before.roller else "takes"
            return f"{names[seat]} rattles, and {verb} the roll!"
        case MoveBy(die) if before.touched == TIGER:
            return _tell_tiger(name, die, before, after)
        case MoveBy(die) if before.touched is not None:
            return _tell_monkey(name, before.touched, die, before, after)
    return ""


def _tell_tiger(name: str, die: int, before: State, after: State) -> str:
    for seat, team in enumerate(before.monkeys):
        if team != after.monkeys[seat]:
            return f"{name} moves the tiger {die}, and it chases a {COLOURS[seat].lower()} monkey home!"
    return f"{name} moves the tiger {die}."


def _tell_monkey(name: str, monkey: int, die: int, before: State, after: State) -> str:
    if (monkey, die) not in before.moves():
        goes = "stays at home" if before.monkeys == after.monkeys else "goes back"
        return f"{name} touched monkey {monkey}, which cannot go on. It {goes}."
    if after.coconuts != before.coconuts:
        prize = "a coconut and a crocodile" if before.pond else "a coconut"
        return f"{name} brings monkey {monkey} home: {prize}!"
    square = after.monkeys[before.mover][monkey - 1]
    if square == before.homes[before.mover]:
        return f"{name} moves monkey {monkey} by {die}, onto the tiger. It runs home!"
    return f"{name} moves monkey {monkey} by {die}."


def ending(state: State, names: Sequence[str] = COLOURS) -> str:
    if state.winner is not None:
        return f"{names[state.winner]} wins, after {state.turns} turns!"
    if state.over:
        return f"Nobody has won after {state.turns:,} turns."
    return f"The game was left in turn {state.turns}."
