"""A race in words and letters."""

from collections.abc import Sequence

from sim.race.rules import COLOURS, TIGER, State


def tell(before: State, action: str, after: State, names: Sequence[str] = COLOURS) -> str:
    """What an action did. A touch is told with its move."""
    kind, *numbers = action.casefold().split()
    seat, figure = before.mover, before.touched
    if kind == "roll":
        return (
            f"{names[seat]} rolls {', '.join(numbers[:3])}, and uses {('one', 'two', 'all three')[after.to_use - 1]}."
        )
    if kind == "rattle":
        return f"{names[after.mover]} rattles, and {'keeps' if after.mover == seat else 'takes'} the roll!"
    if figure is None:
        return ""
    die = int(numbers[0])
    if figure == TIGER:
        caught = [COLOURS[other] for other, team in enumerate(before.monkeys) if team != after.monkeys[other]]
        return f"{names[seat]} moves the tiger {die}" + (
            f", and it chases a {caught[0].lower()} monkey home!" if caught else "."
        )
    if (figure, die) not in before.moves():
        goes = "stays at home" if before.monkeys == after.monkeys else "goes back"
        return f"{names[seat]} touched monkey {figure}, which cannot go on. It {goes}."
    if after.coconuts != before.coconuts:
        return f"{names[seat]} brings monkey {figure} home: a coconut{' and a crocodile' * bool(before.pond)}!"
    eaten = after.monkeys[seat][figure - 1] == before.homes[seat]
    return f"{names[seat]} moves monkey {figure} by {die}" + (", onto the tiger. It runs home!" if eaten else ".")


def ending(state: State, names: Sequence[str] = COLOURS) -> str:
    if state.winner is not None:
        return f"{names[state.winner]} wins, after {state.turns} turns!"
    return f"Nobody has won after {state.turns:,} turns." if state.over else f"The game was left in turn {state.turns}."


def corner(square: int, squares: int) -> tuple[int, int]:
    """The column and row of a square on a ring that begins at the lower left, and runs clockwise."""
    side, along = divmod(square, last := squares // 4)
    return ((0, last - along), (along, 0), (last, along), (last - along, last))[side]


def board(state: State, names: Sequence[str] = COLOURS) -> str:
    """Each square shows its number, whose tree-house it is, and who stands on it."""
    last = state.squares // 4
    cells = {}
    for square in range(state.squares):
        here = [
            COLOURS[seat][0] + "".join(str(number) for number, at in enumerate(team, 1) if at == square)
            for seat, team in enumerate(state.monkeys)
            if square in team
        ]
        house = f" {COLOURS[state.homes.index(square)]}" if square in state.homes else ""
        cells[corner(square, state.squares)] = (f"{square}{house}", " ".join(here + ["T"] * (square == state.tiger)))
    width = max(9, *(len(text) for cell in cells.values() for text in cell))
    lines = []
    for row in range(last + 2):
        walled = [(column, row) in cells or (column, row - 1) in cells for column in range(last + 1)]
        joints = ["+" if any(walled[max(0, column - 1) : column + 1]) else " " for column in range(last + 2)]
        lines.append(
            "".join(joint + " -"[wall] * width for joint, wall in zip(joints, [*walled, False], strict=True))[:-width]
        )
        for line, align in enumerate("<^" if row <= last else ""):
            texts = [cells.get((column, row), ("", ""))[line] for column in range(last + 1)]
            bars = [" |"[(column, row) in cells or (column - 1, row) in cells] for column in range(last + 2)]
            lines.append("".join(f"{bar}{text:{align}{width}}" for bar, text in zip(bars, texts, strict=False)) + "|")
    lines.append(f"Monkeys run clockwise; the tiger (T) {'will run' if state.tiger is None else 'runs'} the other way.")
    lines += [
        f"{name}: {coconuts} of {state.coconuts_to_win} coconuts, {crocodiles} crocodile{'s' * (crocodiles != 1)}"
        for name, coconuts, crocodiles in zip(names, state.coconuts, state.crocodiles, strict=False)
    ]
    return "\n".join([*lines, f"In the pond: {state.pond}"])
