"""What all menus share: a card of buttons, with a tower beside it."""

import math
from functools import cache

from sim.pieces.piece import Piece
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.stack.stances import at_ease
from sim.window.app import App, Screen
from sim.window.render.colours import FAINT, GREEN
from sim.window.ui.canvas import Canvas

BOTTOM_ROW = 432
"""From the first row of a menu to that of its Back button (points)."""


class Menu(Screen):
    title = ""
    title_size = 36
    subtitle = ""
    has_back_button = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._shown_for = 0.0

    def update(self, seconds: float) -> None:
        self._shown_for += seconds

    def aim_camera(self, seconds: float) -> None:
        """To the left of the tower, swaying slowly."""
        self.app.camera.glide_to(seconds, left=-130, right=-30, top=162)
        self.app.camera.yaw = -8 + 7 * math.sin(self._shown_for / 3)

    def draw(self, canvas: Canvas) -> None:
        for placed in _showpiece(self.app.options.pieces):
            canvas.piece(placed)
        x = canvas.width / 2 - 170
        y = canvas.height / 2
        canvas.card(x, y, 540, 660, radius=34, shadow=10)
        canvas.text(self.title, x, y - 268, self.title_size, GREEN, bold=True, room=490)
        canvas.text(self.subtitle, x, y - 214, 17, FAINT, room=500)
        top = y - 150
        self.draw_buttons(canvas, x, top)
        if self.has_back_button:
            canvas.button("Back", x - 165, top + BOTTOM_ROW, self.back, width=140, height=48, size=18)

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        """In a column about x, whose first row is at about `top`."""

    def back(self) -> None:
        self.app.go_home()


@cache
def _showpiece(pieces: tuple[Piece, ...]) -> Layout:
    """Our animals in a tower, or the player's own in a row from front to back."""
    tower = simulate(load("first-tower")).scene.layout
    if {placed.piece for placed in tower} == set(pieces):
        return tower
    row = []
    for piece, y in zip(pieces, (-150.0, -50.0, 50.0, 150.0), strict=True):
        row.append(Placed(piece.name, piece, at_ease(piece)._replace(x=y / 4, y=y)))
    return tuple(row)
