"""The one painter without OpenGL: a shaded image of any pieces, with no perspective."""

import io
import math
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from sim.draw.colours import FIXED, INK
from sim.pieces.piece import Floats, Piece
from sim.pieces.triangles import Fragments, Indices, corner_normals, rasterise, unit
from sim.stack.layout import Layout

# The directions from which it looks

FRONT = 0
SIDE = 1
"""These two are named by the axis that runs across them: x from the front, and y from the right."""

ANGLED = 2
"""From the front right and above, to show depth."""

ABOVE = 3


def directions(yaw: float, pitch: float) -> Floats:
    """Right, up and the way to the eye, as rows. The eye is this far to the right of the front, and up (degrees)."""
    yaw = math.radians(yaw)
    pitch = math.radians(pitch)
    right = (math.cos(yaw), math.sin(yaw), 0)
    up = (-math.sin(yaw) * math.sin(pitch), math.cos(yaw) * math.sin(pitch), math.cos(pitch))
    back = (math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch))
    return np.array([right, up, back]).round(15)


DIRECTIONS = {FRONT: directions(0, 0), SIDE: directions(90, 0), ANGLED: directions(30, 28), ABOVE: directions(0, 90)}


def project(points: Floats, view: int) -> Floats:
    """From [..., (x, y, z)] on the table to [..., (across, up)] in a view. It does for directions too."""
    return np.asarray(points @ DIRECTIONS[view][:2].T)


# Shading. Arrays have an entry for each pixel.

LIGHT = unit(np.array([-0.45, 0.6, 0.66]))
"""Over the viewer's left shoulder."""

DIRECT = 0.5
AMBIENT = 1 - DIRECT * LIGHT[2]
"""A face that looks at the viewer then has its own colour."""

SHARP = math.cos(math.radians(35))
"""A line is drawn between two pixels whose normals meet at a sharper cosine than this."""

STEP = 2.0
"""And between two that are further than this from each other's tangent planes (pixels)."""

NOBODY = -1


Dye = Callable[[str, Floats, Floats, Floats], Floats]
"""Gives new colours for some pixels of a piece, from its id, and their points, normals and colours (0 to 1)."""


class Shaded(NamedTuple):
    image: Image.Image
    """It is clear where there is no piece."""
    extent: tuple[float, float, float, float]
    """Its left, right, bottom and top in the view (mm)."""
    shares_seen: list[float]
    """How much of each piece no other hides, from 0 to 1."""


def shade(layout: Layout, view: int, pixels: int, line_width: int, dye: Dye | None = None) -> Shaded:
    """The pieces take this many pixels along their longer side. Lines of that width (pixels) mark their edges."""
    directions = DIRECTIONS[view]
    points = np.vstack([placed.pose.carry(placed.piece.surface.vertices) for placed in layout]) @ directions.T
    scale = pixels / np.ptp(points[:, :2], axis=0).max()
    border = (line_width + 1.37) / scale  # Not whole pixels, or edges would run through their very centres.
    low = points.min(axis=0) - border
    width, height, _ = np.ceil((points.max(axis=0) + border - low) * scale).astype(int).tolist()

    canvas = _Canvas(width, height)
    areas = []
    for number, placed in enumerate(layout):
        turn = directions @ placed.pose.rotation
        centre = directions @ placed.pose.position - low
        skin = _skin(placed.piece, placed.piece.looks, placed.fixed)
        in_view = skin._replace(corners=(skin.corners @ turn.T + centre) * scale, normals=skin.normals @ turn.T)
        covered, shown = canvas.cover(in_view, number)
        normals = unit(shown.blend(in_view.normals))
        colours = skin.colours_at(shown)
        if dye:
            colours = dye(placed.id, placed.pose.carry(shown.blend(skin.corners)), normals @ directions, colours)
        canvas.paint(shown.pixels, normals, colours)
        areas.append(max(1, len(covered)))
    left, bottom, _ = (low - 0.5 / scale).tolist()
    extent = (left, left + width / scale, bottom, bottom + height / scale)
    shares_seen = [int((canvas.owners == number).sum()) / area for number, area in enumerate(areas)]
    return Shaded(canvas.image(line_width), extent, shares_seen)


def paint_onto(image: Image.Image, layout: Layout, origin: tuple[float, float], scale: float, line_width: int) -> None:
    """From the front, with the middle of the table at that pixel, and so many pixels to the millimetre."""
    seen = project(np.vstack([placed.corners for placed in layout]), FRONT)
    shaded = shade(layout, FRONT, max(1, round(scale * np.ptp(seen, axis=0).max())), line_width)
    left, _, _, top = shaded.extent
    x, y = origin
    image.alpha_composite(shaded.image, (round(x + scale * left), round(y - scale * top)))


class Skin(NamedTuple):
    """Arrays are [face, corner, value], in the piece's own axes."""

    corners: Floats
    normals: Floats
    colours: Floats
    """From 0 to 1. A texture multiplies them."""
    uv: Floats | None
    texture: NDArray[np.uint8] | None

    def colours_at(self, fragments: Fragments) -> Floats:
        """[pixel, (red, green, blue)]"""
        colours = fragments.blend(self.colours)
        if self.uv is None or self.texture is None:
            return colours
        u, v = fragments.blend(self.uv).T
        height, width, _ = self.texture.shape
        columns = np.floor(u * width).astype(int) % width  # A texture repeats.
        rows = np.floor((1 - v) * height).astype(int) % height
        return np.asarray(colours * self.texture[rows, columns] / 255)


@lru_cache(maxsize=64)
def _skin(piece: Piece, looks: Hashable, fixed: bool) -> Skin:
    """A fixed piece is of the table's wood."""
    surface = piece.surface
    corners = surface.vertices[surface.faces]
    colours = np.array(ImageColor.getrgb(FIXED if fixed else piece.colour)[:3]) / 255
    texture = None
    if surface.uv is not None and surface.texture is not None and not fixed:
        texture = np.asarray(Image.open(io.BytesIO(surface.texture)).convert("RGB"))
        colours = np.ones(3)
    if surface.colours is not None and not fixed:
        colours = surface.colours / 255
    return Skin(corners, corner_normals(surface), np.broadcast_to(colours, corners.shape), surface.uv, texture)


class _Canvas:
    """Its rows run from the bottom up, and its unit is the pixel."""

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._height = height
        self.owners = np.full(width * height, NOBODY)
        self._nearness = np.zeros(width * height, np.float32)
        self._normals = np.zeros((width * height, 3), np.float32)
        self._colours = np.zeros((width * height, 3), np.uint8)

    def cover(self, skin: Skin, owner: int) -> tuple[Indices, Fragments]:
        """Gives all the pixels that it covers, hidden or not; and those where it is the nearest so far."""
        covered = rasterise(skin.corners, self._width, self._height)
        nearness = covered.blend(skin.corners[..., 2:]).ravel()
        in_front = nearness > self._nearness[covered.pixels]
        shown = covered.only(in_front)
        self.owners[shown.pixels] = owner
        self._nearness[shown.pixels] = nearness[in_front]
        return covered.pixels, shown

    def paint(self, pixels: Indices, normals: Floats, colours: Floats) -> None:
        light = AMBIENT + DIRECT * np.maximum(normals @ LIGHT, 0)
        self._normals[pixels] = normals
        self._colours[pixels] = (255 * colours * light[:, None]).clip(0, 255)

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
