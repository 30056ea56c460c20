"""Whether a pile holds a load, if each point of contact is a stiff spring that can slip.

The linear program may share a load among a joint's corners as it likes, and so resists a twist far better than wood
does. Springs share it by how far each is pressed. Under the load, the pile creeps until it rests or runs away, and
which of those it does depends little on how stiff they are.

Forces are in units of the pile's weight, and lengths in units of how far that would press one spring.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.statics.plane import Ints
from sim.statics.program import cross_3d, tangents
from sim.statics.squeeze import SLOPING
from sim.statics.structure import Structure

PLAY = 100.0
"""The gap between upright faces: as far as a hundred such piles would press a spring. No fit is as exact as wood is
stiff, so a wall presses only on what moves towards it."""

FAR = 1e3
"""The pile runs away if one step takes a piece this many times as far as the hardest spring is pressed."""

CLOSE = 1e-7
AT_REST = 1e-6
"""As shares of a piece's weight and the load: what a step may leave unheld, and what drag may hold at rest."""

FADING = 4
CAUTION = 8
"""A step that succeeds divides the drag by the first. One that fails is tried again with the second times as much."""

LEAST_DRAG = 1e-13
"""With less, a piece that is free to roll would be lost in rounding."""

MOST_STEPS = 100
MOST_CORRECTIONS = 30
"""Ten steps are usual, with two of Newton's corrections in each. What never comes to rest counts as running away."""

MOST_TRIES = 16
ENOUGH = 0.5
"""A correction is cut short, in so many tries, until the force along it is under this share of what it was."""

TABLE = 6
"""The first so many unknowns are the table's, which never moves."""


class Step(NamedTuple):
    stretch: Floats
    """[contact, (normal, along, across)]: the force in each spring at its end. Where one is open, minus its gap."""
    move: Floats
    """[body * 6]: how far each went, and how far it turned at its reach."""


class Springs:
    def __init__(self, structure: Structure) -> None:
        bodies, contacts = structure.bodies, structure.contacts
        self._frictions = contacts.frictions
        self._grams = bodies.masses[1:].sum()
        self._masses = np.repeat(bodies.masses / self._grams, 6)
        self._weights = self._masses * np.tile([0, 0, -1, 0, 0, 0], len(bodies.masses))
        self._levers = bodies.levers

        axes = np.stack([contacts.normals, *tangents(contacts.normals)], axis=1)
        pushes = axes[:, :, None] * np.array([[-1], [1]])  # [contact, axis, body, 3]
        arms = (contacts.points[:, None] - bodies.centres[contacts.pairs]) / bodies.reaches[contacts.pairs, None]
        self._jacobian = np.concatenate([pushes, cross_3d(arms[:, None], pushes)], axis=-1).reshape(-1, 3, 12)
        self._unknowns = (6 * contacts.pairs[..., None] + np.arange(6)).reshape(-1, 12)
        self._stiffness = _Stiffness(self._unknowns, len(self._masses))

        gaps = np.outer(abs(contacts.normals[:, 2]) < SLOPING, [PLAY, 0, 0])
        self._unloaded = self._creep(-gaps, np.zeros(len(self._masses)))

    @property
    def heaviest(self) -> float:
        """The most that they can tell of (grams). More would press a spring further than the play."""
        return float(PLAY * self._grams)

    @property
    def hold_the_weight(self) -> bool:
        return self._unloaded is not None

    def hold(self, load: Floats) -> bool:
        """As well as the weight. It is [body, (force, moment)], in grams and mm."""
        scaled = (load / self._levers).ravel() / self._grams
        return self._unloaded is not None and self._creep(self._unloaded, scaled) is not None

    def _creep(self, stretch: Floats, load: Floats) -> Floats | None:
        """Against a drag that fades. Gives the springs' stretch at rest, or None if the pile runs away."""
        sizes = self._masses + abs(load).max()  # Of the forces that each body may have to pass on.
        own_loads = np.repeat(abs(load).reshape(-1, 6).max(axis=1), 6)
        # At first, no free body would go much further than a spring is pressed.
        drag = (self._masses + own_loads) / (1 + abs(load).max())
        guess = np.zeros(len(load))
        for _ in range(MOST_STEPS):
            step = self._step(Step(stretch, guess), self._weights + load, drag, CLOSE * sizes)
            if step is None:
                drag = drag * CAUTION
                guess = guess / CAUTION
                continue
            stretch = step.stretch
            if (abs(drag * step.move) < AT_REST * sizes).all():
                return stretch
            if abs(step.move).max() > FAR * max(1, stretch[:, 0].max()):
                break
            drag = drag / FADING
            guess = step.move * FADING
        return None

    def _step(self, guess: Step, forces: Floats, drag: Floats, close: Floats) -> Step | None:
        """By Newton's method, from the last stretch and a guess at the move. None if that fails."""

        def unheld(move: Floats) -> tuple[Floats, Floats]:
            """The force that is left on each body, and the springs' stretch before they slip."""
            stretch = guess.stretch - np.einsum("cau,cu->ca", self._jacobian, move[self._unknowns])
            pushes = np.einsum("cau,ca->cu", self._jacobian, _coulomb(stretch, self._frictions))
            left = np.bincount(self._unknowns.ravel(), pushes.ravel(), len(move)) + forces - drag * move
            left[:TABLE] = 0
            return left, stretch

        move = guess.move
        left, stretch = unheld(move)
        for _ in range(MOST_CORRECTIONS):
            if (abs(left) < close).all():
                stretch[:, 1:] = _coulomb(stretch, self._frictions)[:, 1:]
                return Step(stretch, move)
            blocks = self._jacobian.mT @ _slopes(stretch, self._frictions) @ self._jacobian
            correction = self._stiffness.solve(blocks, drag + LEAST_DRAG, left)
            move, left, stretch = _line_search(unheld, move, correction, float(left @ correction))
        return None


class _Stiffness:
    """A sparse matrix that is the sum of a diagonal and a block for each contact. Its pattern is worked out once."""

    def __init__(self, unknowns: Ints, size: int) -> None:
        from scipy.sparse import csc_array  # Slow to import, and most balances are asked for no load.

        cells = np.append(unknowns[:, :, None] + size * unknowns[:, None], np.arange(size) * (size + 1))
        filled, self._cell = np.unique(cells, return_inverse=True)
        columns, rows = np.divmod(filled, size)
        self._is_kept = ((rows >= TABLE) & (columns >= TABLE)) | (rows == columns)
        self._matrix = csc_array((np.ones(len(filled)), (rows, columns)))

    def solve(self, blocks: Floats, diagonal: Floats, forces: Floats) -> Floats:
        from scipy.sparse.linalg import spsolve

        self._matrix.data[:] = np.bincount(self._cell, np.append(blocks, diagonal)) * self._is_kept
        return np.asarray(spsolve(self._matrix, forces))


def _line_search(
    unheld: Callable[[Floats], tuple[Floats, Floats]], start: Floats, correction: Floats, at_start: float
) -> tuple[Floats, Floats, Floats]:
    """A move along the correction, with what `unheld` gives there."""
    short, long, share = 0.0, 1.0, 1.0
    for _ in range(MOST_TRIES):
        move = start + share * correction
        left, stretch = unheld(move)
        onward = left @ correction
        if at_start <= 0 or abs(onward) < ENOUGH * at_start or (onward > 0 and share == 1):
            break
        short, long = (share, long) if onward > 0 else (short, share)
        share = (short + long) / 2 if short else long / 4
    return move, left, stretch


def _coulomb(stretch: Floats, frictions: Floats) -> Floats:
    """The springs' forces, once each has lifted off or slipped if it must."""
    pushes = np.maximum(stretch[:, 0], 0)
    rubs = np.hypot(stretch[:, 1], stretch[:, 2])
    kept = np.divide(frictions * pushes, rubs, out=np.ones(len(rubs)), where=rubs > frictions * pushes)
    return np.column_stack([pushes, kept[:, None] * stretch[:, 1:]])


def _slopes(stretch: Floats, frictions: Floats) -> Floats:
    """The derivatives of those, as [contact, force, stretch]."""
    rubs = np.hypot(stretch[:, 1], stretch[:, 2])
    is_closed = stretch[:, 0] >= 0
    slips = is_closed & (rubs > frictions * stretch[:, 0])
    ways = stretch[slips, 1:] / rubs[slips, None]
    kept = frictions[slips] * stretch[slips, 0] / rubs[slips]
    slopes = is_closed[:, None, None] * np.eye(3)
    slopes[slips, 1:, 0] = frictions[slips, None] * ways
    slopes[slips, 1:, 1:] = kept[:, None, None] * (np.eye(2) - ways[:, :, None] * ways[:, None])
    return np.asarray(slopes)
