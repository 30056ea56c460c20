"""How well a rest pose forgives a shaky hand. These are guesses, tuned on simulated builds, and only rank poses."""

import numpy as np

from sim.pieces.piece import Floats
from sim.planner.landing import ANGLES, TURN, Landing
from sim.planner.rests import ANGLE, EXACT, NONE, Rests, Z
from sim.stack.noise import Noise
from sim.statics.plane import Ints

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
