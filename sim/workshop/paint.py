"""From the colours of a file to a piece's base coat and patches."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from sim.pieces.areas import Layer
from sim.pieces.cutout import MOST_POINTS
from sim.pieces.notes import Note
from sim.pieces.paint import Paint, patches
from sim.pieces.piece import BEECH

BLACK = "#000000"
WHITE = "#ffffff"

MOST_PATCHES = 400


class Coat(NamedTuple):
    colour: str
    over: list[Layer]
    """The paint that lies on it."""


def base_coat(layers: list[Layer], body: Polygon) -> Coat:
    """The colour that covers half of the body, or else bare wood. A plain black or white silhouette is bare too."""
    layers = [layer for layer in layers if layer.shape.intersects(body)]
    if not layers:
        return Coat(BEECH, [])
    colours = {layer.colour for layer in layers}
    areas = [(layer.shape & body).area for layer in layers]
    half = body.area / 2

    if len(colours) == 1:
        [colour] = colours
        if sum(areas) < half:
            return Coat(BEECH, layers)
        is_silhouette = colour in (BLACK, WHITE) and sum(areas) > half
        return Coat(BEECH if is_silhouette else colour, [])

    if max(areas) < half:
        return Coat(BEECH, layers)
    index = int(np.argmax(areas))
    base = layers[index]
    # What was painted before it shows only where it does not reach.
    earlier = [Layer(layer.colour, layer.shape - base.shape) for layer in layers[:index]]
    return Coat(base.colour, earlier + layers[index + 1 :])


def paint_patches(layers: list[Layer], outline: Polygon, notes: list[Note]) -> list[Paint]:
    """As much of the paint as lies on the wood, and a piece set can hold."""
    paint = [patch for patch in patches(layers, outline) if shapely.get_num_coordinates(patch.shape) <= MOST_POINTS]
    if len(paint) > MOST_PATCHES:
        largest = np.argsort([-patch.shape.area for patch in paint], stable=True)[:MOST_PATCHES]
        paint = [paint[index] for index in sorted(largest)]
        notes.append(Note(f"Kept only the {len(paint)} largest patches of paint."))
    return paint
