"""The table of a duel, live or recorded: its mats, and the camera on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.games.duel.side import HALF, LEFT, OVER_THE_EDGE, RIGHT
from sim.numbers import clamp
from sim.stack.layout import Layout, Placed, height
from sim.stack.pose import Vector
from sim.window.render import models
from sim.window.render.camera import STRAIGHT, Camera
from sim.window.render.picture import Picture

HEADER = 0.04
FOOTER = 0.1
"""Shares of the picture's height that are kept clear. The cards at the top are beside the towers, not over them."""

HEADROOM = 2.1
"""Over the tower, in reaches of the largest animal: to bring the next one in."""

TALLEST = 1.45
"""In a tower, an animal seldom adds more than so many of those reaches."""

MARGIN = 8.0
"""Round each animal (mm)."""


class Framing(NamedTuple):
    """What the camera shows of one side, wherever the animals go. So the picture holds still as they are gathered."""

    spot: float
    homes: list[Vector]
    """Points round the animals as they wait."""
    reach: float

    @classmethod
    def of(cls, waiting: Layout) -> "Framing":
        """From the animals as a duel begins, when they stand evenly about the spot."""
        homes = []
        for placed in waiting:
            corners = placed.corners
            left, front, _ = corners.min(axis=0).tolist()
            right, _, _ = corners.max(axis=0).tolist()
            homes += [(left - MARGIN, front, 0.0), (right + MARGIN, front, 0.0)]
        spot = float(np.mean([placed.pose.x for placed in waiting]))
        return cls(spot, homes, max(placed.piece.reach for placed in waiting))

    def points(self, layout: Layout, held: str | None) -> list[Vector]:
        """Those homes, the tower with room over it, and any animal that has strayed."""
        on_table = [placed for placed in layout if placed.pose.z > 0]
        # Heights are slow to find, so leave out the animals that cannot matter.
        high = [placed for placed in on_table if placed.pose.z > self.reach and placed.id != held]
        tower = max(height(high), 2 * self.reach)
        room = min(tower + HEADROOM * self.reach, TALLEST * self.reach * len(layout))
        points = [*self.homes, (self.spot, 0.0, max(room, tower) + MARGIN)]
        for placed in on_table:
            points += _round(placed)
        return points


def _round(placed: Placed) -> list[Vector]:
    """Points about most of it."""
    x, y, z = placed.pose.position
    x = clamp(x, -HALF - OVER_THE_EDGE, HALF + OVER_THE_EDGE)
    radius = 0.8 * placed.piece.reach
    return [(x - radius, y, z), (x + radius, y, z), (x, y, z + radius), (x, y, max(0, z - radius))]


def draw_mats(picture: Picture, framings: Sequence[Framing]) -> None:
    picture.table_model = models.wooden_table(round(abs(framings[RIGHT].spot)))


def aim_at_both_sides(
    camera: Camera,
    framings: Sequence[Framing],
    layouts: Sequence[Layout],
    seconds: float,
    *,
    held: Sequence[str | None] = (None, None),
    footer: float = FOOTER,
) -> None:
    points = [point for side in (LEFT, RIGHT) for point in framings[side].points(layouts[side], held[side])]
    camera.turn_to(STRAIGHT, seconds)
    camera.glide_to_show(np.array(points), seconds, HEADER, footer)


def aim_at_crash(camera: Camera, layouts: Sequence[Layout], seconds: float) -> None:
    """At the animals of one side, in all the layouts that they go through."""
    points = [point for layout in layouts for placed in layout if placed.pose.z > 0 for point in _round(placed)]
    camera.turn_to(STRAIGHT, seconds)
    camera.glide_to_show(np.array([*points, (0, 0, 0)]), seconds, 2 * HEADER, 1.5 * FOOTER)
