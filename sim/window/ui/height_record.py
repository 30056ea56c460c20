"""The best height so far: a line to build past, and a cheer for passing it."""

import math
from collections.abc import Sequence

from sim.draw.palette import GOLD
from sim.pieces.piece import Piece
from sim.window.preferences import Memory, best_name
from sim.window.ui.canvas import Canvas
from sim.window.ui.flourish import FLOURISH, draw_flourish

DASHES = 9

TOP = 100
"""A line that is nearer the top of the page (points) would run through the cards there, and is left out."""


def best_height_name(pieces: Sequence[Piece]) -> str:
    return best_name("tower height", pieces)


def best_pile_name(pieces: Sequence[Piece]) -> str:
    return best_name("pile height", pieces)


class HeightRecord:
    def __init__(self, memory: Memory, name: str) -> None:
        """It is kept among the best results, under that name."""
        self._memory = memory
        self._name = name
        self._since = math.inf
        """It was last beaten (s)."""

    @property
    def is_cheering(self) -> bool:
        return self._since < FLOURISH

    def is_beaten_by(self, height: float) -> bool:
        """If so, the cheer begins. Only whole millimetres count."""
        is_beaten = self._memory.beats_best(self._name, round(height))
        if is_beaten:
            self._since = 0
        return is_beaten

    def update(self, seconds: float) -> None:
        self._since += seconds

    def draw(self, canvas: Canvas, left: float, right: float) -> None:
        """The line runs between those two x (mm)."""
        best = self._memory.preferences.best.get(self._name)
        if best is None:
            return
        points = [canvas.on_screen((left + (right - left) * dash / DASHES, 0, best)) for dash in range(DASHES + 1)]
        if all(y > TOP for _, y in points):
            for x, y in points[1:]:
                canvas.card(x, y, 22, 7, GOLD, radius=3, shadow=1)
            canvas.notice(f"★ {best:.0f} mm", *points[0], 18, bold=True)
        if self.is_cheering:
            draw_flourish(canvas, f"A record: {best:.0f} mm!", self._since, y=56)
