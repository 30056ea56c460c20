"""Taking a piece out of a puzzle: towards the player if it is under another, and then to the basket."""

from collections.abc import Iterable

import numpy as np

from sim.games.puzzles.puzzle import Puzzle
from sim.play.route import Room
from sim.stack.layout import TABLE_WIDTH, Placed
from sim.stack.pose import Pose, Vector
from sim.stack.silhouette import figure

BASKET_WIDTH = 70.0
BASKET_HEIGHT = 40.0
BASKET_GAP = 20.0
"""In mm. The gap is what is left between the puzzle and a piece that comes down into the basket."""

CLEAR = 5.0
"""A piece is drawn out until it is this far in front of the others (mm)."""

SUPPORT = 1.0
"""What reaches no higher than this over a piece's foot (mm) is only stood on."""

PULL = 7.0
"""Meanwhile the hand is sent this far ahead (mm), which gives 280 mm/s. Slower, it would twist what leans on it."""


def basket_place(puzzle: Puzzle) -> Vector:
    """To the right of everything, unless the table has more room on the left, and as far forward as pieces come."""
    xs: list[float] = [x for stage in puzzle.stages for placed in stage for x in placed.corners[:, 0].tolist()]
    reaches = [puzzle.start_of(id).piece.reach for id in puzzle.to_take_out]
    clear = BASKET_GAP + max([BASKET_WIDTH / 2, *reaches])
    right = max(xs) + clear
    left = min(xs) - clear
    x = right if right <= max((TABLE_WIDTH - BASKET_WIDTH) / 2, -left) else left
    poses = [drawn_out(puzzle.start_of(id), puzzle.scenario.start) for id in puzzle.to_take_out]
    return x, min((pose.y for pose in poses if pose), default=0), 0


def is_in_basket(placed: Placed, basket: Vector) -> bool:
    """As the player sees it, whatever its depth."""
    x, _, _ = basket
    return abs(placed.pose.x - x) < BASKET_WIDTH / 2 and placed.bottom < BASKET_HEIGHT / 2


def drawn_out(placed: Placed, layout: Iterable[Placed]) -> Pose | None:
    """Where a piece is clear in front of all that might hold it. None if it can simply be lifted."""
    pose = placed.pose
    others = [figure(other) for other in layout if other.id != placed.id and other.top > placed.bottom + SUPPORT]
    if not others or not Room(placed, pose, others).is_covered(np.array([pose.x, pose.z])):
        return None
    front = min(other.front for other in others)
    return pose._replace(y=pose.y + front - CLEAR - figure(placed).back)
