"""Showing which button the keys or a gamepad are on."""

from PIL import Image, ImageDraw

from sim.draw.palette import GOLD, INK
from sim.window.ui.buttons import Button
from sim.window.ui.canvas import Canvas

GAP = 7
"""The ring reaches this far beyond its button (points)."""

ROUNDEST = 30
"""The largest radius of its corners (points)."""


def draw_focus(canvas: Canvas, button: Button) -> None:
    canvas.painting(_ring, button.x, button.y, button.height + 2 * GAP, button.width, button.height)


def _ring(pixels: int, width: float, height: float) -> Image.Image:
    """Gold with a dark edge, which shows on any colour."""
    scale = 2 * pixels / (height + 2 * GAP)  # Twice too large, for smooth edges.
    image = Image.new("RGBA", (2 * round(scale * (width + 2 * GAP) / 2), 2 * pixels))
    draw = ImageDraw.Draw(image)
    radius = min(height / 2.6 + GAP, ROUNDEST)
    for inset, thickness, colour in ((0, GAP + 3, INK), (2.5, GAP + 0.5, GOLD)):
        edge = scale * inset
        box = (edge, edge, image.width - 1 - edge, image.height - 1 - edge)
        draw.rounded_rectangle(box, scale * (radius - inset), outline=colour, width=round(scale * thickness))
    return image.reduce(2)
