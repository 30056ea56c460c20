"""What an agent sees, drawn without OpenGL: the tower, and beside it the animals still to place and the roll."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from shapely.affinity import affine_transform

from sim.pieces.coat import mask
from sim.pieces.cutout import Cutout
from sim.referee.roll import Roll
from sim.stack.layout import Layout, Placed
from sim.stack.pose import Pose

SKY, WOOD, SHELF, MARK = "#bfe0e6", "#b98a5c", "#8fb9c2", "#c62828"

FINE = 2
"""It is drawn this much too large and shrunk, for smooth edges."""


def picture(layout: Layout, pieces: Sequence[Cutout], roll: Roll, pixels: int) -> np.ndarray:
    """On the shelf, a bar under an animal asks for it at the bottom, and a bar over it for the top."""
    size, reach = FINE * pixels, max(piece.reach for piece in pieces)
    slot = size / len(pieces)
    scale, floor = slot / (2.2 * reach), 0.96 * size
    image = Image.new("RGB", (size, size), SKY)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, floor, size, size), WOOD)
    pen.rectangle((size - slot, 0, size, size), SHELF)

    def draw(placed: Placed, x: float, y: float) -> None:
        turn, piece = [*placed.pose.rotation[::2, ::2].ravel(), 0, 0], placed.piece
        for colour, shape in ((piece.colour, piece.outline), *((patch.colour, patch.shape) for patch in piece.paint)):
            if shape.area * scale**2 > FINE**2:
                corner = (round(x - slot / 2), round(y - slot / 2))
                image.paste(colour, corner, mask([affine_transform(shape, turn)], round(slot), scale))

    for placed in layout:
        draw(placed, (size - slot) / 2 + scale * placed.pose.x, floor - scale * placed.pose.z)
    for number, piece in enumerate(pieces):
        top = number * slot
        if all(placed.id != piece.name for placed in layout):
            draw(Placed("", piece, Pose()), size - slot / 2, top + slot / 2)
        for face, y in ((roll.top, top + 0.03 * slot), (roll.bottom, top + 0.91 * slot)):
            if face == piece.name:
                pen.rectangle((size - 0.9 * slot, y, size - 0.1 * slot, y + 0.06 * slot), MARK)
    return np.array(image.reduce(FINE))
