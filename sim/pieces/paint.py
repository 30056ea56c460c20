"""The paint on a cut-out's faces: patches of colour, and pictures of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from shapely import Polygon
from shapely.affinity import translate

from sim.pieces.outlines import polygons
from sim.pieces.piece import Floats

BRUSH_TOLERANCE = 0.02
"""Paint strays this far from its drawing at most (mm). It costs no physics, so it is finer than an outline."""

SKIN = 512
"""Pixels across a piece's paint."""


@dataclass(frozen=True)
class Paint:
    """A patch of one colour on both flat faces."""

    colour: str
    shape: Polygon

    def moved(self, x: float, z: float) -> "Paint":
        return Paint(self.colour, translate(self.shape, x, z))


def patches(layers: Iterable[tuple[str, shapely.Geometry]], outline: Polygon) -> list[Paint]:
    """Colours and their shapes, as far as they lie on the wood."""
    return [
        Paint(colour, patch)
        for colour, shape in layers
        for patch in polygons(shape.simplify(BRUSH_TOLERANCE) & outline)
    ]


def mask(shape: shapely.Geometry, size: int, scale: float) -> Image.Image:
    """A shape around the origin, with z up, in the middle of a square of `size` pixels, at `scale` to the mm."""
    picture = Image.new("L", (size, size))
    pen = ImageDraw.Draw(picture)

    def draw(ring: shapely.LinearRing, shade: int) -> None:
        pixels = np.asarray(ring.coords) * (scale, -scale) + size / 2
        pen.polygon(pixels.ravel().tolist(), shade)

    for area in polygons(shape):
        draw(area.exterior, 255)
        for hole in area.interiors:
            draw(hole, 0)
    return picture


def coat(colour: str, paint: Iterable[Paint], size: int, scale: float) -> Image.Image:
    """Patches on a ground colour, placed as `mask` places them."""
    picture = Image.new("RGB", (size, size), colour)
    for patch in paint:
        stencil = mask(patch.shape, size, scale)
        if box := stencil.getbbox():
            picture.paste(patch.colour, box, stencil.crop(box))
    return picture


def skin(colour: str, paint: Iterable[Paint], span: float, wood: str) -> Image.Image:
    """A cut-out's texture: its paint above and bare wood below, each `span` mm across."""
    image = Image.new("RGB", (SKIN, 2 * SKIN), wood)
    oversized = coat(colour, paint, 2 * SKIN, 2 * SKIN / span)
    image.paste(oversized.resize((SKIN, SKIN), Image.Resampling.LANCZOS))
    return image


def skin_uv(points: Floats, span: float, *, bare: bool | NDArray[np.bool_]) -> Floats:
    """Where points of a cut-out [..., (x, y, z)] are in its skin, from the lower left. Its sawn edge is `bare`."""
    x, y, z = np.moveaxis(points / span, -1, 0)
    across = np.where(bare, 0.9 * x, x)
    up = np.where(bare, 0.75 * y + 0.25 * z, z).clip(-0.49, 0.49)  # Never over the seam between paint and wood.
    return np.stack([0.5 + across, np.where(bare, 0.25, 0.75) + up / 2], axis=-1)
