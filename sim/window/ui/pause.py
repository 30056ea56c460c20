"""The cards that lie over a game that has been stopped. While one does, the screen's own buttons are out of reach."""

from PIL import Image

from sim.draw.palette import GREEN, INK, RED
from sim.pieces.animals import animal
from sim.window.ui.canvas import Canvas, OnPress


def draw_pause(
    canvas: Canvas, *, muted: bool, go_on: OnPress, toggle_sound: OnPress, leave: OnPress, quit: OnPress
) -> None:
    x, y = _draw_card(canvas, "Paused")
    canvas.button("Go on", x, y - 40, go_on, width=460, height=92, colour=GREEN, size=32, icon="play")
    sound = "Sound: off" if muted else "Sound: on"
    canvas.tile(sound, x - 158, y + 100, toggle_sound, width=144, height=130, icon="mute" if muted else "sound")
    canvas.tile("Main menu", x, y + 100, leave, width=144, height=130, icon="home")
    canvas.tile("Quit", x + 158, y + 100, quit, width=144, height=130, icon="door")


def draw_quit_question(canvas: Canvas, *, stay: OnPress, quit: OnPress) -> None:
    """Staying comes first, for Enter. Quitting is not where Quit was, so that a double click loses nothing."""
    x, y = _draw_card(canvas, "Quit, and lose your game?")
    canvas.button("No, stay", x, y - 40, stay, width=460, height=92, colour=GREEN, size=32, icon="play")
    canvas.tile("Yes, quit", x, y + 100, quit, width=144, height=130, colour=RED, icon="door")


def _draw_card(canvas: Canvas, title: str) -> tuple[float, float]:
    """Gives its middle."""
    canvas.buttons = []
    x = canvas.width / 2
    y = canvas.height / 2 + 20
    canvas.painting(_paint_veil, x, canvas.height / 2, canvas.width, canvas.height / canvas.width)
    canvas.card(x, y, 530, 400, radius=32, shadow=10)
    canvas.portrait(animal("goose"), x - 170, y - 248, 110)
    canvas.portrait(animal("squirrel"), x + 170, y - 243, 100, flipped=True)
    canvas.text(title, x, y - 142, 34, bold=True, room=480)
    return x, y


def _paint_veil(width: int, aspect: float) -> Image.Image:
    return Image.new("RGBA", (width + 2, round(width * aspect) + 2), INK + "70")
