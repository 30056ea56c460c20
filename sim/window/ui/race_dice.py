"""The race's four dice, which lie below the pond."""

import math
from dataclasses import dataclass, field

from PIL import Image, ImageDraw

from sim.draw.palette import BLUE, INK, PAPER, RED, WHITE
from sim.draw.sprites import SUPERSAMPLING
from sim.race.rules import FACES, RED_FACES, Roll, State
from sim.window.ui.canvas import Canvas

RED_DIE = 3
"""Its index, after the three plain dice."""

USED = "#a9d58c"
"""The patch of grass where a die lay."""

FRONT = 0.2
"""How much of a die's front shows, as a share of its top."""

PIPS = {
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
"""Across and down from the middle of each face."""


@dataclass
class Tray:
    """One roll as it lies. The rules know only the pips that are left, but a person sees which die went."""

    roll: Roll | None = None
    picked: int | None = None
    """The index of the die that a person has picked."""
    spent: list[int] = field(default_factory=list)
    """The indexes of those that were picked and then used."""

    def unused(self, state: State) -> dict[int, int]:
        """The pips of each plain die that is still there, by its index."""
        left = list(state.dice)
        unused = {}
        for index, pips in enumerate(self.roll.dice if self.roll else ()):
            if pips in left and index not in self.spent:
                left.remove(pips)
                unused[index] = pips
        return unused

    def picked_pips(self, state: State) -> int | None:
        return None if self.picked is None else self.unused(state).get(self.picked)

    def pick_next(self, state: State, *, leftwards: bool) -> None:
        """Round and round the unused dice."""
        indexes = sorted(self.unused(state), reverse=leftwards)
        following = indexes.index(self.picked) + 1 if self.picked in indexes else 0
        self.picked = indexes[following % len(indexes)]

    def spend_picked(self) -> None:
        if self.picked is not None:
            self.spent.append(self.picked)
        self.picked = None


def die_centre(canvas: Canvas, index: int) -> tuple[float, float]:
    x, y = canvas.on_screen((0, -80, 0))
    x += 72 * (index - 1.6)
    if index == RED_DIE:
        x += 14
    return x, y


def draw_dice(canvas: Canvas, tray: Tray, state: State, tumbling: float) -> None:
    """They tumble for so many seconds more, and until then their faces are only a show."""
    if tray.roll is None:
        return
    faces = tray.unused(state) | {RED_DIE: tray.roll.red}
    for index in range(RED_DIE + 1):
        x, y = die_centre(canvas, index)
        pips = faces.get(index)
        if tumbling > 0:
            pips = _passing_face(index, tumbling)
            y -= 0 if canvas.calm else 60 * tumbling * abs(math.sin(11 * tumbling + index))
        if pips is None:
            canvas.card(x, y, 62, 62, USED, radius=13, shadow=0)
            continue
        if index == tray.picked:
            y -= 10
            canvas.card(x, y, 72, 84, BLUE, radius=17, shadow=4)
        draw_die(canvas, pips, x, y, 48 if index == RED_DIE else 62, red=index == RED_DIE)


def _passing_face(index: int, tumbling: float) -> int:
    """It changes 16 times a second, out of step with the other dice."""
    faces = RED_FACES if index == RED_DIE else FACES
    flips = int(16 * tumbling)
    return faces[(5 * flips + 2 * index) % len(faces)]


def draw_die(canvas: Canvas, pips: int, x: float, y: float, size: float, *, red: bool = False) -> None:
    canvas.painting(paint_die, x, y, size, pips, red)


def paint_die(size: int, pips: int, red: bool) -> Image.Image:
    """From above, as the board is. What counts is on top, and of its front only a bare strip shows."""
    large = SUPERSAMPLING * size
    top, front, ink = (RED, "#8f1f17", WHITE) if red else (PAPER, "#c9b590", INK)
    image = Image.new("RGBA", (large, round(large * (1 + FRONT))), front + "00")
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, image.width - 1, image.height - 1), large / 5, front)
    pen.rounded_rectangle((0, 0, large - 1, large - 1), large / 5, top, front, SUPERSAMPLING)
    for across, down in PIPS[pips]:
        pen.circle((large * (0.5 + 0.26 * across), large * (0.5 + 0.26 * down)), 0.1 * large, ink)
    return image.reduce(SUPERSAMPLING)
