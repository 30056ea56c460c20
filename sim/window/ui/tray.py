"""The pieces that free play offers, down the left of the screen."""

from collections.abc import Callable, Sequence
from functools import partial

from sim.pieces.piece import Piece
from sim.window.ui.advice import draw_finger
from sim.window.ui.canvas import Canvas

ROWS = 4
PIECES_A_PAGE = 2 * ROWS

LEFT = 62
TOP = 140
SPACING = 108
BUTTON = 96
"""In points."""


class Tray:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._first = 0

    def _turn_page(self) -> None:
        self._first += PIECES_A_PAGE
        if self._first >= len(self.pieces):
            self._first = 0

    def draw(self, canvas: Canvas, take: Callable[[Piece], object], suggested: Piece | None, time: float) -> None:
        """A finger taps the suggested piece, or the way to its page."""
        page = self.pieces[self._first : self._first + PIECES_A_PAGE]
        more = (LEFT, TOP + SPACING * ROWS - 22)
        tapped = more
        for number, piece in enumerate(page):
            column, row = divmod(number, ROWS)
            x = LEFT + SPACING * column
            y = TOP + SPACING * row
            key = str(number + 1)
            canvas.button(piece.name, x, y, partial(take, piece), width=BUTTON, height=BUTTON, key=key, face=piece)
            if piece == suggested:
                tapped = (x, y)
        if len(self.pieces) > PIECES_A_PAGE:
            canvas.button("More…", *more, self._turn_page, width=BUTTON, height=52, key="9", icon="next")
        if suggested:
            x, y = tapped
            draw_finger(canvas, x + BUTTON / 3, y + 8, pressing=canvas.calm or time % 1 < 0.5)
