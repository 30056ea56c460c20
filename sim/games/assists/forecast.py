"""Whether a held piece will stay where it is put down. The answer comes from trying it, in a world of its own."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sim.physics import moves
from sim.physics.world import World
from sim.stack.layout import Layout, Placed, loose
from sim.stack.material import Material
from sim.stack.motion import Transform

PATIENCE = 3.0
"""What has not fallen in this long (s) stays, even if it still rocks."""

ROCKING = 0.75
"""A piece stays if none of it moves by more than this share of its reach: a turn of 44° on the spot."""

MOST_PIECES = 12
"""With more loose pieces in one heap, the answer would come too late to be of use."""

SAME = 0.3
"""A forecast holds until something has moved by this much (mm)."""


class Trial(NamedTuple):
    """All that decides whether a piece stays."""

    landing: Placed
    """The piece, where it would first touch."""
    heap: Layout
    """What it might disturb."""
    material: Material
    tilt: tuple[float, float]

    def is_like(self, other: "Trial") -> bool:
        ours = (self.landing, *self.heap)
        theirs = (other.landing, *other.heap)
        return self.tilt == other.tilt and are_alike(ours, theirs, SAME)


def landing(world: World, id: str) -> Placed:
    """Where a held piece would touch down."""
    held = world.placed(id)
    return replace(held, pose=held.pose._replace(z=held.pose.z - world.clearance(id)))


def trial_of(world: World, landing: Placed) -> Trial | None:
    """None if the heap is too large to try."""
    apart = [placed for placed in world.layout() if placed.id != landing.id and placed.id in world]
    heap = [landing]
    for member in heap:  # The list grows as the loop goes.
        if not member.fixed:
            heap += [other for other in apart if _may_touch(member, other)]
            apart = [other for other in apart if not _may_touch(member, other)]
        if len(loose(heap)) > MOST_PIECES:
            return None
    others = tuple(sorted(heap[1:], key=lambda placed: placed.id))
    return Trial(landing, others, world.material, world.table.tilt)


def stays(trial: Trial) -> bool:
    """It must not bring anything else down, either."""
    layout = (*trial.heap, trial.landing)
    with World(trial.material) as world:
        world.tilt_table(trial.tilt)
        for placed in layout:
            world.add(placed)
        world.let_go(world.ids)
        world.put_down(trial.landing.id)
        for events in moves.settle(world, PATIENCE):
            has_fallen = any(event.kind == "fall" for event in events)
            if has_fallen or any(
                _shift(placed, world.placed(placed.id)) > ROCKING * placed.piece.reach for placed in layout
            ):
                return False
    return True


def are_alike(first: Sequence[Placed], second: Sequence[Placed], within: float) -> bool:
    """Whether they have the same pieces, and no point of one is further from its place in the other (mm)."""
    if [placed.id for placed in first] != [placed.id for placed in second]:
        return False
    return all(_shift(one, other) <= within for one, other in zip(first, second, strict=True))


def _shift(before: Placed, after: Placed) -> float:
    return Transform.of(before.pose).distance(Transform.of(after.pose), before.piece.reach)


def _may_touch(first: Placed, second: Placed) -> bool:
    return math.dist(first.pose.position, second.pose.position) < first.piece.reach + second.piece.reach
