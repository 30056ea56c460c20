"""The least tilt over every heading.

The sideways pulls that a layout can hold make a convex area round the pull of nought. The least tilt is where its rim
is nearest. A polygon grows inside that area, always at its nearest side, until that side can go no further.
Each pull also tells how the rim runs where it is met: square to the way in which the layout then gives way.
"""

import cmath
import math
from itertools import count
from typing import NamedTuple

import numpy as np
import shapely

from sim.stack.layout import SIDES
from sim.statics.plane import dot, flat
from sim.statics.program import FINE_FACETS, HARDEST_PULL, Limit
from sim.statics.structure import Structure

PRECISION = 0.002
"""The search ends when the least tilt is known to within this (degrees)."""

PRECISE_PULLS = 16
ROUGHLY = 0.1
"""After so many pulls the area is nearly round, as where a block slides, and this will do instead (degrees)."""

WIDENING = 1 / math.cos(math.pi / FINE_FACETS)
"""With this much more friction, a pyramid encloses the true cone. Else its flat sides would pass for weak headings."""


class LeastTilt(NamedTuple):
    tilt: float
    heading: float | None
    """The direction in which the table goes down: anticlockwise from above, with 0 to the right and 90 to the back."""


def least_tilt(structure: Structure, margins: dict[str, float], weakest_side: str) -> LeastTilt:
    """Of a layout that balances. A pull (x, y) is the complex number x + iy."""
    least = LeastTilt(min(margins.values()), _heading(complex(*SIDES[weakest_side])))
    if least.tilt < PRECISION:
        return least
    pulls = [math.tan(math.radians(margin)) * complex(*SIDES[side]) for side, margin in margins.items()]
    contacts = structure.contacts._replace(frictions=structure.contacts.frictions * WIDENING)
    program = structure._replace(contacts=contacts).holding(FINE_FACETS)
    program.unheld()
    for tried in count():
        nearest = _nearest_side(pulls)
        precision = PRECISION if tried < PRECISE_PULLS else ROUGHLY
        if _tilt(nearest.distance) > least.tilt - precision:
            break
        direction = (nearest.outward.real, nearest.outward.imag)
        program.prepare_pull(*direction)
        limit = program.hardest_pull(*direction)
        if limit is None:
            break
        pull = limit.share * nearest.outward
        weak = _weak_direction(limit, structure) or nearest.outward
        pull_that_way = (pull * weak.conjugate()).real
        tilt = _tilt(max(0, pull_that_way))
        if tilt < least.tilt - PRECISION / 2:
            least = LeastTilt(tilt, _heading(weak))
        if _tilt(limit.share) < _tilt(nearest.distance) + PRECISION / 2:
            break  # The nearest side is on the rim.
        pulls.append(pull)
    return least


def _weak_direction(limit: Limit, structure: Structure) -> complex:
    """That in which the centre of mass of the whole begins to move. Nought if no pull would move it.

    Nought too if friction was rationed. It then changes with the pull, and the rim need not be square to that.
    """
    if limit.share >= HARDEST_PULL or limit.is_rationed:
        return 0
    x, y = -structure.bodies.masses @ limit.motion[:, :2]
    return complex(x, y) / (math.hypot(x, y) or 1)


class _Side(NamedTuple):
    outward: complex
    distance: float


def _nearest_side(pulls: list[complex]) -> _Side:
    """Of the convex polygon round them."""
    polygon = shapely.convex_hull(shapely.multipoints([(pull.real, pull.imag) for pull in pulls]))
    corners = flat(shapely.get_coordinates(shapely.orient_polygons(polygon)))
    sides = np.diff(corners)
    outward = -1j * sides / abs(sides)
    distances = dot(corners[1:], outward)
    return _Side(complex(outward[distances.argmin()]), float(distances.min()))


def _tilt(pull: float) -> float:
    return math.degrees(math.atan(pull))


def _heading(direction: complex) -> float:
    return round(math.degrees(cmath.phase(direction)), 6) % 360
