"""The race's wooden figures, cut from the drawings in meshes/race."""

from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from sim.assets import MESHES
from sim.draw.palette import WHITE
from sim.pieces.cutout import SAW_TOLERANCE, Cutout
from sim.pieces.outlines import polygons
from sim.pieces.paint import patches
from sim.pieces.svg import read_svg

SHIRTS = ("#dc4437", "#2f74d0", "#f2b705", "#1f9d55")
"""By seat."""

SEAT_COLOUR = "#ff00ff"
"""In a drawing, this stands for the colour of its seat."""

THICKNESS = 6
"""In millimetres."""

CHEST = 18 - 33.5j
"""In the monkey's drawing."""


class Badge(NamedTuple):
    """On a seat's shirts and card, for those who cannot tell the colours apart."""

    letter: str
    corners: int
    radius: float
    turn: float = 0
    """As a share of the angle between two corners."""
    notch: float = 1
    """Every other corner is only this share of the radius out."""

    def shape(self) -> shapely.Polygon:
        radii = self.radius * np.resize([1, self.notch], self.corners)
        angles = 2 * np.pi * (np.arange(self.corners) + self.turn) / self.corners
        points = CHEST + 1j * radii * np.exp(1j * angles)
        return shapely.Polygon(np.column_stack([points.real, points.imag]))


BADGES = (
    Badge("●", corners=24, radius=4.6),
    Badge("▲", corners=3, radius=5.8),
    Badge("■", corners=4, radius=5.6, turn=0.5),
    Badge("★", corners=10, radius=6, notch=0.45),
)


@cache
def cut_out(name: str, seat: int = 0) -> Cutout:
    drawing = read_svg((MESHES / "race" / f"{name}.svg").read_bytes())
    layers = []
    for mark in drawing.marks:
        for colour, shape in mark.painted():
            layers.append((SHIRTS[seat] if colour == SEAT_COLOUR else colour, shape))
    if name == "monkey":
        layers.append((WHITE, BADGES[seat].shape()))
    everything = shapely.union_all([shape for _, shape in layers])
    largest = max(polygons(everything), key=lambda part: part.area)
    outline = shapely.Polygon(largest.exterior).simplify(SAW_TOLERANCE)
    ground_colour, _ = layers[0]
    return Cutout.cut(f"{name} {seat}", outline, THICKNESS, ground_colour, patches(layers, outline))
