"""Pieces on the table, their contacts, and what happens to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from sim.errors import folded
from sim.pieces.piece import Floats, Piece
from sim.stack.motion import Transform
from sim.stack.pose import Pose, Vector

TABLE = "table"
"""The table's id in contacts."""

TABLE_WIDTH = 720.0
TABLE_DEPTH = 480.0
"""Along x and y (mm): room for two players and their animals."""

TABLE_THICKNESS = 30.0
"""In mm."""

MOST_PIECES = 200
"""On the table at once."""

TOUCH_GAP = 0.1
"""Pieces closer than this touch (mm): well above resting jitter, too small to see."""

SIDES = {"right": (1, 0), "left": (-1, 0), "front": (0, -1), "back": (0, 1)}
"""Directions along the table, as the player sees them."""


@dataclass(frozen=True)
class Placed:
    """A piece in a pose, under an id that no other piece of its layout has."""

    id: str
    piece: Piece
    pose: Pose
    fixed: bool = False
    """Whether it is part of the table: it never moves, and is no animal."""

    @property
    def corners(self) -> Floats:
        return self.pose.carry(self.piece.corners)

    @property
    def top(self) -> float:
        return self.pose.z + self.piece.furthest(self.pose.rotation[2])

    @property
    def bottom(self) -> float:
        return self.pose.z - self.piece.furthest(-self.pose.rotation[2])

    def moved(self, **coordinates: float) -> "Placed":
        """With these numbers of its pose changed."""
        return replace(self, pose=self.pose._replace(**coordinates))

    def distance(self, pose: Pose) -> float:
        """The furthest that any point of it would go on the way to another pose (mm)."""
        return Transform.of(self.pose).distance(Transform.of(pose), self.piece.reach)


Layout = tuple[Placed, ...]

Order = Sequence[tuple[str, Piece]]
"""Ids and their pieces, bottom first."""


class Touch(NamedTuple):
    """One point where two pieces, or the table and a piece, touch. A fixed piece goes by the table's id."""

    first: str
    second: str
    point: Vector


class Fall(NamedTuple):
    """A piece that has come off what it was put on, or has toppled or sunk from where it had rested."""

    id: str
    how: Literal["off", "toppled", "sank"]
    base: str
    """The id of what it was on: a piece, fixed or loose, or the table."""


@dataclass(frozen=True)
class Scene:
    """All that a referee sees."""

    layout: Layout
    touches: tuple[Touch, ...]
    at_rest: bool = True
    falls: tuple[Fall, ...] = ()
    """Of the pieces that are still there."""
    lost: frozenset[str] = frozenset()
    """The pieces that have left the table."""

    @property
    def present(self) -> Layout:
        """Without the pieces that are lost."""
        return tuple(placed for placed in self.layout if placed.id not in self.lost)

    def without(self, id: str | None) -> "Scene":
        layout = tuple(placed for placed in self.layout if placed.id != id)
        touches = tuple(touch for touch in self.touches if id not in (touch.first, touch.second))
        return replace(self, layout=layout, touches=touches)


def free_id(name: str, ids: Iterable[str]) -> str:
    """A piece's name, or else the first of "name 2", "name 3" and so on that is not among the ids."""
    taken = {folded(id) for id in (TABLE, *ids)}
    id = name
    number = 1
    while folded(id) in taken:
        number += 1
        id = f"{name} {number}"
    return id


def towards(side: str, amount: float) -> tuple[float, float]:
    """That much in the direction of one of the SIDES, along x and y."""
    x, y = SIDES[side]
    return x * amount, y * amount


def height(layout: Iterable[Placed]) -> float:
    """Of the highest point above the table (mm)."""
    return max([0.0, *(placed.top for placed in layout)])


def is_over_the_table(placed: Placed) -> bool:
    """Whether no part of it is past an edge."""
    furthest_x, furthest_y, _ = abs(placed.corners).max(axis=0)
    return bool(furthest_x < TABLE_WIDTH / 2 and furthest_y < TABLE_DEPTH / 2)


def loose(layout: Iterable[Placed]) -> Layout:
    """Without the pieces that are part of the table."""
    return tuple(placed for placed in layout if not placed.fixed)


def are_alike(first: Sequence[Placed], second: Sequence[Placed], within: float) -> bool:
    """Whether they have the same pieces, and no point of one is further from its place in the other (mm)."""
    if [placed.id for placed in first] != [placed.id for placed in second]:
        return False
    return all(one.distance(other.pose) <= within for one, other in zip(first, second, strict=True))


class Event(NamedTuple):
    """An "impact" of two pieces, or of the table and a piece; the "fall" of a piece; or its "loss"."""

    kind: Literal["impact", "fall", "loss"]
    pieces: tuple[str, ...]
    speed: float = 0.0
    """With which the two of an impact met (mm/s)."""


class Contact(NamedTuple):
    """A point at which two pieces, or the table and a piece, press on each other. The table is always first."""

    first: str
    second: str
    point: Vector
    normal: Vector
    """A unit vector from the first into the second."""
    grams: Vector
    """The force on the second, friction included, as the mass that would weigh as much."""


def with_ids(pieces: Sequence[Piece], standing: Layout = ()) -> Order:
    """The first pieces are those that stand, and keep their ids."""
    ids = [placed.id for placed in standing]
    for piece in pieces[len(standing) :]:
        ids.append(free_id(piece.name, ids))
    return list(zip(ids, pieces, strict=True))
