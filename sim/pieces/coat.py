"""A piece's paint as a picture."""

from collections.abc import Iterable

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons


def mask(shapes: Iterable[shapely.Geometry], size: int, scale: float) -> Image.Image:
    """Shapes around the origin, with z up, in the middle of a square of `size` pixels, at `scale` to the mm."""
    picture = Image.new("L", (size, size))
    pen = ImageDraw.Draw(picture)

    def draw(ring: shapely.LinearRing, shade: int) -> None:
        pixels = np.asarray(ring.coords) * (scale, -scale) + size / 2
        pen.polygon(pixels.ravel().tolist(), shade)

    for shape in shapes:
        for area in polygons(shape):
            draw(area.exterior, 255)
            for hole in area.interiors:
                draw(hole, 0)
    return picture


def coat(piece: Cutout, size: int, scale: float) -> Image.Image:
    """A piece's paint, running on past its outline."""
    picture = Image.new("RGB", (size, size), piece.colour)
    for patch in piece.paint:
        stencil = mask([patch.shape], size, scale)
        if box := stencil.getbbox():
            picture.paste(patch.colour, box, stencil.crop(box))
    return picture
