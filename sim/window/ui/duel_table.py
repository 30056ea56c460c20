"""The table of a duel, live or recorded: its mats, and the camera on it."""

from collections.abc import Sequence

from sim.games.duel.side import HALF, LEFT, OVER_THE_EDGE
from sim.numbers import clamp
from sim.stack.layout import Layout, Placed, height
from sim.window.render import models
from sim.window.render.camera import Camera
from sim.window.render.picture import Picture

YAW = 13.0
PITCH = 23.0
"""From here (degrees) the animals show their thickness, and those that wait behind show over those in front."""

HEADROOM = 75.0
"""Over the highest animal, to bring the next one in (mm). The camera cannot make room while the mouse has it."""

LOW = 100.0
"""An animal that stays below this (mm) never decides what the camera shows."""

MARGIN = 16.0
"""Beside the outermost animals (mm). It allows for perspective too."""

GLIMPSE = 72.0
"""The camera shows this much beyond the spot of a side that it does not favour (mm): the tower, and the hand."""


def draw_mats(picture: Picture, spot: float) -> None:
    """For towers this far from the middle (mm)."""
    picture.table_model = models.wooden_table(spot=round(abs(spot)))


def aim_at_both_sides(
    camera: Camera,
    layouts: Sequence[Layout],
    seconds: float,
    *,
    spot: float,
    favoured: int | None = None,
    held: Sequence[Placed] = (),
) -> None:
    """For towers this far from the middle. Of a side that is not `favoured`, the outer animals may be cut off."""
    everything = [placed for layout in layouts for placed in layout]
    outwards = [_furthest_out(layouts[LEFT], -1, spot), _furthest_out(layouts[1 - LEFT], 1, spot)]
    if favoured is not None:
        rival = 1 - favoured
        tower = [placed for placed in layouts[rival] if placed.pose.z > placed.piece.reach and placed not in held]
        outwards[rival] = max(abs(spot) + GLIMPSE, _furthest_out(tower, -1 if rival == LEFT else 1, 0))
    left, right = outwards
    camera.turn_to((YAW if favoured == 1 - LEFT else -YAW, PITCH), seconds)
    camera.glide_to(seconds, left=-left, right=right, top=_top(everything, held, animals=len(layouts[LEFT])))


def aim_at_one_side(camera: Camera, layout: Layout, seconds: float) -> None:
    camera.turn_to((-YAW, PITCH), seconds)
    camera.glide_to_fit(layout, seconds, width=HALF, top=_top(layout, (), animals=len(layout)))


def _furthest_out(layout: Sequence[Placed], sign: int, spot: float) -> float:
    """From the middle (mm). It is never less than the mat, or the picture would shift as the animals are gathered."""
    ends = [sign * placed.pose.x + placed.piece.reach for placed in layout if placed.pose.z > 0]
    return clamp(max(ends, default=0), 2 * abs(spot) - MARGIN, HALF + OVER_THE_EDGE) + MARGIN


def _top(layout: Sequence[Placed], held: Sequence[Placed], animals: int) -> float:
    """With headroom, but no more than a whole tower of so many animals needs."""
    # Heights are slow to find, so leave out the animals that cannot matter.
    high = [placed for placed in layout if placed.pose.z + placed.piece.reach > LOW]
    standing = max(LOW, height([placed for placed in high if placed not in held]))
    tallest_tower = 1.75 * animals * max(placed.piece.reach for placed in layout)
    return max(min(standing + HEADROOM, tallest_tower), height(high), LOW)
