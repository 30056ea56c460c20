"""Plain numbers: as they are printed, kept within bounds, and kept apart."""

import math
from collections.abc import Iterable, Sequence


def tidy(number: float, digits: int = 3) -> float:
    """Rounded, and never minus zero."""
    return round(number, digits) + 0.0


def clamp(number: float, lowest: float, highest: float) -> float:
    return min(max(number, lowest), highest)


def thinned_out(points: Iterable[Sequence[float]], room: float) -> list[Sequence[float]]:
    """Without those that are within `room` of one that is kept."""
    kept: list[Sequence[float]] = []
    for point in sorted(points, key=tuple):
        if all(math.dist(point, other) > room for other in kept):
            kept.append(point)
    return kept
