"""The one thing to do next on the way to a tower: which animal to move, and where to. Bots follow it too."""

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.pieces.piece import Piece
from sim.planner.places import Effort, can_build_on, find_places
from sim.planner.trial import Pile
from sim.referee.roll import Roll
from sim.referee.rules import ALL_RULES, Rule, contact_graph, tower
from sim.stack.layout import TABLE, TABLE_WIDTH, TOUCH_GAP, Layout, Order, Placed, Scene, free_id, loose
from sim.stack.material import Material
from sim.stack.silhouette import figure
from sim.stack.stances import at_ease

CAREFUL = Effort(breadth=6, trials=4)
"""For a person's hint: few ideas, to answer in a moment."""

WIDEST = 40
"""If a search finds nothing, it keeps so many towers in mind before it takes anything off."""

LOOKAHEAD = 4
"""Without a roll, it plans for so many more animals."""

ROOM = 3.0
"""Other animals must keep this far from a planned one (mm)."""

ON_PATCH = 25.0
"""An animal whose centre is this near to the patch's (mm) is taken to be meant for the bottom."""

PARKING_STEP = 6.0
"""Between the places that are tried for an animal that is put aside (mm)."""

PARKING_ROWS = (0.0, 40.0, -40.0)
"""Their y (mm): behind the tower or in front, if there is no room beside it."""


class Goal(NamedTuple):
    """What the player is building."""

    pieces: tuple[Piece, ...] = ()
    roll: Roll | None = None
    """Without one, any order will do, and there are more of each piece to be had."""
    left: float = -TABLE_WIDTH / 2
    right: float = TABLE_WIDTH / 2
    """The ends of the player's part of the table (mm)."""
    patch: float | None = None
    """The x of the place that is marked for a tower, if one is (mm)."""
    rules: Set[Rule] = ALL_RULES

    @property
    def spot(self) -> float:
        """Where a new tower begins."""
        return (self.left + self.right) / 2 if self.patch is None else self.patch

    def is_met_by(self, tower: Layout) -> bool:
        ids = [placed.id for placed in tower]
        return self.roll is not None and len(ids) == len(self.pieces) and self.roll.allows(ids)


class Hint(NamedTuple):
    target: Placed
    """Its id is that of the animal to move there. If the table has no such animal, a new one is needed."""
    aside: bool = False
    """Whether that only gets it out of the way."""
    plan: Layout = ()
    """The whole tower that it leads to."""


class Press(Enum):
    """A hint to press a button."""

    STOP = auto()
    UNDO = auto()
    AGAIN = auto()


Advice = Hint | Press


def advise(scene: Scene, held: Placed | None, goal: Goal, material: Material) -> Advice:
    """For a person."""
    if goal.is_met_by(sound_part(scene, goal)):
        return Press.STOP
    if hint := find_hint(scene, held, goal, material, CAREFUL):
        return hint
    raise TeeterError("I see no safe place on this tower.")


def find_hint(scene: Scene, held: Placed | None, goal: Goal, material: Material, effort: Effort) -> Hint | None:
    """It keeps as much of the player's tower as it can, and after that prefers the animal that is in hand.

    The scene is without what is held.
    """
    built = sound_part(scene, goal)
    everything = (*scene.layout, held) if held else scene.layout
    for kept in range(len(built), -1, -1):
        standing = built[:kept]
        spare = [placed for placed in loose(everything) if placed not in standing]
        for orders in _choices(standing, spare, held, goal):
            for plan in _plans(Pile(standing, material, rules=goal.rules), orders, goal, effort):
                if hint := first_step(plan, kept, scene, goal):
                    return hint
        if not goal.roll and not _unused(standing, goal):
            break  # To take the top off would only lead back here.
    return None


def wrong_bottom(scene: Scene, goal: Goal) -> str | None:
    """The bottom animal of what has been stacked, or else the one on the patch, if the dice do not allow it there."""
    graph = contact_graph(scene)
    begun = tower(scene, graph)
    if len(begun) < 2:
        begun = tuple(placed for placed in scene.layout if math.dist(placed.pose[:2], (goal.spot, 0)) < ON_PATCH)
    bottoms = [placed for placed in begun if graph.touch(TABLE, placed.id)]
    if goal.roll is None or len(bottoms) != 1:
        return None
    (bottom,) = bottoms
    return None if any(order[0] == bottom.piece.name for order in goal.roll.orders()) else bottom.id


def sound_part(scene: Scene, goal: Goal) -> Layout:
    """The player's tower from the table up, as far as it is one chain that the planner can build on."""
    scene = replace(scene, layout=loose(scene.layout))
    graph = contact_graph(scene)
    by_id = {placed.id: placed for placed in scene.layout}

    def chain_from(base: Placed) -> Layout:
        chain: Layout = ()
        above = [base]
        while above and can_build_on((*chain, above[0]), goal.pieces, goal.rules):
            chain = (*chain, above[0])
            ids = {TABLE, *(placed.id for placed in chain[:-1])}
            candidates = [id for id in graph.neighbours(chain[-1].id) if id not in ids]
            above = [by_id[id] for id in candidates if not any(graph.touch(id, lower) for lower in ids)]
        return chain

    chains = filter(None, (chain_from(base) for base in scene.layout if base.bottom < TOUCH_GAP))
    best = max(chains, key=lambda chain: (len(chain), -abs(chain[0].pose.x - goal.spot)), default=())
    is_only_waiting = goal.roll and len(best) == 1 and abs(best[0].pose.x - goal.spot) > best[0].piece.reach
    return () if is_only_waiting else best


def _unused(standing: Layout, goal: Goal) -> list[Piece]:
    used = [placed.piece for placed in standing]
    return [piece for piece in goal.pieces if piece not in used]


def _choices(standing: Layout, spare: Sequence[Placed], held: Placed | None, goal: Goal) -> Iterator[list[Order]]:
    """For one search after another, the orders in which the tower might go on."""
    ids = [placed.id for placed in (*standing, *spare)]

    def order_of(pieces: Sequence[Piece]) -> Order:
        """Each is the one in hand, or else one from the table, or else a new one."""
        at_hand = {placed.piece: placed.id for placed in (*spare, *([held] if held else []))}
        return [(at_hand.get(piece) or free_id(piece.name, ids), piece) for piece in pieces]

    unused = _unused(standing, goal)
    if goal.roll:
        named = {piece.name: piece for piece in goal.pieces}
        built = tuple(placed.id for placed in standing)
        rests = [order[len(built) :] for order in goal.roll.orders() if order[: len(built)] == built]
        if held:
            yield [order_of([named[name] for name in rest]) for rest in rests if rest[0] == held.id]
        yield [order_of([named[name] for name in rest]) for rest in rests]
        return
    # First leave room for a few more, and then ask only for a place for one.
    firsts = [held.piece] if held else unused[:LOOKAHEAD] or goal.pieces
    if unused:
        yield [order_of([first, *(piece for piece in unused if piece != first)][:LOOKAHEAD]) for first in firsts]
    yield [order_of([first]) for first in firsts]


def _plans(tower: Pile, orders: Sequence[Order], goal: Goal, effort: Effort) -> Iterator[Layout]:
    """Whole towers that have stood in the simulation, unless the effort leaves that out."""
    for breadth in (effort.breadth, WIDEST) if orders else ():
        for place in find_places(tower, orders, effort._replace(breadth=breadth), tower_at=goal.spot):
            if place.stays or not effort.trials:
                yield (*tower.layout, *place.plan)


def first_step(plan: Layout, kept: int, scene: Scene, goal: Goal) -> Hint | None:
    """Clear away whatever must go, from the top down, and then add to the tower. None if that cannot be done."""
    target = plan[kept]
    standing = {placed.id for placed in plan[:kept]}
    graph = contact_graph(scene)
    others = [placed for placed in scene.layout if placed.id not in standing]
    blocking = [placed for placed in others if _is_in_the_way(placed, target) and placed.id != target.id]
    if any(placed.fixed for placed in blocking):
        return None

    touching = [placed for placed in loose(others) if any(graph.touch(placed.id, id) for id in standing)]
    obstacles = [placed.id for placed in (*blocking, *touching) if placed.id != target.id]
    wanted = [placed.id for placed in others if placed.id == target.id]
    # Whatever lies on one of those must come off before it.
    heaped = {id for root in obstacles or wanted for id in graph.group(root)}
    highest = max(
        (placed for placed in others if placed.id in heaped), key=lambda placed: placed.pose.z, default=target
    )
    if highest.id == target.id and not obstacles:
        return Hint(target, plan=plan)
    return _aside(highest, plan, scene, goal)


def _is_in_the_way(placed: Placed, target: Placed) -> bool:
    """Of the target, or of an animal that comes down to it."""
    own = figure(placed)
    wanted = figure(target)
    if not own.reaches_between(wanted.front - ROOM, wanted.back + ROOM):
        return False
    left, bottom, right, _ = wanted.shape.bounds
    shaft = shapely.box(left - ROOM, bottom - ROOM, right + ROOM, max(bottom, placed.top))
    return bool(shaft.intersects(own.shape))


def _aside(placed: Placed, plan: Layout, scene: Scene, goal: Goal) -> Hint | None:
    """At the nearest free place on the table that is clear of the planned tower."""
    others = [other for other in (*scene.layout, *plan) if other is not placed]
    middle = plan[0].pose.x
    stance = at_ease(placed.piece)
    towards = 1 if placed.pose.x > middle else -1
    distances = np.arange(0, goal.right - goal.left, PARKING_STEP).tolist()
    for y, distance, side in product(PARKING_ROWS, distances, (towards, -towards)):
        parked = replace(placed, pose=stance._replace(x=middle + side * distance, y=y))
        left, _, right, _ = figure(parked).shape.bounds
        if goal.left < left and right < goal.right and not any(_is_in_the_way(other, parked) for other in others):
            return Hint(parked, aside=True, plan=plan)
    return None
