"""What an agent sees, drawn without OpenGL: the tower, and beside it the animals still to place and the roll."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from shapely.affinity import affine_transform

from sim.pieces.coat import mask
from sim.pieces.cutout import Cutout, cutout
from sim.referee.roll import Roll
from sim.stack.layout import Layout, Placed
from sim.stack.pose import Pose

SKY = "#bfe0e6"
WOOD = "#b98a5c"
SHELF = "#8fb9c2"
MARK = "#c62828"

OVERSAMPLING = 2
"""It is drawn this much too large and shrunk, for smooth edges."""


def picture(layout: Layout, pieces: Sequence[Cutout], roll: Roll, pixels: int) -> np.ndarray:
    """On the shelf, a bar under an animal asks for it at the bottom, and a bar over it for the top."""
    sketch = _Sketch(OVERSAMPLING * pixels, len(pieces), reach=max(piece.reach for piece in pieces))
    for placed in layout:
        sketch.on_table(placed)
    on_table = {placed.id for placed in layout}
    for slot, piece in enumerate(pieces):
        if piece.name not in on_table:
            sketch.on_shelf(slot, Placed(piece.name, piece, Pose()))
        if piece.name == roll.top:
            sketch.bar(slot, down=0.03)
        if piece.name == roll.bottom:
            sketch.bar(slot, down=0.91)
    return np.array(sketch.image.reduce(OVERSAMPLING))


class _Sketch:
    """A square picture, with a shelf of square slots down its right side. Its lengths are in pixels."""

    def __init__(self, size: int, slots: int, reach: float) -> None:
        self._size = size
        self._slot = size / slots
        self._floor = 0.96 * size
        self._per_mm = self._slot / (2.2 * reach)
        self.image = Image.new("RGB", (size, size), SKY)
        self._pen = ImageDraw.Draw(self.image)
        self._pen.rectangle((0, self._floor, size, size), WOOD)
        self._pen.rectangle((size - self._slot, 0, size, size), SHELF)

    def on_table(self, placed: Placed) -> None:
        middle = (self._size - self._slot) / 2
        self._draw(placed, middle + self._per_mm * placed.pose.x, self._floor - self._per_mm * placed.pose.z)

    def on_shelf(self, slot: int, placed: Placed) -> None:
        self._draw(placed, self._size - self._slot / 2, (slot + 0.5) * self._slot)

    def bar(self, slot: int, down: float) -> None:
        """Across a slot, that share of the way down it."""
        left = self._size - 0.9 * self._slot
        right = self._size - 0.1 * self._slot
        top = slot * self._slot + down * self._slot
        self._pen.rectangle((left, top, right, top + 0.06 * self._slot), MARK)

    def _draw(self, placed: Placed, x: float, y: float) -> None:
        piece = cutout(placed.piece)
        # From the front, only the rotation's x and z rows and columns show.
        turn = placed.pose.rotation[::2, ::2]
        matrix = [*turn.ravel(), 0, 0]
        corner = (round(x - self._slot / 2), round(y - self._slot / 2))
        coats = [(piece.colour, piece.outline)]
        coats += [(patch.colour, patch.shape) for patch in piece.paint]
        for colour, shape in coats:
            covers_a_pixel = shape.area * self._per_mm**2 > OVERSAMPLING**2
            if covers_a_pixel:
                stencil = mask([affine_transform(shape, matrix)], round(self._slot), self._per_mm)
                self.image.paste(colour, corner, stencil)
