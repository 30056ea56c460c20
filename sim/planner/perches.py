"""The ways in which a piece can be put on another, and how good each is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats
from sim.planner.rests import ANGLE, ANGLES, EXACT, NONE, TURN, Landing, Rests, Surroundings, Z, centres_of, find_rests
from sim.stack.layout import Placed
from sim.stack.noise import Noise
from sim.statics.chain import limits, safety
from sim.statics.contacts import Contacts
from sim.statics.plane import Ints, Points

# How well a pose forgives a shaky hand. These are guesses, tuned on simulated builds, and only rank poses.

SHAKY = Noise(x=1.0, angle=3.0)
"""The hand that plans are made for."""

TURN_SLIPS = np.arange(-2, 3)[:, None]
POSITION_SLIPS = np.arange(-3, 4)
"""The slips that are tried, in a landing's steps: for an animal, two of SHAKY's standard deviations or more.
Together they make a grid of [turn slip, position slip]."""

ROCKING = 3
"""A piece that lands within this many turns of a rest pose rocks into it."""

SAFE_FALL = 1.0
"""A piece that falls √(this × its barrier to tipping) as it rocks into place (mm) stays one time in three."""

SAFE_SWING = 8.0
"""So does one that ends this far from the planned angle (degrees)."""

CERTAIN = 20
"""A joint with this much safety holds for certain."""


def chance_of_holding(safeties: Floats) -> Floats:
    """For joints with these safeties. Nought for one that does not balance."""
    capped = np.clip(safeties, 0, CERTAIN)
    return np.asarray(1 - np.exp(-(capped**2) / 2))


def forgiveness(landing: Landing, rests: Rests, holds: Floats, barriers: Floats) -> Floats:
    """Average over the hand's slips: does the piece land close above a rest pose much like this one, which holds?

    For each rest, `holds` is the chance that its joint does, and `barriers` how far its centre must rise to tip (mm).
    """
    angles = rests.poses[:, ANGLE]
    turns = np.rint(angles / TURN).astype(int)
    safe_falls = np.sqrt(SAFE_FALL * np.maximum(barriers, EXACT))

    # From here on, arrays are [rest aimed at, turn slip, position slip].
    facing = rests.facing[:, None, None]
    aimed_turn = turns[:, None, None]
    turn = (aimed_turn + TURN_SLIPS) % len(ANGLES)
    position = np.clip(rests.position[:, None, None] + POSITION_SLIPS, 0, len(landing.xs) - 1)
    reached = _nearest_rests(landing, rests, turns)[facing, aimed_turn % len(ANGLES), position]

    fall = np.maximum(0, landing.heights[facing, turn, position] - rests.poses[reached, Z])
    swing = (angles[reached] - angles[:, None, None] + 180) % 360 - 180
    upset = (fall / safe_falls[reached]) ** 2 + (swing / SAFE_SWING) ** 2
    stays = np.where(reached == NONE, 0, holds[reached] * np.exp(-upset))

    likelihood = _likelihood_of_slips(landing)
    average = (stays * likelihood).sum(axis=(1, 2)) / likelihood.sum()
    return np.where(holds > 0, average, 0)


def _nearest_rests(landing: Landing, rests: Rests, turns: Ints) -> Ints:
    """The index of the rest that the piece rocks into, or NONE, as [facing, angle, position]."""
    nearest = np.full(landing.heights.shape, NONE)
    index = np.arange(len(turns))
    for distance in range(ROCKING, -1, -1):  # Nearer ones overwrite further ones.
        for offset in (distance, -distance):
            nearest[rests.facing, (turns + offset) % len(ANGLES), rests.position] = index
    return nearest


def _likelihood_of_slips(landing: Landing) -> Floats:
    """A bell curve that is 1 for no slip, as [turn slip, position slip]."""
    turn_deviations = TURN_SLIPS * TURN / SHAKY.angle
    position_deviations = POSITION_SLIPS * landing.stride / SHAKY.x
    return np.asarray(np.exp(-(turn_deviations**2 + position_deviations**2) / 2))


# Perches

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
    of_each_limit = safety(joint_limits, centres[owners], LANDING_TILT, SHAKY.x / 2)
    np.minimum.at(safeties, owners, of_each_limit)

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
