"""Watching a tower, to tell which of its joints gives way first."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from sim.numbers import tidy
from sim.physics.world import World
from sim.stack.layout import TABLE
from sim.stack.motion import Transform
from sim.stack.pose import Pose, Vector, inverse, multiply, rotated

PLAY = 0.15
"""A joint has given way once its upper piece has moved on the lower by this share of its reach: a turn of about 5°."""

PLAY_WHEN_NEW = 0.6
"""A piece that has just been let go may rock into its place, by about 20°."""

NEAR = 5.0
"""Pieces that are further apart (mm) have parted, and meet at no spot."""

SPOT_DIGITS = 1
"""A tenth of a millimetre is fine enough for a picture."""

ORIGIN = Transform.of(Pose())


class Failure(NamedTuple):
    """A joint that gave way, and the spot over which it turned, in each piece's own axes (mm)."""

    lower: str
    upper: str
    lower_spot: Vector | None = None
    upper_spot: Vector | None = None


class JointWatch:
    """Call `look` after every tick."""

    def __init__(self, world: World, chain: Sequence[str], new: Collection[str] = ()) -> None:
        """The chain has ids from the table up. Those that are `new` have just been let go."""
        self._world = world
        self._new = new
        self._first: Failure | None = None
        self._joints = list(pairwise((TABLE, *chain)))
        self._at_start = self._uppers_on_lowers()

    def look(self) -> None:
        if self._first is None and any(strain > 1 for strain in self._strains().values()):
            self._first = self._most_strained()

    def failure(self) -> Failure | None:
        """The joint that gave way first; or, if none did, that which came nearest to it."""
        return self._first or self._most_strained()

    def _uppers_on_lowers(self) -> dict[tuple[str, str], Transform]:
        transforms = {TABLE: ORIGIN, **self._world.transforms()}
        return {
            (lower, upper): _seen_from(transforms[lower], transforms[upper])
            for lower, upper in self._joints
            if lower in transforms and upper in transforms
        }

    def _strains(self) -> dict[tuple[str, str], float]:
        """How much of its play each joint has used."""
        strains = {}
        for joint, now in self._uppers_on_lowers().items():
            _, upper = joint
            reach = self._world.piece(upper).reach
            play = PLAY_WHEN_NEW if upper in self._new else PLAY
            strains[joint] = now.distance(self._at_start[joint], reach) / (play * reach)
        return strains

    def _most_strained(self) -> Failure | None:
        strains = self._strains()
        if not strains:
            return None
        lower, upper = max(strains, key=lambda joint: strains[joint])
        gaps = [(touch, gap) for touch, gap in self._world.gaps(NEAR) if {touch.first, touch.second} == {lower, upper}]
        if not gaps:
            return Failure(lower, upper)
        nearest, _ = min(gaps, key=itemgetter(1))
        return Failure(lower, upper, self._on(lower, nearest.point), self._on(upper, nearest.point))

    def _on(self, id: str, point: Vector) -> Vector | None:
        if id == TABLE:
            return None
        seen = _seen_from(self._world.transforms()[id], ORIGIN._replace(position=point))
        x, y, z = (tidy(number, SPOT_DIGITS) for number in seen.position)
        return x, y, z


def _seen_from(frame: Transform, transform: Transform) -> Transform:
    back = inverse(frame.quaternion)
    x, y, z = (there - here for there, here in zip(transform.position, frame.position, strict=True))
    return Transform(rotated((x, y, z), back), multiply(back, transform.quaternion))
