"""Whether a layout balances, how far its table may tilt, and where it gives way."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.layout import SIDES, TABLE, Layout
from sim.stack.material import Material
from sim.stack.pose import Vector
from sim.statics.batch import WALL, Batch, Lines
from sim.statics.plane import require_apart, require_plane
from sim.statics.program import UNHELD, Bodies, PointContacts, Program, cross_3d

STILL = 1e-4
"""In the motion with which a tower fails, a point slower than this share of its joint's fastest is a pivot."""

LEVER = 1.0
"""A joint that turns opens as if it were this much wider (mm): little beside any joint that has a width."""

LEAST_FORCE = 1e-7
"""A smaller force (grams) is the solver's rounding."""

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
    material: Material = field(repr=False)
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
        return _forces(self.layout, self.material) if self.balanced and self.layout else ()

    def __str__(self) -> str:
        if not self.weakest:
            return "There is nothing on the table."
        lower, upper, fails = self.weakest
        what = f"{upper} {fails} on the {lower}." if lower else f"{upper} rests on nothing."
        if not self.balanced:
            return f"The {what}"
        return f"At a tilt of {self.tilt_margin:.1f}° to the {self.towards}, the {what}"


def analyse(layout: Layout, material: Material) -> Statics:
    if not layout:
        return Statics(layout, material, True, dict.fromkeys(SIDES, 90.0))
    require_plane(layout)
    require_apart(layout)
    ids = _ids(layout)
    bodies, contacts = _bodies_and_contacts(layout)
    touching = tuple(dict.fromkeys((ids[lower], ids[upper]) for lower, upper in contacts.pairs.tolist()))
    margins = dict.fromkeys(SIDES, 0.0)

    program = Program(bodies, contacts, material.friction)
    failure = program.unheld()
    holds = failure.share < UNHELD
    loose = _loose(bodies, contacts)
    if loose and not (holds and _is_squeezed(loose, bodies, contacts, material.friction)):
        lowest = min(loose, key=lambda body: bodies.centres[body, 2])
        return Statics(layout, material, False, margins, Joint(None, ids[lowest], "falls"), (), touching)

    if holds:
        pulls = {side: program.hardest_pull(*direction) for side, direction in SIDES.items()}
        for side, pull in pulls.items():
            if pull is not None:
                margins[side] = math.degrees(math.atan(max(0, pull.share)))
        failure = pulls[_first_side(margins)] or failure
    weakest, weak_points = _weakest(failure.motion, bodies, contacts, ids)
    return Statics(layout, material, holds, margins, weakest, weak_points, touching)


def balanced(bodies: Bodies, contacts: PointContacts, friction: float) -> bool:
    """The verdict of `analyse` alone."""
    if len(bodies.centres) == 1:
        return True
    if Program(bodies, contacts, friction).unheld().share >= UNHELD:
        return False
    loose = _loose(bodies, contacts)
    return not loose or _is_squeezed(loose, bodies, contacts, friction)


def _ids(layout: Layout) -> list[str]:
    return [TABLE, *(placed.id for placed in layout)]


def _bodies_and_contacts(layout: Layout) -> tuple[Bodies, PointContacts]:
    batch = Batch.of(layout)
    return batch.bodies(0), _lower_first(batch.lines(), batch.size).distinct().ends()


def _lower_first(lines: Lines, bodies: int) -> Lines:
    """Whatever the order of the layout, the lower of two pieces is the one that pushes the other up."""
    pair = lines.first * bodies + lines.second
    lift = np.bincount(pair, lines.normal.imag)
    swap = lift[pair] <= -WALL
    return lines._replace(
        first=np.where(swap, lines.second, lines.first),
        second=np.where(swap, lines.first, lines.second),
        normal=np.where(swap, -lines.normal, lines.normal),
    )


def _loose(bodies: Bodies, contacts: PointContacts) -> list[int]:
    """The bodies that nothing from the table up keeps from dropping straight down."""
    rise = contacts.normals[:, 2]
    under, over = np.concatenate([contacts.pairs[rise > WALL], contacts.pairs[rise < -WALL, ::-1]]).T
    borne = np.zeros(len(bodies.centres), bool)
    newly_borne = np.array([0])
    while len(newly_borne):
        borne[newly_borne] = True
        newly_borne = over[borne[under] & ~borne[over]]
    return [int(body) for body in np.flatnonzero(~borne)]


def _is_squeezed(loose: list[int], bodies: Bodies, contacts: PointContacts, friction: float) -> bool:
    """Whether the other bodies lean on the loose ones, for they would fall without them.

    The program would hold a piece between two walls by a squeeze out of nowhere. Only walls that lean on it do that.
    """
    stays = np.ones(len(bodies.centres), bool)
    stays[loose] = False
    new_number = np.cumsum(stays) - 1
    among_them = stays[contacts.pairs].all(axis=1)
    others = Bodies(bodies.centres[stays], bodies.volumes[stays], bodies.reaches[stays])
    their_contacts = PointContacts(
        new_number[contacts.pairs[among_them]], contacts.points[among_them], contacts.normals[among_them]
    )
    return not balanced(others, their_contacts, friction)


def _first_side(margins: dict[str, float]) -> str:
    """Of sides that tie, always the same one."""
    return min(margins, key=lambda side: round(margins[side], TIE_DIGITS))


def _weakest(
    motion: Floats, bodies: Bodies, contacts: PointContacts, ids: list[str]
) -> tuple[Joint, tuple[Vector, ...]]:
    """The joint that opens most in the motion with which a tower fails, and the points of that joint."""
    spins = motion[contacts.pairs, 3:]  # [contact, body, 3]
    arms = contacts.points[:, None] - bodies.centres[contacts.pairs]
    velocities = motion[contacts.pairs, :3] + cross_3d(spins, arms)
    slip = np.linalg.norm(velocities[:, 1] - velocities[:, 0], axis=1)
    # A piece that pivots on a single corner slips nowhere, so its turning must count as well.
    turning = np.linalg.norm(spins[:, 1] - spins[:, 0], axis=1)
    opening = slip + LEVER * turning

    lower, upper = contacts.pairs[opening.argmax()]
    in_joint = (contacts.pairs == (lower, upper)).all(axis=1)
    has_pivot = slip[in_joint].min() < STILL * opening.max()
    joint = Joint(ids[lower], ids[upper], "tips" if has_pivot else "slides")
    return joint, tuple(map(tuple, contacts.points[in_joint].tolist()))


def _forces(layout: Layout, material: Material) -> tuple[Force, ...]:
    bodies, contacts = _bodies_and_contacts(layout)
    program = Program(bodies, contacts, material.friction)
    program.unheld()
    volumes = program.forces()
    if volumes is None:
        return ()
    # Each line's two ends are shown as one force, at its middle.
    grams = volumes.reshape(-1, 2, 3).sum(axis=1) * material.density * 1e-6
    middles = contacts.points.reshape(-1, 2, 3).mean(axis=1)
    ids = _ids(layout)
    return tuple(
        Force(ids[lower], ids[upper], tuple(middle.tolist()), tuple(force.tolist()))
        for (lower, upper), middle, force in zip(contacts.pairs[::2], middles, grams, strict=True)
        if np.linalg.norm(force) > LEAST_FORCE
    )
