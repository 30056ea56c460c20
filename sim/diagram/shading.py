"""A shaded image of any pieces, in which the nearer hide the further. Arrays have an entry for each pixel."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from sim.diagram.colours import INK
from sim.diagram.raster import Indices, rasterise
from sim.diagram.skins import Skin, skins
from sim.diagram.views import DIRECTIONS
from sim.pieces.normals import unit
from sim.pieces.piece import Floats
from sim.pieces.solid import Solid
from sim.stack.layout import Layout, Placed

LIGHT = unit(np.array([-0.45, 0.6, 0.66]))
"""Over the viewer's left shoulder."""

AMBIENT = 0.62
DIRECT = 0.5
"""A face that looks at the viewer then has nearly its own colour."""

SHARP = math.cos(math.radians(35))
"""A line is drawn between two pixels whose normals meet at a sharper cosine than this."""

STEP = 2.0
"""And between two that are further than this from each other's tangent planes (pixels)."""

NOBODY = -1


class Shaded(NamedTuple):
    image: Image.Image
    """It is clear where there is no piece."""
    extent: tuple[float, float, float, float]
    """Its left, right, bottom and top in the view (mm)."""
    shares_seen: list[float]
    """How much of each piece no other hides, from 0 to 1."""


def shade(layout: Layout, view: int, pixels: int, line_width: int) -> Shaded:
    """The pieces take this many pixels along their longer side. Lines of that width (pixels) mark their edges."""
    directions = DIRECTIONS[view]
    points = np.vstack([_outermost(placed) for placed in layout]) @ directions.T
    scale = pixels / np.ptp(points[:, :2], axis=0).max()
    border = (line_width + 1.37) / scale  # Not whole pixels, or edges would run through their very centres.
    low = points.min(axis=0) - border
    width, height, _ = np.ceil((points.max(axis=0) + border - low) * scale).astype(int).tolist()

    canvas = _Canvas(width, height)
    areas = []
    for number, placed in enumerate(layout):
        turn = directions @ placed.pose.rotation
        centre = directions @ placed.pose.position - low
        covered = np.zeros(width * height, bool)
        for skin in skins(placed):
            triangles = (skin.corners @ turn.T + centre) * scale
            covered[canvas.paint(skin._replace(corners=triangles, normals=skin.normals @ turn.T), number)] = True
        areas.append(max(1, int(covered.sum())))

    left, bottom, _ = (low - 0.5 / scale).tolist()
    extent = (left, left + width / scale, bottom, bottom + height / scale)
    shares_seen = [int((canvas.owners == number).sum()) / area for number, area in enumerate(areas)]
    return Shaded(canvas.image(line_width), extent, shares_seen)


def _outermost(placed: Placed) -> Floats:
    """A solid's corners are those of what collides, from which its surface may stand out."""
    piece = placed.piece
    return placed.pose.carry(piece.surface.vertices) if isinstance(piece, Solid) else placed.corners


class _Canvas:
    """Its rows run from the bottom up, and its unit is the pixel."""

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._height = height
        self.owners = np.full(width * height, NOBODY)
        self._nearness = np.zeros(width * height, np.float32)
        self._normals = np.zeros((width * height, 3), np.float32)
        self._colours = np.zeros((width * height, 3), np.uint8)

    def paint(self, skin: Skin, owner: int) -> Indices:
        """Wherever it is the nearest so far. Gives all the pixels that it covers, hidden or not."""
        covered = rasterise(skin.corners, self._width, self._height)
        nearness = covered.blend(skin.corners[..., 2:]).ravel()
        in_front = nearness > self._nearness[covered.pixels]
        shown = covered.only(in_front)
        normals = unit(shown.blend(skin.normals))
        light = AMBIENT + DIRECT * np.maximum(normals @ LIGHT, 0)
        self.owners[shown.pixels] = owner
        self._nearness[shown.pixels] = nearness[in_front]
        self._normals[shown.pixels] = normals
        self._colours[shown.pixels] = (255 * skin.colours_at(shown) * light[:, None]).clip(0, 255)
        return covered.pixels

    def image(self, line_width: int) -> Image.Image:
        from scipy.ndimage import maximum_filter

        opacity = np.where(self.owners == NOBODY, 0, 255).astype(np.uint8)
        pixels = np.column_stack([self._colours, opacity]).reshape(self._height, self._width, 4)
        edges = self._edges(right=1, up=0) | self._edges(right=0, up=1)
        lines = maximum_filter(edges.reshape(self._height, self._width), line_width)
        pixels[lines] = ImageColor.getcolor(INK, "RGBA")
        return Image.fromarray(pixels[::-1])

    def _edges(self, *, right: int, up: int) -> NDArray[np.bool_]:
        """Whether an outline or a crease runs between each pixel and that neighbour of it."""
        shift = -(up * self._width + right)
        next_normals = np.roll(self._normals, shift, axis=0)
        rise = np.roll(self._nearness, shift) - self._nearness
        across, upwards, outwards = (self._normals + next_normals).T / 2
        stepped = abs(across * right + upwards * up + outwards * rise) > STEP
        creased = np.vecdot(self._normals, next_normals) < SHARP
        on_a_piece = self.owners != NOBODY
        return np.asarray((self.owners != np.roll(self.owners, shift)) | on_a_piece & (stepped | creased))
