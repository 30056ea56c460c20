"""Where to put an animal on a pile of any shape, from nothing but where the others are.

The pile's outline counts as one piece, on which the planner finds perches. Statics then says how well the whole pile
would bear each, and the best are tried in a world of their own.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.games.assists.silhouette import faces_the_player, figure
from sim.physics import moves
from sim.physics.world import World
from sim.pieces.cutout import THICKNESS, Cutout, cutout
from sim.pieces.outlines import polygons
from sim.planner.perches import perches
from sim.stack.layout import TOUCH_GAP, Layout, Placed
from sim.stack.material import Material
from sim.stack.noise import Noise
from sim.stack.pose import Pose
from sim.statics.balance import analyse
from sim.statics.plane import TABLE_TOP, core

JOIN = 0.3
"""Gaps in the pile's outline are closed up to twice this (mm), so that it is all one piece."""

SMOOTH = 0.01
"""The outline leaves out corners that stand out by less (mm): well within the gap at which pieces touch."""

SWEEP = 1.3
"""The planner looks along this many of an animal's reaches at once."""

MOST_SWEEPS = 12
"""For a tiny animal on a long base, it looks only here and there."""

APART = 0.15
TURNED_APART = 15.0
"""Perches are different places if they differ by this share of the animal's reach, or by this turn (degrees)."""

FIRM = 4.0
"""A pile that takes this much tilt (degrees) to the left and right is worth two thirds of one that takes any."""

UNBALANCED = 0.01
"""The worth of a pile that statics finds no balance for, beside a firm one. It may yet shift, and hold."""

CLIMB = 4.0
"""A place that is higher by this many of the animal's reaches is worth a third, for a low pile lasts longer."""

TRIAL = 0.6
"""A trial is watched for this long at most (s)."""

SHIFT = 0.25
"""It has failed once any animal has moved by this share of its reach."""

EFFORT = 400
"""The trials of one move, times the square of the pile's animals, come to no more: that is how a tick's cost grows."""


class Care(NamedTuple):
    """How hard a player thinks."""

    weighed: int
    """For so many of the best perches, it asks whether the whole pile would balance."""
    tried: int
    """It imagines putting the animal down at so many, until it stays at one."""


class _Place(NamedTuple):
    worth: float
    pose: Pose


def find_place(pile: Layout, animal: Placed, care: Care, tremor: Noise, seed: int) -> Pose:
    """Where the animal should come to rest. With nowhere better, that is upright over the middle of the base."""
    material = Material()
    places = _different(_perches(pile, cutout(animal.piece), material), animal, most=max(1, care.weighed))
    if not places:
        with _imagined(pile, material) as world:
            return world.from_above(animal.piece, Pose(pile[0].pose.x, pile[0].pose.y))
    if care.weighed:
        weighed = [
            _Place(worth * _firmness(pile, replace(animal, pose=pose), material), pose) for worth, pose in places
        ]
        places = sorted(weighed, reverse=True)
    rng = np.random.default_rng(seed)
    trials = min(care.tried, EFFORT // len(pile) ** 2)
    for place in places[:trials]:
        if _stays(pile, replace(animal, pose=tremor.shake(place.pose, rng)), material):
            return place.pose
    untried = places[trials:]
    return (untried or places)[0].pose


def _perches(pile: Layout, piece: Cutout, material: Material) -> Iterator[_Place]:
    whole = _as_one(pile)
    left, _, right, _ = cutout(whole.piece).outline.bounds
    sweeps = min(MOST_SWEEPS, math.ceil((right - left) / (SWEEP * piece.reach)))
    for sweep in range(sweeps):
        around = whole.pose.x + left + (right - left) * (sweep + 0.5) / sweeps
        found = perches(piece, whole, [TABLE_TOP], around, material.friction)
        for row, forgiveness in zip(found.poses.tolist(), found.forgiveness.tolist(), strict=True):
            pose = Pose(*row)
            if forgiveness > 0:
                yield _Place(forgiveness * math.exp(-pose.z / (CLIMB * piece.reach)), pose)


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


def _different(places: Iterator[_Place], animal: Placed, most: int) -> list[_Place]:
    """The best first, without any that is much like a better one."""
    kept: list[_Place] = []
    for place in sorted(places, reverse=True):
        if not any(_are_alike(place.pose, other.pose, animal.piece.reach) for other in kept):
            kept.append(place)
        if len(kept) == most:
            break
    return kept


def _are_alike(first: Pose, second: Pose, reach: float) -> bool:
    turn = math.remainder(first.angle - second.angle, 360)
    return first.yaw == second.yaw and abs(first.x - second.x) < APART * reach and abs(turn) < TURNED_APART


def _firmness(pile: Layout, animal: Placed, material: Material) -> float:
    """Of the pile with the animal on it, up to 1."""
    if all(faces_the_player(placed.pose) for placed in pile):  # Statics in space would take too long.
        with suppress(TeeterError):
            margins = analyse((*pile, animal), material).margins
            return UNBALANCED + 1 - math.exp(-min(margins["left"], margins["right"]) / FIRM)
    return UNBALANCED


def _imagined(pile: Sequence[Placed], material: Material) -> World:
    world = World(material)
    for placed in pile:
        world.add(placed)
    world.let_go(world.ids)
    return world


def _stays(pile: Layout, aimed: Placed, material: Material) -> bool:
    with _imagined(pile, material) as world:
        moves.place(world, aimed)
        reaches = {placed.id: placed.piece.reach for placed in world.layout()}
        start = world.transforms()
        for _ in moves.settle(world, TRIAL):
            now = world.transforms()
            if any(now[id].distance(start[id], reaches[id]) > SHIFT * reaches[id] for id in now):
                return False
    return True
