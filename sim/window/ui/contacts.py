"""Dots where animals touch."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from sim.draw.palette import GOLD, WHITE
from sim.numbers import thinned_out
from sim.pieces.piece import Floats
from sim.referee.rules import Violation
from sim.stack.layout import Layout, Placed, Touch
from sim.window.ui.canvas import Canvas

APART = 18.0
"""Dots closer than this on the screen (points) are shown as one."""

CLEAR_OF_CROSS = 26.0
"""A dot nearer than this to the middle of a cross (points) would cover some of it."""

FACING = 0.5
"""A cut-out shows the player a face if that looks forwards by at least this cosine."""


def draw_contacts(
    canvas: Canvas, touches: Iterable[Touch], layout: Layout, violations: Sequence[Violation] = ()
) -> None:
    """They keep clear of the crosses on the animals at fault."""
    at_fault = {id for violation in violations for id in violation.pieces}
    crosses = [canvas.on_screen(placed.pose.position) for placed in layout if placed.id in at_fault]
    points = [_in_sight(touch, layout) for touch in touches]
    dots = [canvas.on_screen(point) for point in points if point is not None]
    clear = [dot for dot in dots if all(math.dist(dot, cross) > CLEAR_OF_CROSS for cross in crosses)]
    for x, y in thinned_out(clear, APART):
        canvas.card(x, y, 15, 15, GOLD, radius=8, rim=WHITE, shadow=2)


def _in_sight(touch: Touch, layout: Layout) -> Floats | None:
    """Cut-outs touch along a line from front to back, and this is its front end. Nothing, if the touch is hidden."""
    point = np.array(touch.point)
    pair = [placed for placed in layout if placed.id in (touch.first, touch.second)]
    ways = [way for placed in pair if (way := _way_to_front(point, placed)) is not None]
    if ways:
        return np.asarray(point + min(ways, key=lambda way: way @ way))
    is_behind = any(placed.piece.is_flat and point[1] > placed.pose.y for placed in pair)
    return None if is_behind else point


def _way_to_front(point: Floats, placed: Placed) -> Floats | None:
    """Straight through a cut-out to the face that it shows, if it shows one."""
    through = placed.pose.rotation[:, 1]
    if not placed.piece.is_flat or abs(through[1]) < FACING:
        return None
    forwards = -np.sign(through[1]) * through
    distance = placed.piece.furthest(forwards @ placed.pose.rotation) - (point - placed.pose.position) @ forwards
    return np.asarray(distance * forwards)
