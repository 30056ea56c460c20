"""Where the squares, the tree-houses and the figures are on the table."""

import math

from sim.race.board import corner
from sim.race.rules import TIGER, State

HALF_WIDTH = 198.0
HALF_DEPTH = 158.0
"""Of the track (mm)."""

ROUNDING = 0.14
"""At 0 the track is a rectangle, and at 0.5 an ellipse."""

YARD_OFFSET = 88
"""A tree-house stands this far beside its square (mm)."""

TIGERS_DEN = -105 + 25j
"""By the pond, where it waits until it is first moved."""


def square_centre(square: int, squares: int) -> complex:
    column, row = corner(square, squares)
    # Both run from -1 to 1.
    across = 8 * column / squares - 1
    back = 1 - 8 * row / squares
    x = HALF_WIDTH * across * math.sqrt(1 - ROUNDING * back * back)
    y = HALF_DEPTH * back * math.sqrt(1 - ROUNDING * across * across)
    return complex(x, y)


def yard(home: int, squares: int) -> complex:
    """Outside the track, beside a seat's home square."""
    centre = square_centre(home, squares)
    return centre + math.copysign(YARD_OFFSET, centre.real)


def figure_place(state: State, seat: int, figure: int) -> complex:
    """Of one of a seat's monkeys, or of the tiger."""
    if figure == TIGER:
        return TIGERS_DEN if state.tiger is None else square_centre(state.tiger, state.squares)
    team = state.monkeys[seat]
    square = team[figure - 1]
    if square == state.homes[seat]:
        return yard(square, state.squares) + _place_in_row(figure, len(team))
    return square_centre(square, state.squares)


def _place_in_row(monkey: int, team_size: int) -> complex:
    """Monkeys at home wait before their tree-house. More than three stand in a zigzag."""
    spacing = min(36, 108 / team_size)
    from_middle = monkey - (team_size + 1) / 2
    steps_forward = team_size > 3 and monkey % 2 == 1
    return complex(spacing * from_middle, -30 if steps_forward else -22)
