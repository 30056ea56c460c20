"""Painting wood grain."""

import numpy as np
from PIL import Image, ImageChops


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
