"""Saving a reel as a picture or a film, with no window."""

import io
import math
from pathlib import Path

import numpy as np
from PIL import Image

from sim.errors import TeeterError
from sim.files.writing import write_atomically
from sim.window.reels import Reel
from sim.window.render.camera import Camera
from sim.window.render.picture import Picture, scale_for
from sim.window.shell import open_window

FILM_RATE, MOST_FRAMES = 20, 300
"""Frames a second in a GIF. A longer reel is sped up to fit."""

LAST_FRAME = 2000
"""A GIF rests this long before it starts again (ms)."""


def export(reel: Reel, path: Path, size: tuple[int, int] | None = None, at: float | None = None) -> None:
    """A PNG of one moment, or a GIF up to it. By default that is the end."""
    if (kind := path.suffix.lower()[1:]) not in ("png", "gif"):
        raise TeeterError(f"{path}: cannot save under this name. End it in .png or .gif.")
    size = size or ((1280, 720) if kind == "png" else (640, 360))
    glass, renderer = open_window((64, 64), visible=False, fine=True)
    reel.develop(None)
    end, camera, scale = reel.seconds if at is None else min(at, reel.seconds), Camera(), scale_for(*size)
    camera.size = (size[0] / scale, size[1] / scale)

    def photograph(seconds: float) -> Image.Image:
        picture = Picture(camera, scale)
        reel.frame(camera, seconds, 1 / FILM_RATE)
        reel.draw(picture, seconds, picture.height - 10)
        return renderer.photograph(picture, size)

    data, last = io.BytesIO(), photograph(end)
    if kind == "png":
        last.save(data, kind)
    else:
        # One palette for all frames keeps the colours from flickering, and the file small.
        palette = last.quantize(255, Image.Quantize.FASTOCTREE)
        moments = np.linspace(0, end, min(MOST_FRAMES, math.ceil(end * FILM_RATE) + 2))
        first, *others = (photograph(moment).quantize(palette=palette, dither=Image.Dither.NONE) for moment in moments)
        first.save(
            data,
            kind,
            save_all=True,
            append_images=others,
            loop=0,
            duration=[1000 // FILM_RATE] * len(others) + [LAST_FRAME],
        )
    glass.close()
    write_atomically(path, data.getvalue())
