"""A race in words and letters."""

from collections.abc import Sequence

from sim.race.actions import Action, MoveBy, Rattle
from sim.race.rules import COLOURS, TIGER, Roll, State

# The track as a square ring on a grid

NARROWEST = 9
"""A square is drawn at least this many letters wide."""


def corner(square: int, squares: int) -> tuple[int, int]:
    """The column and row of a square on a ring that begins at the lower left, and runs clockwise."""
    last = squares // 4
    side, along = divmod(square, last)
    up_the_left = (0, last - along)
    along_the_top = (along, 0)
    down_the_right = (last, along)
    along_the_bottom = (last - along, last)
    return (up_the_left, along_the_top, down_the_right, along_the_bottom)[side]


def board_text(state: State, names: Sequence[str] = COLOURS) -> str:
    """Each square shows its number, whose tree-house it is, and who stands on it."""
    lines = _ring(state)
    runs = "will run" if state.tiger is None else "runs"
    lines.append(f"Monkeys run clockwise; the tiger (T) {runs} the other way.")
    for name, coconuts, crocodiles in zip(names, state.coconuts, state.crocodiles, strict=False):
        noun = "crocodile" if crocodiles == 1 else "crocodiles"
        lines.append(f"{name}: {coconuts} of {state.coconuts_to_win} coconuts, {crocodiles} {noun}")
    lines.append(f"In the pond: {state.pond}")
    return "\n".join(lines)


def _box(state: State, square: int) -> tuple[str, str]:
    """The two lines of text in a square."""
    title = str(square)
    if square in state.homes:
        title += f" {COLOURS[state.homes.index(square)]}"
    figures = []
    for colour, team in zip(COLOURS, state.monkeys, strict=False):
        monkeys = [str(monkey) for monkey, place in enumerate(team, 1) if place == square]
        if monkeys:
            figures.append(colour[0] + "".join(monkeys))
    if square == state.tiger:
        figures.append("T")
    return title, " ".join(figures)


def _ring(state: State) -> list[str]:
    """Lines of text, with a walled box for each square. Neighbours share a wall."""
    boxes = [_box(state, square) for square in range(state.squares)]
    width = max(NARROWEST, *(len(text) for box in boxes for text in box))
    across = state.squares // 4 + 1
    page = [[" "] * (across * (width + 1) + 1) for _ in range(3 * across + 1)]
    wall = f"+{'-' * width}+"
    for square, (title, figures) in enumerate(boxes):
        column, row = corner(square, state.squares)
        left = column * (width + 1)
        for line, text in enumerate((wall, f"|{title:{width}}|", f"|{figures:^{width}}|", wall), start=3 * row):
            page[line][left : left + len(text)] = text
    return ["".join(letters) for letters in page]


# What happens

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
