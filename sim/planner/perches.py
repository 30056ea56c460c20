"""The ways in which a piece can be put on another, and how good each is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats
from sim.planner.forgiveness import SHAKY, chance_of_holding, forgiveness
from sim.planner.landing import Landing
from sim.planner.rests import Surroundings, centres_of, find_rests
from sim.stack.layout import Placed
from sim.statics.chain import limits, safety
from sim.statics.contacts import Contacts
from sim.statics.plane import Ints, Points

LANDING_TILT = 0.3
"""A piece that rocks into place tries its own joint like a tilt with this tangent. Tuned on simulated builds."""

UNSAFE = -1
"""The safety of a pose that will not do."""


@dataclass(frozen=True)
class Perches:
    poses: Floats
    """A row of (x, y, z, angle, lean, yaw) for each perch."""
    forgiveness: Floats
    """For each, roughly the chance that a shaky hand gets the piece to rest so. Nought if it will not do."""
    limits: Floats
    """The rows of all their joints' limits."""
    owners: Ints
    """The perch of each of those rows."""

    def joint(self, perch: int) -> Floats:
        """The limits of one perch's joint."""
        return np.asarray(self.limits[self.owners == perch])


def perches(piece: Cutout, base: Placed, others: Sequence[Placed], around: float, friction: float) -> Perches:
    """Every way, near x = `around`, to bring the piece down so that it balances on `base` and touches nothing else."""
    landing = Landing(piece, base, others, around)
    surroundings = Surroundings(piece, base, others, landing.stride)
    rests = find_rests(landing, surroundings)
    centres = centres_of(rests.poses)
    contacts = surroundings.on_base(rests.poses)
    barriers = _barriers(centres, contacts)

    # A joint is as safe as the least safe of its limits.
    owners, joint_limits = limits(contacts, friction)
    safeties = np.where(barriers > 0, np.inf, UNSAFE)
    np.minimum.at(safeties, owners, safety(joint_limits, centres[owners], LANDING_TILT, SHAKY.x / 2))

    balanced = np.flatnonzero(safeties > 0)
    crowded = balanced[surroundings.is_near_others(rests.poses[balanced])]
    safeties[crowded] = UNSAFE

    holds = chance_of_holding(safeties)
    return Perches(rests.poses, forgiveness(landing, rests, holds, barriers), joint_limits, owners)


def _barriers(centres: Points, contacts: Contacts) -> Floats:
    """How far each centre must rise to tip over a contact, on the easier side (mm). Nought if a side has none."""
    arm = contacts.point - centres[contacts.pair]
    side = (arm.real > 0).astype(int)
    rise = abs(arm) + arm.imag
    barriers = np.zeros((len(centres), 2))  # [pose, side]
    np.maximum.at(barriers, (contacts.pair, side), rise)
    return np.asarray(barriers.min(axis=1))
