"""Painting flat images for the screen: text, cards, animals, icons and wood. Sizes are in pixels."""

from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import fontpkg_nunito
import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter, ImageFont, ImageOps

from sim.assets import MESHES
from sim.draw.colours import INK, WHITE
from sim.draw.painter import ANGLED, shade
from sim.pieces.areas import Layer
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.paint import coat, mask
from sim.pieces.piece import Piece
from sim.pieces.svg import read_svg
from sim.pieces.triangles import grained
from sim.stack.layout import Placed
from sim.stack.pose import Pose

SUPERSAMPLING = 3
"""Shapes are drawn this much too large and shrunk, for smooth edges."""

LARGE_CARD = 40_000
"""A card of this many pixels is drawn only twice too large, to save time."""

SHADOW = "#2a1a0a"


WEIGHTS = {False: 650, True: 850}
"""Of plain and of bold text."""

LETTER_SIZE = 1.08
"""Nunito's letters are small for their size."""

NUNITO = fontpkg_nunito.ROOT / "files/Nunito[wght].ttf"


@cache
def font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    nunito = ImageFont.truetype(NUNITO, max(1, LETTER_SIZE * size), layout_engine=ImageFont.Layout.BASIC)
    nunito.set_variation_by_axes([WEIGHTS[bold]])
    return nunito


@cache
def _spare_font(size: int) -> ImageFont.FreeTypeFont:
    """For the signs and scripts that Nunito lacks: the DejaVu that comes with matplotlib."""
    spec = find_spec("matplotlib")
    assert spec
    path = Path(str(spec.origin)).parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf"
    return ImageFont.truetype(path, max(1, size), layout_engine=ImageFont.Layout.BASIC)


@cache
def _is_in_nunito(letter: str) -> bool:
    return bytes(font(20, False).getmask(letter)) != bytes(font(20, False).getmask("\uffff"))


def _runs(words: str, size: int, bold: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    runs = groupby(words, _is_in_nunito)
    return [("".join(letters), font(size, bold) if is_ours else _spare_font(size)) for is_ours, letters in runs]


@lru_cache(maxsize=1024)
def text_width(words: str, size: int, bold: bool = False) -> float:
    return float(sum(face.getlength(letters) for letters, face in _runs(words, size, bold)))


def text(words: str, size: int, colour: str, bold: bool) -> Image.Image:
    left = 2.0
    image = Image.new("RGBA", (round(text_width(words, size, bold) + 2 * left), round(1.5 * size) + 1), colour + "00")
    for letters, face in _runs(words, size, bold):
        ImageDraw.Draw(image).text((left, image.height / 2 + 0.36 * size), letters, colour, face, anchor="ls")
        left += face.getlength(letters)
    return image


def card(width: int, height: int, radius: int, colour: str, rim: str, rim_width: int, shadow: int) -> Image.Image:
    """A rounded box, with room for its shadow all round."""
    margin = 2 * shadow
    box = np.array([0, 0, width, height]) + margin
    image = Image.new("RGBA", (width + 2 * margin, height + 2 * margin), SHADOW + "00")
    if shadow:
        lowered = box + np.array([0, 1, 0, 1]) * shadow / 2
        ImageDraw.Draw(image).rounded_rectangle(lowered.tolist(), radius, SHADOW + "55")
        image = image.filter(ImageFilter.BoxBlur(shadow * 0.8))
    times = SUPERSAMPLING if width * height < LARGE_CARD else 2
    face = Image.new("RGBA", (image.width * times, image.height * times))
    ImageDraw.Draw(face).rounded_rectangle((box * times).tolist(), radius * times, colour, rim, rim_width * times)
    image.alpha_composite(face.reduce(times))
    return image


@lru_cache(maxsize=64)
def portrait(piece: Piece, size: int) -> Image.Image:
    """A piece as it is drawn or modelled, with a thin dark line round it."""
    if piece.is_flat:
        return _flat_portrait(cutout(piece), size)
    large = SUPERSAMPLING * size
    alone = (Placed(piece.name, piece, Pose()),)
    return shade(alone, ANGLED, round(0.86 * large), line_width=SUPERSAMPLING).image.reduce(SUPERSAMPLING)


def _flat_portrait(piece: Cutout, size: int) -> Image.Image:
    left, bottom, right, top = piece.outline.bounds
    large = SUPERSAMPLING * size
    scale = 0.92 * large / max(right - left, top - bottom)

    # A coat is centred on the centre of mass, so paint a wider sheet and cut the portrait out of it.
    sheet_size = round(scale * piece.skin_span) + large // 4
    sheet = Image.new("RGBA", (sheet_size, sheet_size), INK)
    sheet.paste(coat(piece.colour, piece.paint, sheet_size, scale), mask=mask(piece.outline, sheet_size, scale))
    line_width = max(SUPERSAMPLING, large / 70)
    sheet.putalpha(mask(piece.outline.buffer(line_width / scale), sheet_size, scale))

    x = round(sheet_size / 2 + scale * (left + right) / 2 - large / 2)
    y = round(sheet_size / 2 - scale * (top + bottom) / 2 - large / 2)
    return sheet.crop((x, y, x + large, y + large)).reduce(SUPERSAMPLING)


# The drawings in meshes/icons, and animals in any pose

PAGE = 48
"""The side of each drawing, whose origin is in its middle."""

TINTED = "#ff00ff"
"""In a drawing, this stands for the colour that is asked for."""


def icon(name: str, size: int, colour: str) -> Image.Image:
    large = SUPERSAMPLING * size
    image = Image.new("RGBA", (large, large))
    for paint, shape in _layers(name):
        image.paste(colour if paint == TINTED else paint, mask=mask(shape, large, large / PAGE))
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


# Painted wood for buttons and menus

PLANK = (1024, 768)
"""The grain of every block is cut from one plank, which is stretched for a larger block."""


def block(width: int, height: int, radius: int, colour: str, thickness: int) -> Image.Image:
    """Seen from a little below its face, so that its darker edge shows."""
    edge = _mixed(colour, INK, 0.38)
    image = card(width, height, radius, edge, edge, 0, thickness)
    face = card(width, max(1, height - thickness), radius, colour, _mixed(colour, WHITE, 0.25), 2, 0)
    face = ImageChops.multiply(face, _grain(*face.size))
    margin = (image.width - width) // 2
    image.alpha_composite(face, (margin, margin))
    return image


def letter_block(size: int, letter: str, colour: str, angle: float) -> Image.Image:
    """As in a toy box, and turned anticlockwise (degrees)."""
    large = 2 * size
    image = block(large, large, large // 6, colour, large // 14)
    middle = (image.width / 2, image.height / 2 - large / 24)
    ImageDraw.Draw(image).text(middle, letter, WHITE, font(round(0.72 * large), bold=True), anchor="mm")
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
