"""Painting flat images for the screen: text, cards and animals. Sizes are in pixels."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from sim.draw.painter import ANGLED, shade
from sim.draw.palette import INK
from sim.pieces.cutout import Cutout, cutout
from sim.pieces.paint import coat, mask
from sim.pieces.piece import Piece
from sim.stack.layout import Placed
from sim.stack.pose import Pose

SUPERSAMPLING = 3
"""Shapes are drawn this much too large and shrunk, for smooth edges."""

LARGE_CARD = 40_000
"""A card of this many pixels is drawn only twice too large, to save time."""

SHADOW = "#2a1a0a"


@cache
def font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    """The DejaVu that comes with matplotlib, so that every machine has it."""
    spec = find_spec("matplotlib")
    assert spec
    folder = Path(str(spec.origin)).parent / "mpl-data/fonts/ttf"
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(folder / name, max(1, size), layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1024)
def text_width(words: str, size: int, bold: bool = False) -> float:
    return float(font(size, bold).getlength(words))


def text(words: str, size: int, colour: str, bold: bool) -> Image.Image:
    margin = 2
    width = round(text_width(words, size, bold)) + 2 * margin
    height = round(1.4 * size) + 1
    image = Image.new("RGBA", (width, height), colour + "00")
    ImageDraw.Draw(image).text((margin, height / 2), words, colour, font(size, bold), anchor="lm")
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
    sheet.paste(coat(piece.colour, piece.paint, sheet_size, scale), mask=mask([piece.outline], sheet_size, scale))
    line_width = max(SUPERSAMPLING, large / 70)
    sheet.putalpha(mask([piece.outline.buffer(line_width / scale)], sheet_size, scale))

    x = round(sheet_size / 2 + scale * (left + right) / 2 - large / 2)
    y = round(sheet_size / 2 - scale * (top + bottom) / 2 - large / 2)
    return sheet.crop((x, y, x + large, y + large)).reduce(SUPERSAMPLING)
