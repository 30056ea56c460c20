"""A beam search over towers, on paper. A choice that leaves the next animal nowhere to go drops out a level later."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Self

import numpy as np

from sim.pieces.piece import Floats, Piece
from sim.planner.perches import SHAKY, chance, perches
from sim.stack.layout import TOUCH_GAP, Layout, Placed, height
from sim.stack.pose import Pose
from sim.statics.chain import limits, safety
from sim.statics.contacts import Outlines
from sim.statics.plane import TABLE_TOP, core, frames_of

Order = Sequence[tuple[str, Piece]]
"""Ids and their pieces, bottom first."""

ALIKE_ANGLE, ALIKE_X = 15.0, 0.25
"""Perches this close (degrees; share of the piece's reach) are one idea, and only the best is followed."""

WOBBLE_TILT = 0.1
"""A piece that lands tries the joints further down like a tilt with this tangent. Tuned on simulated builds."""

HEIGHT_WORTH = 1.0
"""When aiming for the tallest, each millimetre outweighs this much in the logarithm of the chance."""


@dataclass(frozen=True)
class Tower:
    """A chain from the table up, with the limits of the joint under each piece."""

    layout: Layout = ()
    joints: tuple[Floats, ...] = ()
    holds: Floats = field(default_factory=lambda: np.empty(0))
    """The chance that each joint holds, at its worst stage so far."""
    forgiveness: float = 1.0

    @classmethod
    def standing(cls, layout: Layout, friction: float) -> Self:
        if not layout:
            return cls()
        pieces, frames = frames_of([TABLE_TOP, *layout])
        levels = np.arange(len(layout))
        owner, faces = limits(
            Outlines(pieces, TOUCH_GAP).contacts(frames.take(levels), frames.take(levels + 1)), friction
        )
        return cls(layout, tuple(faces[owner == level] for level in levels), np.ones(len(layout)))

    @property
    def chance(self) -> float:
        """A rough guess that a shaky hand builds it, for ranking only."""
        return self.forgiveness * float(self.holds.prod())

    def with_next(
        self, id: str, piece: Piece, friction: float, spot: tuple[float, float] = (0, 0), tallest: bool = False
    ) -> Iterator["Tower"]:
        """Towers with one more piece, best first, each unlike those before it."""
        *below, base = (Placed(TABLE_TOP.id, TABLE_TOP.piece, TABLE_TOP.pose._replace(y=spot[1])), *self.layout)
        around = sum(placed.pose.x for placed in self.layout) / len(self.layout) if self.layout else spot[0]
        found = perches(piece, base, below, around, friction)
        centres = found.poses[:, 0] + 1j * found.poses[:, 2]
        holds = np.ones((len(centres), len(self.layout) + 1))
        for level, faces in enumerate(self.joints):
            above = self.layout[level:]
            moment = sum(placed.piece.volume * complex(placed.pose.x, placed.pose.z) for placed in above)
            loads = (moment + piece.volume * centres) / (sum(placed.piece.volume for placed in above) + piece.volume)
            # Each piece is aimed from the one below, so errors add up.
            least = safety(faces, loads.astype(complex)[:, None], WOBBLE_TILT, SHAKY.x * math.sqrt(len(above))).min(
                axis=1, initial=np.inf
            )
            holds[:, level] = np.minimum(self.holds[level], chance(least))
        chances = found.forgiveness * holds.prod(axis=1)
        if not self.layout:
            # A tower that is moved or mirrored is no new idea.
            chances *= np.isclose(centres.real, around) & (found.poses[:, 5] == 0)
        usable = np.flatnonzero(chances > 0)
        worth = np.log(chances[usable])
        if tallest:
            turned = (piece.hull @ (1, 1j)) * np.exp(1j * np.radians(found.poses[usable, 3:4]))
            worth += HEIGHT_WORTH * (centres[usable].imag + turned.imag.max(axis=1))
        taken: list[Pose] = []
        cores = list(map(core, self.layout))
        for index in usable[np.argsort(-worth, kind="stable")]:
            pose = Pose(*found.poses[index].tolist())
            if any(_alike(pose, other, piece) for other in taken):
                continue
            placed = Placed(id, piece, pose._replace(angle=math.remainder(pose.angle, 360)))
            # Contacts show only shallow overlaps.
            if not any(map(core(placed).intersects, cores)):
                taken.append(pose)
                forgiveness = self.forgiveness * found.forgiveness[index]
                yield Tower((*self.layout, placed), (*self.joints, found.faces(index)), holds[index], forgiveness)


def _alike(a: Pose, b: Pose, piece: Piece) -> bool:
    return (
        a.yaw == b.yaw
        and abs(math.remainder(a.angle - b.angle, 360)) < ALIKE_ANGLE
        and abs(a.x - b.x) < ALIKE_X * piece.reach
    )


def search(
    orders: Sequence[Order],
    friction: float,
    beam: int,
    *,
    standing: Layout = (),
    spot: tuple[float, float] = (0, 0),
    tallest: bool = False,
) -> Generator[None, None, list[Tower]]:
    """Whole towers in any of the orders, best first. It yields after each few milliseconds of work."""

    def worth(tower: Tower) -> float:
        return math.log(tower.chance) + tallest * HEIGHT_WORTH * height(tower.layout)

    towers = [Tower.standing(standing, friction)]
    for level in range(len(standing), len(orders[0])):
        taller: list[tuple[float, Tower]] = []
        for tower in towers:
            ids = [placed.id for placed in tower.layout]
            for id, piece in dict(order[level] for order in orders if [id for id, _ in order[:level]] == ids).items():
                ideas = islice(tower.with_next(id, piece, friction, spot, tallest), beam)
                # Each further idea on one tower counts for less, to keep the beam varied.
                taller += [(worth(idea) - 0.1 * rank, idea) for rank, idea in enumerate(ideas)]
                yield
        towers = [tower for _, tower in sorted(taller, key=lambda entry: -entry[0])[:beam]]
    return sorted(towers, key=worth, reverse=True)
