"""The small buttons at the edge of every game, with which the mouse pauses it and works the camera."""

from collections.abc import Callable
from functools import partial

from sim.window.render.colours import BLUE, INK, PAPER, WHITE
from sim.window.ui.buttons import Button
from sim.window.ui.canvas import Canvas

SIDE = 42
SPACING = 48
FROM_RIGHT = 30
TOP = 200
"""In points. Above that are the players' names."""

ZOOM_NOTCHES = 2


class Corner:
    def __init__(self) -> None:
        self._is_open = False

    def _open_or_close(self) -> None:
        self._is_open = not self._is_open

    def draw(
        self, canvas: Canvas, pause: Callable[[], None], toggle_overlay: Callable[[], None], shows_overlay: bool
    ) -> None:
        def draw_row(row: int, label: str, icon: str, on_press: Callable[[], None], is_on: bool = False) -> None:
            x = canvas.width - FROM_RIGHT
            y = TOP + SPACING * row
            button = Button(label, x, y, SIDE, SIDE, on_press, for_mouse=True)
            canvas.blank_button(button, BLUE if is_on else PAPER, radius=SIDE / 2)
            canvas.icon(icon, x, y, 0.62 * SIDE, WHITE if is_on else INK)

        draw_row(0, "Pause the game", "pause", pause)
        draw_row(1, "View", "eye", self._open_or_close, self._is_open)
        if self._is_open:
            draw_row(2, "Zoom in", "plus", partial(canvas.camera.zoom_by, ZOOM_NOTCHES))
            draw_row(3, "Zoom out", "minus", partial(canvas.camera.zoom_by, -ZOOM_NOTCHES))
            draw_row(4, "First view", "again", canvas.camera.reset)
            draw_row(5, "Contacts", "contacts", toggle_overlay, shows_overlay)
