"""A piece's paint as a picture."""

from collections.abc import Iterable

import numpy as np
import shapely
from PIL import Image, ImageDraw

from sim.pieces.cutout import Cutout
from sim.pieces.outlines import polygons


def mask(shapes: Iterable[shapely.Geometry], size: int, scale: float) -> Image.Image:
    """Shapes around the origin, in the middle of a square picture with z up."""
    picture = Image.new("L", (size, size))
    pen = ImageDraw.Draw(picture)
    for area in (area for shape in shapes for area in polygons(shape)):
        for ring, value in ((area.exterior, 255), *((hole, 0) for hole in area.interiors)):
            pen.polygon((np.asarray(ring.coords) * (scale, -scale) + size / 2).ravel().tolist(), value)
    return picture


def coat(piece: Cutout, size: int, scale: float) -> Image.Image:
    """A piece's paint, running on past its outline."""
    picture = Image.new("RGB", (size, size), piece.colour)
    for patch in piece.paint:
        stencil = mask([patch.shape], size, scale)
        if box := stencil.getbbox():
            picture.paste(patch.colour, box, stencil.crop(box))
    return picture
