"""The one question to the planner: where could this piece go on this pile, and would it stay?

Places are found on paper, and the best are then tried in the simulation. Callers give any pieces. Cut-outs are
searched in their plane, which is quick, and all else in 3D.
"""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import shapely

from sim.errors import TeeterError
from sim.physics.moves import finish
from sim.pieces.cutout import THICKNESS, Cutout, cutout
from sim.pieces.outlines import polygons
from sim.pieces.piece import Piece, all_flat
from sim.planner.perches import perches
from sim.planner.search import different_ideas, is_for_the_plane, search
from sim.planner.seats import seats
from sim.planner.trial import Pile, build
from sim.referee.rules import Rule, judge
from sim.stack.layout import TOUCH_GAP, Layout, Order, Placed, Scene
from sim.stack.pose import Pose
from sim.stack.silhouette import faces_the_player, figure
from sim.statics.balance import analyse
from sim.statics.plane import TABLE_TOP, core, is_planar

JOIN = 0.3
"""Gaps in the pile's outline are closed up to twice this (mm), so that it is all one piece."""

SMOOTH = 0.01
"""The outline leaves out corners that stand out by less (mm): well within the gap at which pieces touch."""

SWEEP = 1.3
"""The planner looks along this many of an animal's reaches at once."""

MOST_SWEEPS = 12
"""For a tiny animal on a long base, it looks only here and there."""

APART = 0.15
"""Perches on a heap are different places if they differ by this share of the animal's reach."""

FIRM = 4.0
"""A pile that takes this much tilt (degrees) to the left and right is worth two thirds of one that takes any."""

UNBALANCED = 0.01
"""The worth of a pile that statics finds no balance for, beside a firm one. It may yet shift, and hold."""

ROOMY = 5
"""In 3D, so many of the best places are compared by the room that they leave."""

HEAP_LOOKS = 2
"""For seats in 3D. A heap has more room to search than the top of a tower."""

CLIMB = 4.0
"""A place that is higher by this many of the animal's reaches is worth a third, for a low pile lasts longer."""


class Effort(NamedTuple):
    """How hard the planner thinks."""

    breadth: int
    """So many ideas are kept in mind on paper."""
    trials: int
    """So many of the best are tried in the simulation."""


class Place(NamedTuple):
    plan: Layout
    """The next piece, and after it any that are to follow."""
    stays: bool | None
    """None if it has not been tried."""


def can_build_on(tower: Layout, pieces: Iterable[Piece], rules: Set[Rule]) -> bool:
    """Whether the planner can make this chain taller, with those pieces."""
    if all_flat((*pieces, *(placed.piece for placed in tower))):
        return is_planar(tower)
    return judge(Scene(tower, touches=()), rules=rules & {Rule.NARROW_SIDE}).legal


def find_places(
    pile: Pile, orders: Sequence[Order], effort: Effort, *, tower_at: float | None = None
) -> Iterator[Place]:
    """Best first. Any of the orders may come next. A place is tried only when it is asked for.

    With `tower_at`, the pile is one chain and must stay one, with room for a whole order. It begins at that x.
    """
    ideas = (
        _on_heap(pile, orders, effort.breadth)
        if tower_at is None
        else _on_tower(pile, orders, effort.breadth, tower_at)
    )
    for rank, (first, *later) in enumerate(ideas):
        if rank >= effort.trials:
            yield Place((first, *later), stays=None)
            continue
        landed = pile.landing(first)
        stays = pile.stays(landed)
        if stays and tower_at is not None:
            stays = build(pile, (*pile.layout, first, *later)) is not None
        yield Place((landed, *later), stays)


def _on_tower(pile: Pile, orders: Sequence[Order], breadth: int, x: float) -> list[Layout]:
    below = [(placed.id, placed.piece) for placed in pile.layout]
    whole_orders = [[*below, *order] for order in orders]
    if not is_for_the_plane(whole_orders, pile.layout, pile.rules):
        breadth = math.ceil(math.sqrt(breadth))  # In 3D, each tower takes many times as long.
    towers = finish(search(whole_orders, pile.material, breadth, standing=pile.layout, spot=(x, 0), rules=pile.rules))
    return [tower.layout[len(below) :] for tower in towers]


# On a heap. In the plane, its outline counts as one piece, and statics says how well the whole would bear each perch.


class _Perch(NamedTuple):
    worth: float
    placed: Placed


def _on_heap(pile: Pile, orders: Sequence[Order], breadth: int) -> list[Layout]:
    firsts = dict(order[0] for order in orders)
    if not all_flat((*firsts.values(), *(placed.piece for placed in pile.layout))):
        found = [
            _perch(chance, Placed(id, piece, pose))
            for id, piece in firsts.items()
            for pose, chance in seats(pile.layout, piece, pile.material, pile.rules, heap=True, looks=HEAP_LOOKS)
        ]
        best = sorted(found, key=lambda perch: -perch.worth)[:breadth]
        if len(best) > 1:
            best[:ROOMY] = sorted(best[:ROOMY], key=lambda perch: -perch.worth * _room_left(pile, perch.placed))
        return [(perch.placed,) for perch in best]
    found = [perch for id, piece in firsts.items() for perch in _perches(pile, id, cutout(piece))]
    found.sort(key=lambda perch: (perch.worth, perch.placed.pose), reverse=True)
    ideas = different_ideas((perch.placed for perch in found), APART)
    best = [found[rank] for rank, _ in islice(ideas, breadth)]
    if len(best) > 1:
        best.sort(key=lambda perch: perch.worth * _firmness(pile, perch.placed), reverse=True)
    return [(perch.placed,) for perch in best]


def _perch(chance: float, placed: Placed) -> _Perch:
    return _Perch(chance * math.exp(-placed.pose.z / (CLIMB * placed.piece.reach)), placed)


def _room_left(pile: Pile, added: Placed) -> float:
    """The best chance of one more such piece, once this one is on the pile."""
    after = seats((*pile.layout, added), added.piece, pile.material, pile.rules, heap=True)
    return UNBALANCED + max((seat.chance for seat in after), default=0)


def _perches(pile: Pile, id: str, piece: Cutout) -> Iterator[_Perch]:
    whole = _as_one(pile.layout)
    left, _, right, _ = cutout(whole.piece).outline.bounds
    sweeps = min(MOST_SWEEPS, math.ceil((right - left) / (SWEEP * piece.reach)))
    friction = min(pile.material.friction_between(placed.piece, piece) for placed in pile.layout)
    for sweep in range(sweeps):
        around = whole.pose.x + left + (right - left) * (sweep + 0.5) / sweeps
        found = perches(piece, whole, [TABLE_TOP], around, friction)
        for row, forgiveness in zip(found.poses.tolist(), found.forgiveness.tolist(), strict=True):
            if forgiveness > 0:
                yield _perch(forgiveness, Placed(id, piece, Pose(*row)))


def _as_one(pile: Layout) -> Placed:
    """The pile as it is seen from the front, in the plane of its base."""
    swollen = shapely.union_all([_outline(placed).buffer(JOIN, join_style="mitre") for placed in pile])
    largest = max(polygons(swollen.buffer(-JOIN, join_style="mitre")), key=lambda polygon: polygon.area)
    outline = shapely.orient_polygons(shapely.Polygon(largest.exterior).simplify(SMOOTH))
    x, z = outline.centroid.coords[0]
    centred = shapely.transform(outline, lambda points: points - (x, z))
    return Placed("pile", Cutout("pile", centred, THICKNESS), Pose(x, pile[0].pose.y, z))


def _outline(placed: Placed) -> shapely.Geometry:
    """A person may have put an animal crosswise."""
    if faces_the_player(placed.pose):
        return core(placed).buffer(TOUCH_GAP / 2, join_style="mitre")
    return figure(placed).shape


def _firmness(pile: Pile, added: Placed) -> float:
    """Of the pile with one more piece on it, up to 1."""
    if all(faces_the_player(placed.pose) for placed in pile.layout):  # Statics in space would take too long.
        with suppress(TeeterError):
            margins = analyse((*pile.layout, added), pile.material).margins
            return UNBALANCED + 1 - math.exp(-min(margins["left"], margins["right"]) / FIRM)
    return UNBALANCED
