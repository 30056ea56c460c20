"""What all menus share: a wooden board under a painted sign, and a way back."""

from sim.draw.palette import FAINT, GREEN, OAK, WHITE
from sim.window.app import App, Screen
from sim.window.ui.canvas import Canvas, OnPress

WIDTH = 880
"""Of the room for buttons (points)."""

BOTTOM_ROW = 540
"""From the top of that room to the middle of the Back button (points)."""


class Menu(Screen):
    title = ""
    subtitle = ""
    """One short line, beside the Back button."""
    icon = ""
    colour = GREEN
    """Of the sign, as of the button that leads here."""

    def __init__(self, app: App, came_from: Screen | None = None) -> None:
        super().__init__(app)
        self.came_from = came_from

    def aim_camera(self, seconds: float) -> None:
        aim_beside_tower(self.app, seconds)

    def draw(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height / 2
        top = y - 250
        canvas.block(x, y + 22, WIDTH + 56, 650, OAK, radius=36, thickness=8)
        self._draw_sign(canvas, x, y - 306)
        if self.subtitle:
            canvas.notice(self.subtitle, x, top + BOTTOM_ROW, 17, FAINT, room=WIDTH - 260)
        self.draw_buttons(canvas, x, top)
        canvas.button("Back", x - WIDTH / 2 + 55, top + BOTTOM_ROW, self.back, width=110, height=76, icon="back")

    def _draw_sign(self, canvas: Canvas, x: float, y: float) -> None:
        canvas.block(x, y, 480, 80, self.colour, radius=22, thickness=7)
        canvas.text(self.title, x, y - 3, 34, WHITE, bold=True, room=330 if self.icon else 440)
        if self.icon:
            for side in (-1, 1):
                canvas.icon(self.icon, x + 200 * side, y - 3, 52, WHITE)

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        """About x, and from `top` down. The first is the one that Enter presses."""

    def draw_go_button(self, canvas: Canvas, label: str, on_press: OnPress, icon: str = "play") -> None:
        """Opposite the Back button."""
        x = canvas.width / 2 + WIDTH / 2 - 135
        y = canvas.height / 2 - 250 + BOTTOM_ROW
        canvas.button(label, x, y, on_press, width=270, height=76, colour=GREEN, size=28, icon=icon)

    def back(self) -> None:
        self.app.go_back()


def aim_beside_tower(app: App, seconds: float) -> None:
    """So that what stands in the middle of the table is at the right of the page."""
    app.camera.glide_to(seconds, left=-298, right=62, top=162)


def eight_places(x: float, top: float) -> list[tuple[float, float]]:
    """Two rows of four, for cards of 210 by 236."""
    return [(column, top + 120 + 248 * row) for row in range(2) for column in columns(x, WIDTH + 6, 4)]


def columns(x: float, width: float, count: int) -> list[float]:
    """The middles of so many equal columns that share a width about x."""
    return [x + width * ((column + 0.5) / count - 0.5) for column in range(count)]
