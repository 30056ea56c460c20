"""Saving a reel as a PNG or a GIF, with no window."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from sim.draw.camera import Camera
from sim.draw.context import off_screen
from sim.errors import TeeterError
from sim.files.writing import encoded, write_atomically
from sim.window.reels.reel import Reel
from sim.window.reels.scenario import ScenarioReel
from sim.window.ui.canvas import Canvas, fit_page

SIZES = {".png": (1280, 720), ".gif": (640, 360)}
"""Unless another is asked for."""

GIF_RATE = 20
"""Frames a second."""

MOST_FRAMES = 300
"""A longer reel is sped up to fit."""

LAST_FRAME = 2000
"""A GIF rests this long before it starts again (ms)."""


def export(reel: Reel, path: Path, size: tuple[int, int] | None = None, at: float | None = None) -> None:
    """A PNG of one moment, or a GIF up to it. By default that is the end."""
    suffix = path.suffix.lower()
    if suffix not in SIZES:
        raise TeeterError(f"{path}: cannot save under this name. End it in .png or .gif.")
    size = size or SIZES[suffix]
    if isinstance(reel, ScenarioReel):
        reel.simulate()
    end = reel.seconds if at is None else min(at, reel.seconds)
    camera = Camera()
    scale = fit_page(camera, *size)

    def photograph(moment: float) -> Image.Image:
        reel.aim_camera(camera, moment, 1 / GIF_RATE)
        canvas = Canvas(camera, scale)
        reel.draw(canvas, moment, canvas.height - 10)
        with off_screen() as renderer:
            return renderer.photograph(canvas, size)

    data = encoded(photograph(end), "png") if suffix == ".png" else _gif(photograph, end)
    write_atomically(path, data)


def _gif(photograph: Callable[[float], Image.Image], end: float) -> bytes:
    # One palette for all frames keeps the colours from flickering, and the file small.
    # The end alone would not do: a ball may have rolled away, and what is at fault is red by then.
    samples = np.vstack([np.asarray(photograph(moment)) for moment in (end, 0, end / 2)])
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.FASTOCTREE)
    count = min(MOST_FRAMES, math.ceil(end * GIF_RATE) + 2)
    moments = np.linspace(0, end, count)
    frames = [photograph(moment).quantize(palette=palette, dither=Image.Dither.NONE) for moment in moments]
    durations = [1000 // GIF_RATE] * (count - 1) + [LAST_FRAME]
    return encoded(frames[0], "gif", save_all=True, append_images=frames[1:], loop=0, duration=durations)
