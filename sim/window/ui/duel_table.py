"""The table of a duel, live or recorded: its mats, and the camera on it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.draw import room
from sim.draw.camera import STRAIGHT, Camera
from sim.draw.picture import Picture
from sim.games.duel.side import LEFT, RIGHT
from sim.stack.layout import Layout, Placed, height
from sim.stack.pose import Vector

HEADER = 0.04
FOOTER = 0.12
"""Shares of the picture's height that are kept clear. The cards at the top are beside the towers, not over them."""

HEADROOM = 2.1
HOPPING_ROOM = 0.8
"""Over the tower, in reaches of an animal: to bring the next one in, and once the building is over."""

MARGIN = 0.2
"""Beside an animal, in its reaches."""

BUTTONS = 2.9
UNDER_BUTTONS = 2.6
"""A tower that is higher than UNDER_BUTTONS has BUTTONS of room on its outer side, for Stop and Hint (reaches)."""

TALLEST = 1.6
"""In a tower, an animal seldom adds more than so many of those reaches."""


class Framing(NamedTuple):
    """Of one side. Its whole width stays in view, so that the picture holds still as the animals are gathered."""

    spot: float
    half_width: float
    reach: float
    """Of a middling animal, so that one long one does not make them all look small."""

    @classmethod
    def of(cls, waiting: Layout) -> "Framing":
        """From the animals as a duel begins, when they stand evenly about the spot."""
        xs = np.array([placed.pose.x for placed in waiting])
        reaches = sorted(placed.piece.reach for placed in waiting)
        return cls(float(xs.mean()), float(np.ptp(xs) / 2 + reaches[-1]), reaches[len(reaches) // 2])

    def points(self, layout: Layout, held: str | None, headroom: float) -> list[Vector]:
        """Its width, the animals, and the tower with room over it."""
        on_table = [placed for placed in layout if placed.pose.z > 0]
        # Heights are slow to find, so leave out the animals that cannot matter.
        high = [placed for placed in on_table if placed.pose.z > self.reach and placed.id != held]
        tower = max(height(high), 2 * self.reach)
        room = min(tower + headroom * self.reach, TALLEST * self.reach * len(layout))
        points = [(self.spot + across, 0.0, 0.0) for across in (-self.half_width, self.half_width)]
        points.append((self.spot, 0.0, max(room, tower)))
        for placed in on_table:
            points += _round(placed)
        if tower > UNDER_BUTTONS * self.reach:
            x = max(high, key=lambda placed: placed.pose.z).pose.x
            points.append((x + math.copysign(BUTTONS * self.reach, self.spot), 0.0, tower))
        return points


def _round(placed: Placed) -> list[Vector]:
    """Points that hold it however it is turned."""
    x, y, z = placed.pose.position
    reach = placed.piece.reach
    across = (1 + MARGIN) * reach
    return [(x - across, y, z), (x + across, y, z), (x, y, z + reach), (x, y, max(0, z - reach))]


def draw_mats(picture: Picture, framings: Sequence[Framing]) -> None:
    picture.table_model = room.wooden_table(round(abs(framings[RIGHT].spot)))


def aim_at_both_sides(
    camera: Camera,
    framings: Sequence[Framing],
    layouts: Sequence[Layout],
    seconds: float,
    *,
    held: Sequence[str | None] = (None, None),
    footer: float = FOOTER,
    headroom: float = HEADROOM,
) -> None:
    points = []
    for side in (LEFT, RIGHT):
        points += framings[side].points(layouts[side], held[side], headroom)
    camera.turn_to(STRAIGHT, seconds)
    camera.glide_to_show(np.array(points), seconds, HEADER, footer)


def aim_at_crash(camera: Camera, layouts: Sequence[Layout], seconds: float) -> None:
    """At the animals of one side, in all the layouts that they go through."""
    points = [point for layout in layouts for placed in layout if placed.pose.z > 0 for point in _round(placed)]
    camera.turn_to(STRAIGHT, seconds)
    camera.glide_to_show(np.array([*points, (0, 0, 0)]), seconds, 2 * HEADER, 1.3 * FOOTER)
