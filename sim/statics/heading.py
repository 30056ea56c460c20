"""The least tilt over every heading.

The sideways pulls that a layout can hold make a convex area round the pull of nought. The least tilt is where its rim
is nearest. A polygon grows inside that area, always at its nearest side, until that side can go no further.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np
import shapely

from sim.stack.layout import SIDES
from sim.statics.model import Model
from sim.statics.plane import dot, flat
from sim.statics.program import FINE_FACETS, Program

PRECISION = 0.002
"""The search ends when the least tilt is known to within this (degrees)."""

WIDENING = 1 / math.cos(math.pi / FINE_FACETS)
"""With this much more friction, a pyramid encloses the true cone. Else its flat sides would pass for weak headings."""


class LeastTilt(NamedTuple):
    tilt: float
    heading: float | None
    """The direction in which the table goes down: anticlockwise from above, with 0 to the right and 90 to the back."""


def least_tilt(model: Model, margins: dict[str, float], weakest_side: str) -> LeastTilt:
    """Of a layout that balances. A pull (x, y) is the complex number x + iy."""
    least = LeastTilt(min(margins.values()), _heading(complex(*SIDES[weakest_side])))
    if least.tilt < PRECISION:
        return least
    pulls = [math.tan(math.radians(margin)) * complex(*SIDES[side]) for side, margin in margins.items()]
    contacts = model.contacts._replace(frictions=model.contacts.frictions * WIDENING)
    program = Program(model.bodies, contacts, FINE_FACETS)
    most = 2 * min(map(abs, pulls))  # What lies further out cannot be the nearest, and would cost precision.
    while True:
        nearest = _nearest_side(pulls)
        if _tilt(nearest.distance) > least.tilt - PRECISION:
            return least
        furthest = program.furthest_pull(nearest.outward, most)
        if furthest is None:
            return least
        tilt = _tilt((furthest * nearest.outward.conjugate()).real)
        if tilt < least.tilt - PRECISION / 2:
            least = LeastTilt(max(0.0, tilt), _heading(nearest.outward))
        if tilt < _tilt(nearest.distance) + PRECISION / 2:
            return least
        pulls.append(furthest)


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
