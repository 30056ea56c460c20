"""One player's half of the table: four animals and a hand."""

import math
from collections.abc import Sequence
from pathlib import Path

from sim.errors import TeeterError
from sim.physics import moves
from sim.physics.hand import Hand
from sim.physics.world import World
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.piece import Piece
from sim.pieces.sets import read_set
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Placed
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

FALL = 3.0
"""An animal that was let go on another, and is this much lower (mm) and on the table, has fallen."""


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
        self._heights: dict[str, float] = {}
        for piece, (x, y) in zip(pieces, self.homes, strict=True):
            # They look towards the tower.
            self.world.add(Placed(piece.name, piece, at_ease(piece)._replace(x=x, y=y, yaw=180.0 * (x > self.spot))))
            self.world.doze(piece.name, may=True)  # Until it is first picked up, so never in a tower.
        self.world.let_go(list(self.world.bodies))

    def within_reach(self, pose: Pose) -> Pose:
        x = self._outwards * min(max(self._outwards * pose.x, LARGEST / 2), HALF + OVER_THE_EDGE)
        y = math.copysign(min(abs(pose.y), TABLE_DEPTH / 2 + OVER_THE_EDGE), pose.y)
        return pose._replace(x=x, y=y, z=min(max(pose.z, 0), CEILING))

    def fetch_strays(self) -> None:
        """An animal that has left the table, or this half of it, comes back to the home that is most free."""
        world = self.world
        for id in list(world.stacked):
            if id in world.lost or (id != self.hand.holding and self._outwards * world.bodies[id].position[0] < 0):
                piece = world.placed(id).piece
                world.remove(id)
                poses = [world.from_above(piece, at_ease(piece)._replace(x=x, y=y)) for x, y in self.homes]
                moves.place(world, Placed(id, piece, min(poses, key=lambda pose: round(pose.z))))

    def has_fallen(self) -> bool:
        """Whether an animal has come down from a tower since this was last asked."""
        world, fell = self.world, False
        self._heights = {
            id: self._heights.get(id) or world.placed(id).pose.z for id in world.stacked if world.stacked[id]
        }
        for id, height in self._heights.items():
            if height - (placed := world.placed(id)).pose.z > FALL and placed.bottom < FALL / 3:
                world.stacked[id], fell = False, True
        return fell


def _homes(pieces: Sequence[Piece], spot: float) -> list[tuple[float, float]]:
    """In the tower's plane, two on each side of it. Large pieces wait in front of it and behind."""
    width = 2 * max(abs(Placed("", piece, at_ease(piece)).corners[:, 0]).max() for piece in pieces) + ELBOW_ROOM
    outer = HALF / 2 - width / 2
    if outer - width >= width:
        return [(spot + x, 0.0) for x in (-outer, width - outer, outer - width, outer)]
    return [(spot + x * width / 2, y * TABLE_DEPTH / 3) for y in (-1, 1) for x in (-1, 1)]
