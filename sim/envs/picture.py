"""What an agent sees, drawn without OpenGL: the tower, and beside it the animals still to place and the roll."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from sim.draw.painter import paint_onto
from sim.pieces.piece import Piece
from sim.referee.roll import Roll
from sim.stack.layout import Layout, Placed
from sim.stack.pose import Pose

SKY = "#bfe0e6"
WOOD = "#b98a5c"
SHELF = "#8fb9c2"
MARK = "#c62828"

OVERSAMPLING = 2
"""It is drawn this much too large and shrunk, for smooth edges."""


def picture(layout: Layout, pieces: Sequence[Piece], roll: Roll, pixels: int) -> np.ndarray:
    """On the shelf, a bar under an animal asks for it at the bottom, and a bar over it for the top."""
    size = OVERSAMPLING * pixels
    slot = size / len(pieces)
    floor = 0.96 * size
    scale = slot / (2.2 * max(piece.reach for piece in pieces))
    image = Image.new("RGBA", (size, size), SKY)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, floor, size, size), WOOD)
    pen.rectangle((size - slot, 0, size, size), SHELF)
    middle = (size - slot) / 2
    on_table = {placed.id for placed in layout}
    shown = [placed for placed in layout if abs(placed.pose.x) * scale < size and placed.top > 0]
    for number, piece in enumerate(pieces):
        if piece.name not in on_table:
            on_shelf = Pose(x=size / 2 / scale, z=(floor - (number + 0.5) * slot) / scale)
            shown.append(Placed(piece.name, piece, on_shelf))
        for name, down in ((roll.top, 0.03), (roll.bottom, 0.91)):
            if piece.name == name:
                top = (number + down) * slot
                pen.rectangle((size - 0.9 * slot, top, size - 0.1 * slot, top + 0.06 * slot), MARK)
    for placed in shown:
        paint_onto(image, (placed,), (middle, floor), scale, line_width=1)
    return np.array(image.convert("RGB").reduce(OVERSAMPLING))
