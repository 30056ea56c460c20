"""What a player, person or bot, sees and does in each tick."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from shapely import LinearRing

from sim.errors import spelling
from sim.games.duel.side import Side
from sim.pieces.cutout import cutout
from sim.play.table import Command
from sim.referee.roll import Roll
from sim.referee.rules import Ruling, judge
from sim.stack.layout import Touch
from sim.stack.pose import Pose

Ring = tuple[tuple[float, float], ...]
"""The corners of a closed line, each once, as (x, z) from an animal's centre of mass (mm)."""


@dataclass(frozen=True)
class View:
    """What a player sees. It always shows the present."""

    roll: Roll
    rng: np.random.Generator
    """For a bot's own chance, seeded with the game."""
    _side: Side = field(repr=False)
    _rival: Side = field(repr=False)

    # What stays the same throughout a duel

    @property
    def outlines(self) -> dict[str, Ring]:
        """By animal: its edge, anticlockwise, as it stands in `Pose()`."""
        return {piece.name: _corners(cutout(piece).outline.exterior) for piece in self._side.pieces}

    @property
    def holes(self) -> dict[str, tuple[Ring, ...]]:
        """By animal: the edge of each hole in it, clockwise."""
        return {piece.name: tuple(map(_corners, cutout(piece).outline.interiors)) for piece in self._side.pieces}

    @property
    def thicknesses(self) -> dict[str, float]:
        """By animal: from one flat face to the other (mm)."""
        return {piece.name: cutout(piece).thickness for piece in self._side.pieces}

    @property
    def friction(self) -> float:
        """Coulomb's coefficient of each touching pair, the table included."""
        return self._side.world.material.friction

    @property
    def spot(self) -> float:
        """The x of the free place for the tower, at y = 0."""
        return self._side.spot

    @property
    def homes(self) -> tuple[tuple[float, float], ...]:
        """The four places where animals can wait clear of the tower, as (x, y)."""
        return tuple(self._side.homes)

    # What changes

    @property
    def seconds(self) -> float:
        return self._side.world.time

    @property
    def poses(self) -> dict[str, Pose]:
        return self._side.poses

    @property
    def rival_poses(self) -> dict[str, Pose]:
        return self._rival.poses

    @property
    def holding(self) -> str | None:
        return self._side.hand.holding

    @property
    def touching(self) -> bool:
        """Whether the animal that is being lowered has arrived."""
        return self._side.hand.touching

    def clearance(self, animal: str) -> float:
        """How far an animal could go straight down before it touches (mm)."""
        return self._side.world.clearance(spelling(str(animal), self.roll.animals, "animal"))

    def touches(self) -> tuple[Touch, ...]:
        """Every point on this side at which the referee would see two things touch, in the tower or not."""
        return self._side.scene().touches

    def ruling(self) -> Ruling:
        """What the referee would say of the tower if it stayed just as it is."""
        return judge(self._side.scene(), self.roll, largest_group=True)


class DuelPlayer(Protocol):
    def command(self, view: View) -> Command: ...


def _corners(ring: LinearRing) -> Ring:
    return tuple(ring.coords)[:-1]  # Shapely repeats the first at the end.
