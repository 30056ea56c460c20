"""The exact poses in which a piece can rest on another, and how well each forgives a shaky hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.pieces.piece import Floats, Piece
from sim.planner.landing import ANGLES, TURN, Landing
from sim.stack.layout import TOUCH_GAP, Placed
from sim.stack.noise import Noise
from sim.statics.chain import limits, safety
from sim.statics.contacts import Contacts, Outlines
from sim.statics.plane import Ints, cross, frames, frames_of

SHAKY = Noise(x=1.0, angle=3.0)
"""The hand that plans are made for."""

EXACT = 0.005
"""A rest pose touches on both sides of its centre within this (mm): well under the rounding of the engine's corners."""

STEEPEST = 0.3
"""A contact whose normal rises less (a sine) is a wall, and holds nothing up."""

# The next three were tuned on simulated builds. They only rank poses.
LANDING_TILT = 0.3
"""A piece that rocks into place tries its own joint like a tilt with this tangent."""
SAFE_FALL = 1.0
"""A piece that falls √(this × its barrier to tipping) as it rocks into place (mm) stays one time in three."""
SAFE_SWING = 8.0
"""So does one that ends this far from the planned angle (degrees)."""


@dataclass(frozen=True)
class Perches:
    poses: Floats
    """Rows of (x, y, z, angle, lean, yaw)."""
    forgiveness: Floats
    """Roughly the chance that a shaky hand gets the piece to rest so."""
    _owner: Ints
    _faces: Floats

    def faces(self, index: int) -> Floats:
        """The limits of one perch's joint."""
        return np.asarray(self._faces[self._owner == index])


def chance(safeties: Floats) -> Floats:
    """That a joint holds, given its safety. Nought if it does not balance."""
    return np.asarray(1 - np.exp(-(np.clip(safeties, 0, 20) ** 2) / 2))


def perches(piece: Piece, base: Placed, others: Sequence[Placed], around: float, friction: float) -> Perches:
    """Every way, near x = `around`, to bring the piece down so that it balances on `base` and touches nothing else."""
    landing = Landing(piece, base, others, around)
    facing, angle, spot, height = landing.troughs()
    zeros = np.zeros(len(spot))
    poses = np.stack([landing.xs[spot], zeros + base.pose.y, height, angle, zeros, 180.0 * facing], axis=1)
    pieces, fixed = frames_of([Placed("", piece, base.pose), base, *others])

    def contacts(outlines: Outlines, poses: Floats, other: int = 1) -> Contacts:
        return outlines.contacts(fixed.take(np.full(len(poses), other)), frames(np.zeros(len(poses), int), poses))

    near, touching = Outlines(pieces, round(1.2 * landing.stride, 6)), Outlines(pieces, TOUCH_GAP)
    resting, unsure = np.zeros(len(poses), bool), np.arange(len(poses))
    for _ in range(4):
        nearby = contacts(near, poses[unsure])
        poses[unsure], error = _swing(poses[unsure], nearby)
        resting[unsure] = error < EXACT
        resting[unsure[nearby.pair[nearby.gap < -TOUCH_GAP / 2]]] = False
        unsure = unsure[(error >= EXACT) & (error < np.inf)]
    resting &= abs(poses[:, 2] - height) < landing.stride  # Any lower is under an overhang.
    facing, spot, poses = facing[resting], spot[resting], poses[resting]

    touches = contacts(touching, poses)
    bearing = touches.take(touches.gap < 2 * EXACT)
    owner, faces = limits(bearing, friction)
    centres = poses[:, 0] + 1j * poses[:, 2]
    # How far the centre must rise to tip over a contact, on the easier side.
    arm, barriers = bearing.point - centres[bearing.pair], np.zeros((len(poses), 2))
    np.maximum.at(barriers, (bearing.pair, (arm.real > 0).astype(int)), abs(arm) + arm.imag)
    barrier = barriers.min(axis=1)
    least = np.where(barrier > 0, np.inf, -1)
    np.minimum.at(least, owner, safety(faces, centres[owner], LANDING_TILT, SHAKY.x / 2))
    for other in range(2, len(fixed.kind)):
        hopeful = np.flatnonzero(least > 0)
        least[hopeful[contacts(near, poses[hopeful], other).pair]] = -1
    safe_fall = np.sqrt(SAFE_FALL * np.maximum(barrier, EXACT))
    return Perches(poses, _forgiveness(landing, facing, spot, poses, chance(least), safe_fall), owner, faces)


def _swing(poses: Floats, contacts: Contacts) -> tuple[Floats, Floats]:
    """One Newton step of lowering and turning each piece onto its nearest contact to the left and to the right.

    Also gives the greater of those two gaps before the step, or infinity where a side has none.
    """
    pair, point, normal, gap = contacts.take(contacts.normal.imag > STEEPEST)
    arm = point - (poses[pair, 0] + 1j * poses[pair, 2])
    fall, rise = gap / normal.imag, cross(arm, normal) / normal.imag
    side, order = 2 * pair + (arm.real > 0), np.argsort(-fall, kind="stable")
    nearest = np.full(2 * len(poses), -1)
    nearest[side[order]] = order
    left, right = nearest.reshape(-1, 2).T
    both = np.flatnonzero((left >= 0) & (right >= 0))
    both = both[rise[right[both]] - rise[left[both]] > 1e-3]
    left, right = left[both], right[both]
    turn = (fall[left] - fall[right]) / (rise[right] - rise[left])
    poses, error = poses.copy(), np.full(len(poses), np.inf)
    poses[both, 2] -= fall[left] + rise[left] * turn
    poses[both, 3] += np.degrees(turn) * np.cos(np.radians(poses[both, 5]))
    error[both] = np.maximum(abs(fall[left]), abs(fall[right]))
    return poses, error


def _forgiveness(landing: Landing, facing: Ints, spot: Ints, poses: Floats, holds: Floats, safe_fall: Floats) -> Floats:
    """Average over the hand's errors: does the piece land close above a rest pose much like this one, which holds?"""
    turn, count = np.rint(poses[:, 3] / TURN).astype(int), len(ANGLES)
    rests = np.full(landing.heights.shape, -1)
    for offset in (3, -3, 2, -2, 1, -1, 0):
        rests[facing, (turn + offset) % count, spot] = np.arange(len(poses))
    turns, shifts = np.arange(-2, 3)[:, None], np.arange(-3, 4)
    likely = np.exp(-((turns * TURN / SHAKY.angle) ** 2 + (shifts * landing.stride / SHAKY.x) ** 2) / 2)
    facing, turn, spot = (column[:, None, None] for column in (facing, turn, spot))
    spots = np.clip(spot + shifts, 0, len(landing.xs) - 1)
    rest = rests[facing, turn % count, spots]
    fall = np.maximum(0, landing.heights[facing, (turn + turns) % count, spots] - poses[rest, 2])
    swing = (poses[rest, 3] - poses[:, 3, None, None] + 180) % 360 - 180
    stays = (rest >= 0) * holds[rest] * np.exp(-((fall / safe_fall[rest]) ** 2) - (swing / SAFE_SWING) ** 2)
    return np.asarray((holds > 0) * (stays * likely).sum(axis=(1, 2)) / likely.sum())
