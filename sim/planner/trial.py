"""Whether it stays: the one trial in the simulation, for a single piece or a whole tower."""

import math
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from sim.numbers import tidy
from sim.physics import moves
from sim.physics.world import World
from sim.planner.perches import SHAKY
from sim.referee.rules import ALL_RULES, Rule, judge
from sim.stack.layout import Event, Layout, Placed, Scene, loose
from sim.stack.material import Material
from sim.stack.pose import Pose

PATIENCE = 3.0
"""A pile that is not at rest by then (s) has failed."""

CALM = 6.0
CALM_TICKS = 3
"""A hasty build goes on once nothing has been faster (mm/s) for so many ticks: the time that letting go takes."""


@dataclass(frozen=True)
class Pile:
    """Pieces of any shape that rest on a table. It is a plain value, so questions about it can go to a worker."""

    layout: Layout = ()
    material: Material = field(default_factory=Material)
    tilt: tuple[float, float] = (0.0, 0.0)
    rules: Set[Rule] = ALL_RULES
    """Those that a tower on it must obey."""

    @classmethod
    def of(cls, world: World, without: str | None = None) -> Self:
        return cls(tuple(world.placed(id) for id in world.ids if id != without), world.material, world.table.tilt)

    def set_out(self) -> World:
        """In a world of its own, which the caller closes."""
        world = World(self.material)
        world.tilt_table(self.tilt)
        for placed in self.layout:
            world.add(placed)
        world.let_go(world.ids)
        return world

    def near(self, placed: Placed) -> "Pile":
        """The part that a piece might disturb there, directly or through others."""
        apart = list(self.layout)
        heap = [placed]
        for member in heap:  # The list grows as the loop goes.
            if not member.fixed:
                heap += [other for other in apart if _may_touch(member, other)]
                apart = [other for other in apart if not _may_touch(member, other)]
        return replace(self, layout=tuple(sorted(heap[1:], key=lambda each: each.id)))

    def landing(self, aimed: Placed) -> Placed:
        """Where a piece first touches as it comes straight down from above."""
        with World(self.material) as world:
            for placed in self.layout:
                world.add(placed)
            return replace(aimed, pose=world.from_above(aimed.piece, aimed.pose))

    def rest(self, placed: Placed) -> Placed | None:
        """Where a piece comes to rest that is put down just there. None unless the pile then stands."""
        with self.near(placed).set_out() as world:
            world.add(placed)
            world.put_down(placed.id)
            return world.placed(placed.id) if stands(world) else None

    def stays(self, placed: Placed) -> bool:
        """Whether that place is safe. The ghost, the hints and the bots all go by this."""
        return self.rest(placed) is not None


def stands(world: World) -> bool | None:
    """By the referee's rule: True once all is at rest, and False at the first fall. None if it only goes on moving."""
    deadline = world.time + PATIENCE
    for events in moves.settle(world):
        if _has_fall(events):
            return False
        if world.time > deadline:
            return None
    return True


def _has_fall(events: Iterable[Event]) -> bool:
    return any(event.kind == "fall" for event in events)


def _may_touch(first: Placed, second: Placed) -> bool:
    return math.dist(first.pose.position, second.pose.position) < first.piece.reach + second.piece.reach


# Whole towers


class Aim(NamedTuple):
    placed: Placed
    """Its x and y count from the centre of the piece under it, and it has no z."""
    on: str | None
    """The id of that piece, or None on the table."""


def aims(layout: Layout, standing: int = 0) -> list[Aim]:
    """For all but the first `standing` pieces. They are rounded, so that a plan is tried exactly as it is written."""
    found = []
    for level in range(standing, len(layout)):
        placed = layout[level]
        below = layout[level - 1] if level else None
        origin = below.pose if below else Pose()
        pose = placed.pose._replace(x=placed.pose.x - origin.x, y=placed.pose.y - origin.y, z=0)
        rounded = Pose._make(tidy(number) for number in pose)
        found.append(Aim(replace(placed, pose=rounded), on=below.id if below else None))
    return found


def build(pile: Pile, layout: Layout, *, hold: float = 0) -> Scene | None:
    """The finished tower after `hold` seconds, or None unless every stage is legal. The layout begins with the pile."""
    with pile.set_out() as world:
        moves.finish(moves.settle(world, PATIENCE))
        for aimed, on in aims(layout, len(pile.layout)):
            moves.place(world, aimed, on=on)
            if not stands(world) or not judge(world.scene(), rules=pile.rules).legal:
                return None
        scene = _left_alone(world, hold) if hold else world.scene()
    ruling = judge(scene, rules={*pile.rules, Rule.STANDING})
    is_in_order = ruling.order == tuple(placed.id for placed in loose(layout)) or Rule.ONE_BY_ONE not in pile.rules
    return scene if ruling.legal and is_in_order else None


def stands_shakily(pile: Pile, layout: Layout, rng: np.random.Generator) -> bool:
    """One hasty build with a shaky hand. It takes half the time of a full one, and shows nine in ten of its falls."""
    standing = max(1, len(pile.layout))  # A base that is put down askew only rocks into its stance.
    with Pile(layout[:standing], pile.material).set_out() as world:
        for aimed, on in aims(layout, standing):
            moves.place(world, replace(aimed, pose=SHAKY.holding(aimed.piece).shake(aimed.pose, rng)), on=on)
            if not _calms_without_a_fall(world):
                return False
        return judge(world.scene(), rules=pile.rules).legal


def _calms_without_a_fall(world: World) -> bool:
    calm_ticks = 0
    for events in moves.wait(world, PATIENCE):
        if _has_fall(events):
            return False
        calm_ticks = calm_ticks + 1 if world.fastest < CALM else 0
        if calm_ticks == CALM_TICKS:
            return True
    return False


def _left_alone(world: World, seconds: float) -> Scene:
    for _ in moves.wait(world, seconds):
        pass
    at_rest = moves.finish(moves.settle(world, PATIENCE))
    return world.scene(at_rest=at_rest)
