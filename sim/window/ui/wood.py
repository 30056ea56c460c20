"""Painted wood for buttons and menus. Sizes are in pixels."""

from functools import cache

from PIL import Image, ImageChops, ImageColor, ImageDraw

from sim.draw import sprites
from sim.draw.palette import INK, WHITE
from sim.pieces.triangles import grained

PLANK = (1024, 768)
"""The grain of every block is cut from one plank, which is stretched for a larger block."""


def block(width: int, height: int, radius: int, colour: str, thickness: int) -> Image.Image:
    """Seen from a little below its face, so that its darker edge shows."""
    edge = _mixed(colour, INK, 0.38)
    image = sprites.card(width, height, radius, edge, edge, 0, thickness)
    face = sprites.card(width, max(1, height - thickness), radius, colour, _mixed(colour, WHITE, 0.25), 2, 0)
    face = ImageChops.multiply(face, _grain(*face.size))
    margin = (image.width - width) // 2
    image.alpha_composite(face, (margin, margin))
    return image


def letter_block(size: int, letter: str, colour: str, angle: float) -> Image.Image:
    """As in a toy box, and turned anticlockwise (degrees)."""
    large = 2 * size
    image = block(large, large, large // 6, colour, large // 14)
    middle = (image.width / 2, image.height / 2 - large / 24)
    ImageDraw.Draw(image).text(middle, letter, WHITE, sprites.font(round(0.72 * large), bold=True), anchor="mm")
    return image.rotate(angle, Image.Resampling.BICUBIC, expand=True).reduce(2)


def _grain(width: int, height: int) -> Image.Image:
    plank = _plank()
    if width > plank.width or height > plank.height:
        return plank.resize((width, height))
    return plank.crop((0, 0, width, height))


@cache
def _plank() -> Image.Image:
    return grained(Image.new("RGB", PLANK, WHITE), rings=44, depth=0.08).convert("RGBA")


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + bytes(round(own + share * (added - own)) for own, added in pairs).hex()
