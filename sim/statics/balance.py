"""Whether a layout balances, how far its table may tilt, and where it gives way."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
import shapely

from sim.errors import TeeterError
from sim.pieces.piece import Floats
from sim.pieces.solid import Sphere
from sim.stack.layout import SIDES, Layout, loose
from sim.stack.material import Material
from sim.stack.pose import Vector
from sim.statics.batch import WALL
from sim.statics.chain import spanning_trees
from sim.statics.plane import Bools, dot, flat, is_planar
from sim.statics.program import FINE_FACETS, HARDEST_PULL, UNHELD, Bodies, Limit, PointContacts, cross_3d
from sim.statics.structure import Structure, planar_structure, spatial_structure, with_room_to_rock
from sim.statics.touches import dot_3d

# The least tilt over every heading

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
        outward, distance = _nearest_side(pulls)
        precision = PRECISION if tried < PRECISE_PULLS else ROUGHLY
        if _tilt(distance) > least.tilt - precision:
            break
        direction = (outward.real, outward.imag)
        program.prepare_pull(*direction)
        limit = program.hardest_pull(structure.bodies.sideways(*direction))
        if limit is None:
            break
        pull = limit.share * outward
        weak = _weak_direction(limit, structure) or outward
        pull_that_way = (pull * weak.conjugate()).real
        tilt = _tilt(max(0, pull_that_way))
        if tilt < least.tilt - PRECISION / 2:
            least = LeastTilt(tilt, _heading(weak))
        if _tilt(limit.share) < _tilt(distance) + PRECISION / 2:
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


def _nearest_side(pulls: list[complex]) -> tuple[complex, float]:
    """Of the convex polygon round them: its outward normal, and its distance."""
    polygon = shapely.convex_hull(shapely.multipoints([(pull.real, pull.imag) for pull in pulls]))
    corners = flat(shapely.get_coordinates(shapely.orient_polygons(polygon)))
    sides = np.diff(corners)
    outward = -1j * sides / abs(sides)
    distances = dot(corners[1:], outward)
    return complex(outward[distances.argmin()]), float(distances.min())


def _tilt(pull: float) -> float:
    return math.degrees(math.atan(pull))


def _heading(direction: complex) -> float:
    return round(math.degrees(cmath.phase(direction)), 6) % 360


# The answer

STILL = 0.01
"""In the motion with which a tower fails, a point slower than this share of its joint's fastest is a pivot. It is no
less, for a log rolls on points whose heights differ by as much as their gaps."""

LEVER = 1.0
"""A joint that turns opens as if it were this much wider (mm): little beside any joint that has a width."""

LIFTS = 1.05
"""In that motion, a point that slides also rises, by its slip times its friction. One that rises this many times
faster has lifted off."""

LEAST_FORCE = 1e-7
"""A smaller force (grams) is the solver's rounding."""

ANY_TILT = 89.99
"""A greater margin (degrees) means that the hardest pull was held."""

TIE_DIGITS = 3
"""Margins (degrees) that agree to this many decimals differ only by the solver's rounding."""


class Joint(NamedTuple):
    """Where and how a tower gives way."""

    lower: str | None
    """None if the upper piece rests on nothing."""
    upper: str
    fails: str
    """"slides", "tips" or "falls"."""


class Force(NamedTuple):
    """What the lower piece does to the upper at one contact, on a level table."""

    lower: str
    upper: str
    point: Vector
    grams: Vector


@dataclass(frozen=True)
class Statics:
    layout: Layout = field(repr=False)
    structure: Structure | None = field(repr=False, compare=False)
    """None if nothing on the table can move."""
    balanced: bool
    margins: dict[str, float]
    """For each side of the table, how far it can go down (degrees)."""
    weakest: Joint | None = None
    weak_points: tuple[Vector, ...] = ()
    contacts: tuple[tuple[str, str], ...] = ()

    @property
    def tilt_margin(self) -> float:
        return min(self.margins.values())

    @property
    def towards(self) -> str | None:
        """The side whose tilt breaks the balance first."""
        return _first_side(self.margins) if self.balanced and self.weakest else None

    @cached_property
    def forces(self) -> tuple[Force, ...]:
        """Worked out on demand, for only pictures need them."""
        return _forces(self.structure) if self.structure and self.balanced else ()

    @cached_property
    def removable(self) -> tuple[str, ...]:
        """Those without which the rest balances."""
        if self.structure is None:
            return ()
        ids = self.structure.ids
        return tuple(ids[body] for body in range(1, len(ids)) if self.structure.without(body).balances())

    @cached_property
    def least(self) -> LeastTilt:
        """Over every heading. Worked out on demand, for it takes many more programs."""
        if not self.structure or not self.towards:
            return LeastTilt(self.tilt_margin, None)
        return least_tilt(self.structure, self.margins, self.towards)

    def __str__(self) -> str:
        if not self.weakest:
            return "Nothing on the table can move." if self.layout else "There is nothing on the table."
        if self.tilt_margin > ANY_TILT:
            return "No tilt to any side breaks the balance."
        lower, upper, fails = self.weakest
        is_ball = any(placed.id == upper and isinstance(placed.piece, Sphere) for placed in self.layout)
        if is_ball and fails == "tips":
            fails = "rolls"
        what = f"{upper} {fails} on the {lower}." if lower else f"{upper} rests on nothing."
        if not self.balanced:
            return f"The {what}"
        return f"At a tilt of {self.tilt_margin:.1f}° to the {self.towards}, the {what}"


def analyse(layout: Layout, material: Material) -> Statics:
    """By outlines where they tell all, for that is quicker."""
    if loose(layout) and is_planar(layout):
        return _solve(layout, planar_structure(layout, material))
    return analyse_in_space(layout, material)


def analyse_at_rest(layout: Layout, material: Material) -> Statics:
    """For pieces that came to rest by themselves. A twist of half a degree makes contacts that outlines do not show."""
    with suppress(TeeterError):
        if loose(layout) and is_planar(layout) and (statics := analyse(layout, material)).balanced:
            return statics
    return analyse_in_space(layout, material)


def analyse_in_space(layout: Layout, material: Material) -> Statics:
    if not loose(layout):
        return Statics(layout, None, True, dict.fromkeys(SIDES, 90.0))
    return _solve(layout, spatial_structure(layout, material))


def _solve(layout: Layout, structure: Structure) -> Statics:
    ids = structure.ids
    bodies = structure.bodies
    contacts = structure.contacts
    touching = tuple(dict.fromkeys((ids[lower], ids[upper]) for lower, upper in contacts.pairs.tolist()))
    margins = dict.fromkeys(SIDES, 0.0)

    program = structure.holding()
    failure = program.unheld()
    holds = failure.share < UNHELD
    if not holds and (unborne := _unborne(bodies, contacts)):
        lowest = min(unborne, key=lambda body: bodies.centres[body, 2])
        return Statics(layout, structure, False, margins, Joint(None, ids[lowest], "falls"), (), touching)

    if holds:
        if (rocking := with_room_to_rock(structure, layout)) is not structure:
            structure = rocking
            program = structure.holding()
            program.unheld()
        pulls = {side: program.hardest_pull(bodies.sideways(*direction)) for side, direction in SIDES.items()}
        for side, pull in pulls.items():
            if pull is not None:
                margins[side] = _tilt(max(0, pull.share))
        failure = pulls[_first_side(margins)] or failure
    weakest, weak_points = _weakest(failure, structure)
    return Statics(layout, structure, holds, margins, weakest, weak_points, touching)


def _unborne(bodies: Bodies, contacts: PointContacts) -> list[int]:
    """The bodies that nothing from the table up keeps from dropping straight down."""
    is_table = np.arange(len(bodies.centres)) == 0
    bearer, _ = spanning_trees(is_table, *contacts.stacked(WALL).T)
    return [int(body) for body in np.flatnonzero((bearer < 0) & ~is_table)]


def _first_side(margins: dict[str, float]) -> str:
    """Of sides that tie, always the same one."""
    return min(margins, key=lambda side: round(margins[side], TIE_DIGITS))


def _weakest(failure: Limit, structure: Structure) -> tuple[Joint, tuple[Vector, ...]]:
    """The joint that opens most in the motion with which a tower fails, and the points of that joint."""
    contacts = structure.contacts
    motion = failure.motion
    spins = motion[contacts.pairs, 3:]  # [contact, body, 3]
    arms = contacts.points[:, None] - structure.bodies.centres[contacts.pairs]
    velocities = motion[contacts.pairs, :3] + cross_3d(spins, arms)
    parting = velocities[:, 0] - velocities[:, 1]  # The motion runs backwards.
    slip = np.linalg.norm(parting, axis=1)
    # A piece that pivots on a single corner slips nowhere, so its turning must count as well.
    turning = np.linalg.norm(spins[:, 1] - spins[:, 0], axis=1)
    opening = slip + LEVER * turning

    # A neighbour that is only brushed is not what gives way.
    joints = contacts.pairs @ (len(motion), 1)
    opening[~np.isin(joints, joints[~failure.brushes])] *= STILL

    lower, upper = contacts.pairs[opening.argmax()]
    in_joint = (contacts.pairs == (lower, upper)).all(axis=1)
    has_pivot = slip[in_joint].min() < STILL * opening.max()
    # In space, a layer that tips has its pivot on one piece, and lifts clean off the next.
    lifts_off = not structure.in_plane and _lifts(parting, contacts)[in_joint].all()
    joint = Joint(structure.ids[lower], structure.ids[upper], "tips" if has_pivot or lifts_off else "slides")
    return joint, tuple(map(tuple, contacts.points[in_joint].tolist()))


def _lifts(parting: Floats, contacts: PointContacts) -> Bools:
    rise = dot_3d(parting, contacts.normals)
    sideways = np.linalg.norm(parting - rise[:, None] * contacts.normals, axis=1)
    return np.asarray(rise > (LIFTS * contacts.frictions + STILL**2) * sideways)


def _forces(structure: Structure) -> tuple[Force, ...]:
    """One for each patch: in the plane at the middle of its line, and in space where it presses on average."""
    contacts = structure.contacts
    grams = structure.holding().forces()
    if grams is None:
        return ()
    shares = np.ones(len(grams)) if structure.in_plane else dot_3d(grams, contacts.normals)
    forces = []
    for patch in np.unique(structure.patch):
        corners = np.flatnonzero(structure.patch == patch)
        total = grams[corners].sum(axis=0)
        if np.linalg.norm(total) > LEAST_FORCE:
            lower, upper = contacts.pairs[corners[0]]
            point = np.average(contacts.points[corners], axis=0, weights=shares[corners])
            forces.append(
                Force(structure.ids[lower], structure.ids[upper], tuple(point.tolist()), tuple(total.tolist()))
            )
    return tuple(forces)
