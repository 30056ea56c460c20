"""Random towers in exact contact, on either side of tipping. Whether they stand is for others to judge."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from sim.dataset.tipping import is_broad, support, tipping_margin
from sim.numbers import tidy
from sim.pieces.piece import Floats, Piece
from sim.planner.trial import Pile
from sim.stack.layout import Layout, Placed, free_id
from sim.stack.pose import Pose, quaternion_of
from sim.stack.stances import STEADY, at_ease, stances

TRIES = 8
"""For each piece of a tower that is to stand as steadily as is wanted."""

MORE_TRIES = 16
"""If none of those stands at all."""

CAREFUL = 0.45
CARELESS = 1.25
"""A piece's centre goes at most so far from that of the one below, as a share of half that one's width."""


DIGITS = 4
"""Poses are rounded as they will be written (mm, degrees)."""


@dataclass(frozen=True)
class Proposal:
    layout: Layout = ()
    supports: tuple[Floats, ...] = ()
    """The points on which each piece rests."""

    @cached_property
    def margin(self) -> float:
        """Of tipping."""
        return tipping_margin(self.layout, self.supports) if self.layout else math.inf

    def below(self, level: int) -> "Proposal":
        return Proposal(self.layout[:level], self.supports[:level])

    def topped(self, placed: Placed) -> "Proposal | None":
        points = support(self.layout, placed)
        return None if points is None else Proposal((*self.layout, placed), (*self.supports, points))


def standing_tower(pieces: Sequence[Piece], wanted_margin: float, rng: np.random.Generator) -> Proposal | None:
    """Piece by piece, with that margin if it can be had. None if it comes to a dead end."""
    tower = Proposal()
    for piece in pieces:
        id = free_id(piece.name, [placed.id for placed in tower.layout])
        best = None
        for tried in range(TRIES + MORE_TRIES):
            if best and (best.margin >= min(wanted_margin, tower.margin) or tried >= TRIES):
                break
            taller = _put_on(tower, Placed(id, piece, _stance(piece, rng)), CAREFUL, rng)
            if taller and taller.margin > (best.margin if best else 0):
                best = taller
        if best is None:
            return None
        tower = best
    return tower


def variants(tower: Proposal, count: int, rng: np.random.Generator) -> Iterator[Proposal]:
    """At most so many. In each, one piece is put down anew, and those above it go with it."""
    for level in rng.integers(1, len(tower.layout), count):
        old, *above = tower.layout[level:]
        variant = _put_on(tower.below(level), old, CARELESS, rng)
        for placed in above:
            variant = variant and variant.topped(_carried(placed, old.pose, variant.layout[level].pose))
        if variant:
            yield variant


@lru_cache(maxsize=64)
def _steady_poses(piece: Piece) -> list[Pose]:
    return [stance.pose for stance in stances(piece) if stance.margin > STEADY] or [at_ease(piece)]


def _stance(piece: Piece, rng: np.random.Generator) -> Pose:
    """Cut-outs face one way or the other. Solids face anywhere."""
    poses = _steady_poses(piece)
    yaw = 180.0 * rng.integers(2) if piece.is_flat else rng.uniform(-180, 180)
    return poses[rng.integers(len(poses))]._replace(yaw=yaw)


def _put_on(tower: Proposal, placed: Placed, spread: float, rng: np.random.Generator) -> Proposal | None:
    """On a point or an edge, it may rock into a seat. Otherwise it is left where it first touches."""
    x, y = _aim(tower.layout[-1], spread, rng) if tower.layout else (0.0, 0.0)
    # Only the shape of a joint is sought here. Nothing is fixed when a tower is judged.
    top = Pile(tuple(replace(lower, fixed=True) for lower in tower.layout[-1:]))
    touching = _rounded(top.landing(placed.moved(x=x, y=y)))
    taller = tower.topped(touching)
    if taller and not is_broad(taller.supports[-1]) and (seated := top.rest(touching)):
        return tower.topped(_rounded(seated))
    return taller


def _aim(lower: Placed, spread: float, rng: np.random.Generator) -> tuple[float, float]:
    heading = math.pi * rng.integers(2) if lower.piece.is_flat else rng.uniform(0, 2 * math.pi)
    direction = np.array([math.cos(heading), math.sin(heading), 0])
    half_width = lower.piece.furthest(direction @ lower.pose.rotation)
    x, y, _ = lower.pose.position + direction * half_width * rng.uniform(0, spread)
    return x, y


def _carried(placed: Placed, old: Pose, new: Pose) -> Placed:
    """As if it were one with a piece that goes from the old pose to the new."""
    turn = new.rotation @ old.rotation.T
    position = new.position + turn @ np.subtract(placed.pose.position, old.position)
    return _rounded(replace(placed, pose=Pose.of(position.tolist(), quaternion_of(turn @ placed.pose.rotation))))


def _rounded(placed: Placed) -> Placed:
    return replace(placed, pose=Pose._make(tidy(float(number), DIGITS) for number in placed.pose))
