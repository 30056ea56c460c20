"""Painting the small pictures on buttons: the drawings in meshes/icons, and animals in any pose. Sizes are pixels."""

from functools import cache

from PIL import Image, ImageOps

from sim.assets import MESHES
from sim.draw.sprites import SUPERSAMPLING, portrait
from sim.pieces.areas import Layer
from sim.pieces.paint import mask
from sim.pieces.piece import Piece
from sim.pieces.svg import read_svg

PAGE = 48
"""The side of each drawing, whose origin is in its middle."""

TINTED = "#ff00ff"
"""In a drawing, this stands for the colour that is asked for."""


def icon(name: str, size: int, colour: str) -> Image.Image:
    large = SUPERSAMPLING * size
    image = Image.new("RGBA", (large, large))
    for paint, shape in _layers(name):
        image.paste(colour if paint == TINTED else paint, mask=mask([shape], large, large / PAGE))
    return image.reduce(SUPERSAMPLING)


def posed(piece: Piece, size: int, angle: float, flipped: bool) -> Image.Image:
    """Its portrait, perhaps facing the other way, and then turned anticlockwise (degrees)."""
    image = portrait(piece, size)
    if flipped:
        image = ImageOps.mirror(image)
    return image.rotate(angle, Image.Resampling.BICUBIC, expand=True)


@cache
def _layers(name: str) -> list[Layer]:
    drawing = read_svg((MESHES / "icons" / f"{name}.svg").read_bytes())
    return [layer for mark in drawing.marks for layer in mark.painted()]
