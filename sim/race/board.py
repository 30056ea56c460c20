"""The track as a square ring on a grid, and that ring drawn in letters."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.race.rules import COLOURS, State

NARROWEST = 9
"""A square is drawn at least this many letters wide."""


class _Box(NamedTuple):
    """The two lines of text in a square."""

    title: str = ""
    figures: str = ""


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
    lines = _Ring(state).lines()
    runs = "will run" if state.tiger is None else "runs"
    lines.append(f"Monkeys run clockwise; the tiger (T) {runs} the other way.")
    for name, coconuts, crocodiles in zip(names, state.coconuts, state.crocodiles, strict=False):
        noun = "crocodile" if crocodiles == 1 else "crocodiles"
        lines.append(f"{name}: {coconuts} of {state.coconuts_to_win} coconuts, {crocodiles} {noun}")
    lines.append(f"In the pond: {state.pond}")
    return "\n".join(lines)


def _box(state: State, square: int) -> _Box:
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
    return _Box(title, " ".join(figures))


class _Ring:
    """A grid with a box on each place round its edge. Walls are drawn wherever there is a box on either side."""

    def __init__(self, state: State) -> None:
        self._size = state.squares // 4 + 1
        self._boxes = {corner(square, state.squares): _box(state, square) for square in range(state.squares)}
        longest = max(len(text) for box in self._boxes.values() for text in box)
        self._width = max(NARROWEST, longest)

    def lines(self) -> list[str]:
        lines = []
        for row in range(self._size):
            boxes = [self._boxes.get((column, row), _Box()) for column in range(self._size)]
            lines.append(self._wall_above(row))
            lines.append(self._between_walls(row, [box.title.ljust(self._width) for box in boxes]))
            lines.append(self._between_walls(row, [f"{box.figures:^{self._width}}" for box in boxes]))
        lines.append(self._wall_above(self._size))
        return lines

    def _wall_above(self, row: int) -> str:
        line = ""
        wall_to_the_left = False
        for column in range(self._size):
            wall = (column, row) in self._boxes or (column, row - 1) in self._boxes
            line += "+" if wall or wall_to_the_left else " "
            line += ("-" if wall else " ") * self._width
            wall_to_the_left = wall
        return line + "+"

    def _between_walls(self, row: int, texts: Sequence[str]) -> str:
        line = ""
        for column, text in enumerate(texts):
            wall = (column, row) in self._boxes or (column - 1, row) in self._boxes
            line += "|" if wall else " "
            line += text
        return line + "|"
