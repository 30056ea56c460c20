"""One player's half of the table: four animals and a hand."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sim.errors import TeeterError
from sim.physics import moves
from sim.physics.hand import Hand
from sim.physics.world import World
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.piece import Piece
from sim.pieces.sets import read_set
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Placed, Scene
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.stack.stances import at_ease

HALF = TABLE_WIDTH / 2
"""The width of a side (mm)."""

LARGEST = 80.0
"""An animal reaches at most this far from its centre (mm), so that four fit on a side."""

ELBOW_ROOM = 6.0
"""Between waiting animals (mm)."""

OVER_THE_EDGE, CEILING = 40.0, 700.0
"""How far a hand reaches past the table's edges, and how high (mm)."""


def four_pieces(path: Path | None) -> tuple[Piece, ...]:
    """Those of a piece set, or the four animals."""
    pieces = tuple(read_set(path) if path else map(animal, ANIMALS))
    if len(pieces) != len(ANIMALS):
        raise TeeterError(f"{path}: the Duel takes four pieces, and this set has {len(pieces)}. Give it exactly four.")
    for piece in pieces:
        if piece.reach > LARGEST:
            raise TeeterError(
                f"{path}: '{piece.name}' is too large to play. Keep it within {LARGEST:g} mm of its centre."
            )
        if piece.name.casefold() in ("table", "?"):
            raise TeeterError(f"{path}: the game needs the name '{piece.name}' for itself. Rename that piece.")
    return pieces


class Side:
    """Each side is a world of its own, so nothing that one player does can touch the other's tower."""

    def __init__(self, seat: int, pieces: Sequence[Piece], material: Material) -> None:
        self._outwards = (-1, 1)[seat]
        self.spot = self._outwards * HALF / 2
        """The x of the middle of the side, which is kept free for the tower."""
        self.world = World(material, dozing=True)
        self.hand = Hand(self.world)
        self.homes = _homes(pieces, self.spot)
        """Where animals wait, as (x, y)."""
        for piece, (x, y) in zip(pieces, self.homes, strict=True):
            # They look towards the tower.
            self.world.add(Placed(piece.name, piece, at_ease(piece)._replace(x=x, y=y, yaw=180.0 * (x > self.spot))))
            self.world.let_doze(piece.name)  # Until it is first picked up, so never in a tower.
        self.world.let_go(self.world.ids)

    def within_reach(self, pose: Pose) -> Pose:
        x = self._outwards * min(max(self._outwards * pose.x, LARGEST / 2), HALF + OVER_THE_EDGE)
        y = math.copysign(min(abs(pose.y), TABLE_DEPTH / 2 + OVER_THE_EDGE), pose.y)
        return pose._replace(x=x, y=y, z=min(max(pose.z, 0), CEILING))

    def fetch_strays(self) -> None:
        """An animal that has left the table, or this half of it, comes back to the home that is most free."""
        world = self.world
        for placed in world.layout():
            crossed = placed.id != self.hand.holding and self._outwards * placed.pose.x < 0
            if crossed or placed.id in world.lost:
                world.remove(placed.id)
                stance = at_ease(placed.piece)
                poses = [world.from_above(placed.piece, stance._replace(x=x, y=y)) for x, y in self.homes]
                lowest = min(poses, key=lambda pose: round(pose.z))
                moves.place(world, Placed(placed.id, placed.piece, lowest))

    def scene(self) -> Scene:
        """Before the call, falls are forgotten."""
        return replace(self.world.scene(), stacked=frozenset())


def _homes(pieces: Sequence[Piece], spot: float) -> list[tuple[float, float]]:
    """In the tower's plane, two on each side of it. Large pieces wait in front of it and behind."""
    width = 2 * max(abs(Placed("", piece, at_ease(piece)).corners[:, 0]).max() for piece in pieces) + ELBOW_ROOM
    outer = HALF / 2 - width / 2
    if outer - width >= width:
        return [(spot + x, 0.0) for x in (-outer, width - outer, outer - width, outer)]
    return [(spot + x * width / 2, y * TABLE_DEPTH / 3) for y in (-1, 1) for x in (-1, 1)]
