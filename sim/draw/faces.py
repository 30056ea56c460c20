"""An animal shows how it feels with its eyes: other ones are laid over those that are painted on it."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from sim.draw.sprites import icon
from sim.pieces import triangles
from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.pieces.triangles import Model, unit

Feeling = Literal["startled", "dizzy", "glad"]

DARK = 80
BRIGHT = 235
"""An eye is a spot with no channel above the first, and has a glint with none below the second."""

LARGEST_EYE = 4.0
"""Its radius (mm)."""

ROUND = 0.8
"""It fills this share of the circle round it, or more."""

WIDE_OPEN = 1.45
"""A feeling makes it this many times as wide."""

PROUD = 0.25
"""It lies this far above the wood (mm), or the two would speckle."""


class _Eye(NamedTuple):
    centre: Floats
    outwards: Floats
    radius: float


@lru_cache(maxsize=256)
def eyes_of(piece: Piece, feeling: Feeling) -> Model | None:
    """None, if no eyes can be found on it."""
    eyes = _on_cut_out(piece) if isinstance(piece, Cutout) else _on_solid(piece)
    discs = [_disc(eye) for eye in eyes]
    return Model(triangles.join(discs), _skin(feeling)) if discs else None


def _on_cut_out(piece: Cutout) -> Iterator[_Eye]:
    glints = [patch.shape for patch in piece.paint if min(ImageColor.getrgb(patch.colour)) > BRIGHT]
    for patch in piece.paint:
        centre = patch.shape.centroid
        radius = centre.hausdorff_distance(patch.shape.exterior)
        is_spot = radius < LARGEST_EYE and patch.shape.area > ROUND * math.pi * radius**2
        if is_spot and max(ImageColor.getrgb(patch.colour)) < DARK and patch.shape.contains(glints).any():
            for side in (-1.0, 1.0):
                yield _Eye(np.array([centre.x, side * piece.thickness / 2, centre.y]), np.array([0, side, 0]), radius)


def _on_solid(piece: Piece) -> Iterator[_Eye]:
    vertices, faces, colours, *_ = piece.surface
    if colours is None:
        return
    dark = faces[colours.max(axis=(1, 2)) < DARK]
    bright = faces[colours.min(axis=(1, 2)) > BRIGHT]
    glints = vertices[np.intersect1d(dark, bright)]
    middles = vertices[dark].mean(axis=1)
    while len(glints):
        corners = vertices[dark[np.linalg.norm(middles - glints[0], axis=1) < LARGEST_EYE]]
        if len(corners):
            centre = (corners.min(axis=(0, 1)) + corners.max(axis=(0, 1))) / 2
            outwards = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).sum(axis=0))
            arms = corners.reshape(-1, 3) - centre
            yield _Eye(centre + (arms @ outwards).max() * outwards, outwards, np.linalg.norm(arms, axis=1).max())
        glints = glints[np.linalg.norm(glints - glints[0], axis=1) > LARGEST_EYE]


def _disc(eye: _Eye) -> Floats:
    right = unit(np.cross((0, 0, 1), eye.outwards))
    axes = np.array([right, np.cross(eye.outwards, right)])
    turns = np.linspace(0, 2 * np.pi, 17)
    flat = np.array([1.0, 0])[:, None, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    positions = eye.centre + PROUD * eye.outwards + WIDE_OPEN * eye.radius * flat @ axes
    return triangles.triangulate(triangles.vertices(positions, eye.outwards, 0.5 + flat * (0.49, -0.49)))


@cache
def _skin(feeling: Feeling) -> Image.Image:
    return icon(f"eye-{feeling}", 64, "")
