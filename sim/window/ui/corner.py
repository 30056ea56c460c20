"""The small buttons at the edge of every game, with which the mouse pauses it and works the camera."""

from functools import partial

from sim.draw.palette import BLUE, INK, PAPER, WHITE
from sim.window.ui.buttons import Button
from sim.window.ui.canvas import Canvas, OnPress

SIDE = 42
SPACING = 48
FROM_RIGHT = 30
TOP = 200
"""In points. Above that are the players' names."""

ZOOM_NOTCHES = 2


def draw_pause_button(canvas: Canvas, pause: OnPress) -> None:
    _draw_row(canvas, 0, "Pause the game", "pause", pause)


class ViewButtons:
    """An eye, which opens the others."""

    def __init__(self) -> None:
        self.is_open = False

    def _open_or_close(self) -> None:
        self.is_open = not self.is_open

    def draw(self, canvas: Canvas) -> None:
        _draw_row(canvas, 1, "View", "eye", self._open_or_close, is_on=self.is_open)
        if self.is_open:
            _draw_row(canvas, 2, "Zoom in", "plus", partial(canvas.camera.zoom_by, ZOOM_NOTCHES))
            _draw_row(canvas, 3, "Zoom out", "minus", partial(canvas.camera.zoom_by, -ZOOM_NOTCHES))
            _draw_row(canvas, 4, "First view", "again", canvas.camera.reset)


def draw_contacts_button(canvas: Canvas, toggle: OnPress, *, is_on: bool) -> None:
    _draw_row(canvas, 5, "Contacts", "contacts", toggle, is_on=is_on)


def _draw_row(canvas: Canvas, row: int, label: str, icon: str, on_press: OnPress, *, is_on: bool = False) -> None:
    x = canvas.width - FROM_RIGHT
    y = TOP + SPACING * row
    button = Button(label, x, y, SIDE, SIDE, on_press, for_mouse=True)
    canvas.blank_button(button, BLUE if is_on else PAPER, radius=SIDE / 2)
    canvas.icon(icon, x, y, 0.62 * SIDE, WHITE if is_on else INK)
