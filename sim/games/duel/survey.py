"""What a bot makes of its view: the animals' shapes, what is left of its tower, and what is in the way."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from shapely import Polygon

from sim.games.duel.player import Ring, View
from sim.pieces.cutout import Cutout
from sim.referee.graph import ContactGraph
from sim.stack.layout import TABLE, Layout, Placed
from sim.statics.plane import MOST_ASKEW

FURTHEST_OFF = 2.0
"""An animal whose centre is further from the spot (in its own reaches) has left the tower."""

BUILDING_ROOM = 1.25
"""To each side of the spot, in reaches of the largest animal: enough for one to turn as it comes down."""


class Survey(NamedTuple):
    tower: Layout
    """The part that still stands as one chain in its plane, bottom first."""
    in_the_way: Layout
    """The other animals that touch it, or lie where it must grow."""


def pieces_of(view: View) -> dict[str, Cutout]:
    holes = view.holes
    thicknesses = view.thicknesses
    return {name: _piece(name, outline, holes[name], thicknesses[name]) for name, outline in view.outlines.items()}


@lru_cache(maxsize=64)  # The planner finds what it knows of a piece soonest if that is the very same object.
def _piece(name: str, outline: Ring, holes: tuple[Ring, ...], thickness: float) -> Cutout:
    return Cutout(name, Polygon(outline, holes), thickness)


def layout_of(view: View, pieces: Mapping[str, Cutout]) -> Layout:
    return tuple(Placed(id, pieces[id], pose) for id, pose in view.poses.items())


def survey(view: View, pieces: Mapping[str, Cutout], stacked: Sequence[str]) -> Survey:
    """`stacked` names the animals that the bot has put on its tower, bottom first."""
    animals = {placed.id: placed for placed in layout_of(view, pieces)}
    graph = ContactGraph(animals, view.touches())

    chain = [TABLE]
    for id in stacked:
        supports = [below for below in chain if graph.touch(below, id)]
        if supports != [chain[-1]] or not _is_in_line(animals[id], view.spot):
            break
        chain.append(id)
    tower = tuple(animals[id] for id in chain[1:])

    half_width = BUILDING_ROOM * max(piece.reach for piece in pieces.values())
    half_depth = max(piece.thickness for piece in pieces.values())
    room = np.array([half_width, half_depth])
    in_the_way = []
    for id, placed in animals.items():
        touches_tower = any(graph.touch(id, member.id) for member in tower)
        if id not in chain and (touches_tower or _intrudes(placed, view.spot, room)):
            in_the_way.append(placed)
    return Survey(tower, tuple(in_the_way))


def _is_in_line(placed: Placed, spot: float) -> bool:
    """Whether it is upright, in the tower's plane and near the spot."""
    pose = placed.pose
    askew = max(abs(pose.lean), abs(math.remainder(pose.yaw, 180)))
    return askew <= MOST_ASKEW and abs(pose.x - spot) <= FURTHEST_OFF * placed.piece.reach


def _intrudes(placed: Placed, spot: float, room: np.ndarray) -> bool:
    """Whether, seen from above, the box around it comes within `room` of the spot along both x and y."""
    corners = placed.corners[:, :2] - (spot, 0)  # [corner, (x, y)]
    overlaps = (corners.min(axis=0) < room) & (corners.max(axis=0) > -room)
    return bool(overlaps.all())
