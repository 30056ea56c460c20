"""Holding a layout without a squeeze that nothing supplies.

With friction cones alone, the linear program would press two walls together, and hang a piece from the friction that
this buys. So where that could be, friction is rationed: each face has what its push earned in the round before,
beginning with none. Pressing harder then buys nothing.
"""

import math
from collections.abc import Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter

import numpy as np

from sim.pieces.piece import Floats
from sim.statics.chain import ALIKE, unsqueezed
from sim.statics.contacts import Contacts
from sim.statics.plane import Bools, Ints
from sim.statics.program import UNHELD, Bodies, Limit, PointContacts, Program
from sim.statics.touches import dot_3d

SLOPING = math.sin(math.radians(5))
"""A contact whose normal rises more (a sine) is no wall: one piece is on the other."""

EARLY = 0.6
"""A tower in one plane is thin if it tips forwards before the pull takes this share of its friction."""

MOST_ROUNDS = 40
SETTLED = 1e-5
"""Rations are given anew until they change by less than this share of the force, or so many times. Five is usual."""

STEADY_ROUNDS = 6
"""Or until the answer has been the same so many times. Where a load can take many ways, rations never settle."""

LESS = 1 - 1e-4
"""A pull with rationed friction is smaller below this share. Above it, the rations have only not quite settled."""


class Holding:
    """The questions of a `Program`. With whole cones, that errs only upwards, and mostly not at all.

    Where a squeeze could help, a second program has its friction rationed. A face's ration may act at any of its
    corners, so that one can err upwards too. The lesser answer counts.
    """

    def __init__(self, bodies: Bodies, contacts: PointContacts, facets: int, *, in_plane: bool) -> None:
        rationed = _squeezable(bodies, contacts, in_plane=in_plane)
        self._contacts = contacts
        self._with_cones = partial(Program, bodies, rationed=np.zeros_like(rationed), facets=facets)
        self._whole = self._with_cones(contacts)
        self._rationed = _Rounds(Program(bodies, contacts, rationed, facets)) if rationed.any() else None

    def unheld(self) -> Limit:
        limit = self._whole.unheld()
        return self._rationed.unheld() if self._rationed and limit.share < UNHELD else limit

    def hardest_pull(self, load: Floats) -> Limit | None:
        limit = self._whole.hardest_pull(load)
        if limit is None or self._rationed is None:
            return limit
        rationed = self._rationed.hardest_pull(load, enough=LESS * limit.share)
        return limit if rationed and rationed.share >= LESS * limit.share else rationed

    def prepare_pull(self, x: float, y: float) -> None:
        self._whole.prepare_pull(x, y)
        if self._rationed:
            self._rationed.program.prepare_pull(x, y)

    def forces(self) -> Floats | None:
        """The least that hold it. A face that nothing has to press gets no friction. Ask nothing else of it."""
        if self._rationed:
            frictions = np.where(self._rationed.unheld().brushes, 0, self._contacts.frictions)
            program = self._with_cones(self._contacts._replace(frictions=frictions))
            if program.unheld().share < UNHELD:
                return program.forces()
        self._whole.unheld()
        return self._whole.forces()


class _Rounds:
    """Asks a program with rations the same question again and again, until they are what its pushes earn."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._level_rations = program.rations

    def unheld(self) -> Limit:
        held = 0  # Rounds in a row.
        for again in self._rounds():
            limit = self.program.unheld(again=again)
            held = held + 1 if limit.share < UNHELD else 0
            if held >= (1 if self._is_earned() else STEADY_ROUNDS):
                break
        self._level_rations = self.program.rations
        return limit

    def hardest_pull(self, load: Floats, enough: float) -> Limit | None:
        """It ends early once friction that is earned holds a pull that is `enough`."""
        last = None
        alike = 0  # Rounds in a row with this answer.
        is_earned = False  # In any of those.
        for again in self._rounds():
            limit = self.program.hardest_pull(load, again=again)
            if limit is None:
                continue
            is_as_before = last is not None and math.isclose(limit.share, last.share, rel_tol=SETTLED)
            alike = alike + 1 if is_as_before else 1
            is_earned = self._is_earned() or (is_earned and is_as_before)
            last = limit
            if alike >= (2 if is_earned else STEADY_ROUNDS) or (is_earned and limit.share >= enough):
                break
        return last

    def _rounds(self) -> Iterator[bool]:
        """Sets the rations for each round, from the answer to the last. Yields whether there was a last."""
        program = self.program
        program.set_rations(self._level_rations)
        steps = np.ones(len(program.rations))
        change = np.zeros(len(program.rations))
        yield False
        for _ in range(MOST_ROUNDS - 1):
            earned, _used = program.frictions()
            short = earned - program.rations
            # In a steep wedge, more friction means much less push. So a ration that overshoots takes smaller steps.
            steps = np.where(short * change < 0, steps / 2, np.minimum(1, 1.2 * steps))
            change = steps * short
            if (abs(change) < SETTLED * (1 + earned)).all():
                return
            program.set_rations(program.rations + change)
            yield True

    def _is_earned(self) -> bool:
        earned, used = self.program.frictions()
        return bool((used < earned + SETTLED * (1 + earned)).all())


def _squeezable(bodies: Bodies, contacts: PointContacts, *, in_plane: bool) -> Bools:
    """For each contact, whether a squeeze could buy it friction. In doubt, it could."""
    pairs = contacts.pairs[:, 0] * len(bodies.masses) + contacts.pairs[:, 1]
    _, firsts, joint = np.unique(pairs, return_index=True, return_inverse=True)
    if len(firsts) >= len(bodies.masses):
        # Round a loop, only a level contact is safe, for it bears weight alone. Under a roof, even that is not.
        return (abs(contacts.normals[:, 2]) < ALIKE) | _has_roof(contacts)
    if in_plane and len(joint) and _is_thin(bodies, contacts):
        suspect = _pinched(contacts, joint)
    else:
        # Out of the plane, any two faces that differ will do: a wedge could be squeezed as it slides along its groove.
        suspect = dot_3d(contacts.normals, contacts.normals[firsts[joint]]) < ALIKE
    return np.isin(joint, joint[suspect])


def _has_roof(contacts: PointContacts) -> bool:
    """Whether anything presses down on what bears it, directly or through others."""
    order: TopologicalSorter[int] = TopologicalSorter()
    for under, over in contacts.stacked(SLOPING).tolist():
        order.add(over, under)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def _is_thin(bodies: Bodies, contacts: PointContacts) -> bool:
    centre = bodies.masses[1:] @ bodies.centres[1:] / bodies.masses[1:].sum()
    _, to_side, up = (centre - contacts.points[contacts.pairs[:, 0] == 0]).T
    return bool((abs(to_side) < EARLY * contacts.frictions.min() * up).all())


def _pinched(contacts: PointContacts, joint: Ints) -> Bools:
    """Seen from the front."""
    order = np.argsort(joint, kind="stable")
    points, normals = np.stack([contacts.points[order], contacts.normals[order]]) @ (1, 0, 1j)
    frictions = contacts.frictions[order]
    narrowed = unsqueezed(Contacts(joint[order], points, normals, np.zeros(len(order))), frictions)
    return np.asarray((narrowed.min(axis=1) < frictions)[np.argsort(order)])
