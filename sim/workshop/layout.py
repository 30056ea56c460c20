"""Laying pieces out side by side, on a sheet or a printer's bed."""

import math
from collections.abc import Sequence

SPACING = 5.0
"""Between pieces, and round the sheet (mm)."""


def lay_out(bounds: Sequence[Sequence[float]]) -> list[tuple[float, float]]:
    """How far to move things with these bounds in x and y, into rows that make a roughly square sheet."""
    columns = math.ceil(math.sqrt(len(bounds)))
    shifts = []
    highest = 0.0
    for first in range(0, len(bounds), columns):
        x = SPACING
        y = highest + SPACING
        for left, bottom, right, top in bounds[first : first + columns]:
            shifts.append((x - left, y - bottom))
            x = x + right - left + SPACING
            highest = max(highest, y + top - bottom)
    return shifts
