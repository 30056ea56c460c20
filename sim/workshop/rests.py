"""The poses in which a solid rests on a table, as a list that is short enough to read."""

import math
from typing import Any, NamedTuple

import numpy as np

from sim.numbers import tidy
from sim.pieces.sculpture import Sculpture
from sim.pieces.solid import Cylinder, Solid, Sphere
from sim.stack.pose import Pose
from sim.stack.stances import stances, toppling_tilt

FACET = 12.0
"""A stance that takes less tilt (degrees) may be one facet of a curve. A circle of 16 sides has 11.25."""

NEAR = math.cos(math.radians(2.5 * FACET))
"""Two such are neighbours if their bases meet at a blunter cosine than this,"""

LEVEL = 0.02
"""and their centres are as high, within this share of the solid's reach."""

KNIFE_EDGE = 0.2
"""A stance that takes less tilt (degrees) is no rest: the jolt of letting go ends it."""


class Rest(NamedTuple):
    pose: Pose
    margin: float
    """The least tilt, in any direction, at which it goes over (degrees)."""
    rolls: bool = False
    """It lies on a curve, and rests in many poses that it rolls to."""

    def to_dict(self) -> dict[str, Any]:
        turns = {"angle": tidy(self.pose.angle), "lean": tidy(self.pose.lean), "yaw": tidy(self.pose.yaw)}
        return turns | {"tilt_margin": tidy(self.margin), "rolls": self.rolls}


def rests(solid: Solid) -> list[Rest]:
    """Steadiest first, and of equals the most upright."""
    if isinstance(solid, Sphere):
        return [Rest(Pose(z=solid.radius), 0, rolls=True)]
    found = _merged([Rest(pose, margin) for pose, margin in stances(solid)], solid.reach)
    if isinstance(solid, Cylinder):
        found.append(Rest(Pose(z=solid.radius, angle=90), 0, rolls=True))
    steadiest, *others = sorted(found, key=_rank)
    kept = [steadiest, *(rest for rest in others if rest.rolls or rest.margin >= KNIFE_EDGE)]
    if isinstance(solid, Sculpture):
        kept = [rest if rest.rolls else rest._replace(margin=toppling_tilt(solid, rest.pose)) for rest in kept]
    return sorted(kept, key=_rank)


def _rank(rest: Rest) -> tuple[float, float]:
    return -round(rest.margin, 1), abs(rest.pose.angle) + abs(rest.pose.lean)


def _merged(found: list[Rest], reach: float) -> list[Rest]:
    """One of each chain of neighbours: the steadiest, or the lowest if it can roll over a quarter of the way round."""
    from scipy.sparse.csgraph import connected_components

    ups = np.array([rest.pose.rotation[2] for rest in found])  # [rest, (x, y, z)], in the solid's own axes
    heights = np.array([rest.pose.z for rest in found])
    is_facet = np.array([rest.margin < FACET for rest in found])
    cosines = ups @ ups.T  # [rest, rest]
    are_level = abs(heights - heights[:, None]) < LEVEL * reach
    count, chains = connected_components((cosines > NEAR) & are_level & is_facet & is_facet[:, None])

    merged = []
    for chain in range(count):
        members = np.flatnonzero(chains == chain)
        alike = sorted((found[member] for member in members), key=_rank)
        if cosines[np.ix_(members, members)].min() < 0:
            lowest = min(alike, key=lambda rest: tidy(rest.pose.z))
            merged.append(lowest._replace(rolls=True))
        else:
            merged.append(alike[0])
    return merged
