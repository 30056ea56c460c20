"""Painting wood grain, and the wall behind the table."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

WALL_WIDTH = 1280
WALL_HEIGHT = 720

HEDGE_TOP = 520
ROOTS = 560
"""Pixels from the top of the wall."""


class _Row(NamedTuple):
    """Of plants on the wall. A leaf's length is in pixels."""

    colour: str
    vein_colour: str
    leaf_length: int
    plants: int


ROWS = (_Row("#cfe7c6", "#e0f0d6", 330, 5), _Row("#b4dbab", "#d0e9c4", 240, 7), _Row("#9ccd98", "#bfe0b2", 160, 9))
"""From the back to the front."""

LEAVES_A_PLANT = 5


def _noise(size: tuple[int, int], across: int, down: int, seed: int) -> np.ndarray:
    """Smooth values from -1 to 1 or so, with this many bumps across and down."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, (down, across)).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))


def grained(image: Image.Image, *, rings: float, depth: float, seed: int = 0) -> Image.Image:
    """With wood grain running across it: this many year rings, this much darker. Arrays are [row, column]."""
    straight_years = np.linspace(0, rings, image.height, dtype=np.float32)[:, None]
    years = straight_years + 1.1 * _noise(image.size, 3, round(rings / 4) + 2, seed)
    late_wood = (years % 1) ** 3
    patchiness = 0.7 + 0.3 * _noise(image.size, 6, 20, seed + 1)
    fibres = 0.3 * _noise(image.size, 24, image.height // 3, seed + 2)
    shade = late_wood * patchiness + fibres
    browning = (0.8, 1, 1.2)  # Blue darkens most.
    light = np.clip(1 - depth * (shade[..., None] + 0.2) * browning, 0, 1)
    return ImageChops.multiply(image, Image.fromarray((255 * light).astype(np.uint8)))


def wall() -> Image.Image:
    """Pale sky, and big soft leaves."""
    sky = np.linspace((205, 233, 236), (236, 244, 214), WALL_HEIGHT).astype(np.uint8)
    image = Image.fromarray(sky[:, None].repeat(WALL_WIDTH, axis=1))
    pen = ImageDraw.Draw(image)
    rng = np.random.default_rng(4)
    for row in ROWS:
        for x in np.linspace(0, WALL_WIDTH, row.plants) + rng.uniform(-40, 40, row.plants):
            off_centre = x / WALL_WIDTH - 0.5
            length = row.leaf_length * (0.75 + 1.6 * off_centre**2)  # Low behind the towers.
            for turn in np.linspace(-1.1, 1.1, LEAVES_A_PLANT) + rng.uniform(-0.15, 0.15, LEAVES_A_PLANT):
                leaf = _leaf(length, turn) + complex(x, ROOTS)
                points = np.c_[leaf.real, leaf.imag].ravel().tolist()
                pen.polygon(points, row.colour)
                pen.line(points, row.vein_colour, 3)
    pen.rectangle((0, HEDGE_TOP, WALL_WIDTH, WALL_HEIGHT), ROWS[-1].colour)
    return image.filter(ImageFilter.GaussianBlur(1.8))


def _leaf(length: float, turn: float) -> np.ndarray:
    """Points x + iy: from the root, round the blade, and along its vein and back. It bends the way that it turns."""
    along = np.linspace(0, 0.9999, 24)
    edge = 0.3 + 0.7 * along + 0.15j * np.sin(np.pi * along) ** 0.75
    other_edge = edge.conj()
    vein = edge.real
    straight = np.concatenate([[0], edge, other_edge[::-1], vein, vein[::-1]])
    bent = straight + 0.25j * turn * straight.real**2
    heading = turn * 0.9 - np.pi / 2
    return np.asarray(bent * length * np.exp(1j * heading))
