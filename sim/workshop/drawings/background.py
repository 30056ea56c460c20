"""Telling an animal from the box that is drawn behind it or round it."""

from dataclasses import replace

from sim.pieces.notes import Note
from sim.workshop.shapes import is_box, is_figure, largest, without_holes
from sim.workshop.sketch import Sketch

LARGE = 0.1
"""A shape that covers this share of a box is more than a brick's eye."""

LEFT_OUT = Note("Left out a background or a frame. If that is the piece, give --keep-background.")


def without_frame(sketch: Sketch) -> Sketch:
    """A box with an animal cut out of it is the sheet, and the hole is the piece."""
    sheet = largest(without_holes(sketch.wood))
    holes = sheet - sketch.wood
    hole = without_holes(largest(holes))
    # A sheet to cut from may be far larger than the animal. In a picture, a small hole is a mouth.
    is_mouth = sketch.is_picture and hole.area <= LARGE * sheet.area
    if is_box(sheet) and is_figure(hole) and not is_mouth:
        return replace(sketch, wood=holes, notes=[*sketch.notes, LEFT_OUT])
    return sketch
