"""Flat pictures for the screen: text, cards and animals. Sizes are in pixels."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from sim.pieces.coat import coat, mask
from sim.pieces.piece import Piece

INK, FAINT, PAPER, WHITE = "#3b2a1e", "#7a6857", "#fffaf0", "#ffffff"
GREEN, RED, BLUE, GOLD = "#23834f", "#cf3427", "#2467b5", "#f6c03c"

FINE = 3
"""Shapes are drawn this much too large and shrunk, for smooth edges."""


@cache
def font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    """The DejaVu that comes with matplotlib, so that every machine has it."""
    spec = find_spec("matplotlib")
    assert spec
    folder = Path(str(spec.origin)).parent / "mpl-data/fonts/ttf"
    return ImageFont.truetype(
        folder / f"DejaVuSans{'-Bold' * bold}.ttf", max(1, size), layout_engine=ImageFont.Layout.BASIC
    )


@lru_cache(maxsize=1024)
def text_width(words: str, size: int, bold: bool = False) -> float:
    return float(font(size, bold).getlength(words))


def text(words: str, size: int, colour: str, bold: bool) -> Image.Image:
    picture = Image.new("RGBA", (round(text_width(words, size, bold)) + 4, round(1.4 * size) + 1), colour + "00")
    ImageDraw.Draw(picture).text((2, picture.height / 2), words, colour, font(size, bold), anchor="lm")
    return picture


def card(width: int, height: int, radius: int, colour: str, rim: str, rim_width: int, shadow: int) -> Image.Image:
    """A rounded box, with room for its shadow all round."""
    size = (width + 4 * shadow, height + 4 * shadow)
    box = np.array([0, 0, width, height]) + 2 * shadow
    picture = Image.new("RGBA", size, "#2a1a0a00")
    if shadow:
        ImageDraw.Draw(picture).rounded_rectangle(
            (box + np.array([0, 1, 0, 1]) * shadow / 2).tolist(), radius, "#2a1a0a55"
        )
        picture = picture.filter(ImageFilter.BoxBlur(shadow * 0.8))
    fine = FINE if width * height < 40_000 else 2
    face = Image.new("RGBA", (size[0] * fine, size[1] * fine))
    ImageDraw.Draw(face).rounded_rectangle((box * fine).tolist(), radius * fine, colour, rim, rim_width * fine)
    picture.alpha_composite(face.reduce(fine))
    return picture


@lru_cache(maxsize=64)
def portrait(piece: Piece, size: int) -> Image.Image:
    """A piece as it is drawn, with a thin dark line round it."""
    left, bottom, right, top = piece.outline.bounds
    scale = 0.92 * FINE * size / max(right - left, top - bottom)
    whole = round(2.1 * scale * max(map(abs, piece.outline.bounds))) + FINE * size // 4
    picture = Image.new("RGBA", (whole, whole), INK)
    picture.paste(coat(piece, whole, scale), mask=mask([piece.outline], whole, scale))
    picture.putalpha(mask([piece.outline.buffer(max(FINE, FINE * size / 70) / scale)], whole, scale))
    x, y = (
        round(whole / 2 + scale * (left + right - FINE * size / scale) / 2),
        round(whole / 2 - scale * (top + bottom) / 2 - FINE * size / 2),
    )
    return picture.crop((x, y, x + FINE * size, y + FINE * size)).reduce(FINE)


def noise(size: tuple[int, int], cells: tuple[int, int], seed: int) -> np.ndarray:
    """Smooth values from -1 to 1 or so, with this many bumps across and down."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, cells[::-1]).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))


def grained(picture: Image.Image, rings: float, depth: float, seed: int = 0) -> Image.Image:
    """With wood grain running across it: this many year rings, this much darker."""
    size = picture.size
    years = np.linspace(0, rings, size[1], dtype=np.float32)[:, None] + 1.1 * noise(
        size, (3, round(rings / 4) + 2), seed
    )
    shade = (years % 1) ** 3 * (0.7 + 0.3 * noise(size, (6, 20), seed + 1)) + 0.3 * noise(
        size, (24, size[1] // 3), seed + 2
    )
    dark = np.clip(1 - depth * (shade[..., None] + 0.2) * (0.8, 1, 1.2), 0, 1)
    return ImageChops.multiply(picture, Image.fromarray((255 * dark).astype(np.uint8)))


def jungle() -> Image.Image:
    """The wall behind the table: pale sky, and big soft leaves."""
    width, height = 1280, 720
    sky = np.linspace((205, 233, 236), (236, 244, 214), height).astype(np.uint8)
    picture = Image.fromarray(sky[:, None].repeat(width, axis=1))
    pen, rng = ImageDraw.Draw(picture), np.random.default_rng(4)
    along = np.linspace(0, 0.9999, 24)
    blade = 0.3 + 0.7 * along + 0.15j * np.sin(np.pi * along) ** 0.75
    for colour, vein, size, count in (
        ("#cfe7c6", "#e0f0d6", 330, 5),
        ("#b4dbab", "#d0e9c4", 240, 7),
        ("#9ccd98", "#bfe0b2", 160, 9),
    ):
        for x in np.linspace(0, width, count) + rng.uniform(-40, 40, count):
            reach = size * (0.75 + 1.6 * (x / width - 0.5) ** 2)
            for turn in np.linspace(-1.1, 1.1, 5) + rng.uniform(-0.15, 0.15, 5):
                leaf = np.concatenate([[0], blade, blade.conj()[::-1], blade.real, blade.real[::-1]])
                leaf = (leaf + 0.25j * turn * leaf.real**2) * reach * np.exp(1j * (turn * 0.9 - np.pi / 2)) + complex(
                    x, 560
                )
                points = np.c_[leaf.real, leaf.imag].ravel().tolist()
                pen.polygon(points, colour)
                pen.line(points, vein, 3)
    pen.rectangle((0, 520, width, height), "#9ccd98")
    return picture.filter(ImageFilter.GaussianBlur(1.8))
