"""The fast path. In a chain each joint can be checked alone: it must hold the weight of all that is above it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.layout import TOUCH_GAP, Layout
from sim.statics.balance import balanced
from sim.statics.contacts import WALL, Contacts, Outlines
from sim.statics.plane import TABLE_TOP, Ints, Points, cross, frames_of

ROUNDING = 1e-9
"""Products of unit vectors under this count as zero."""

LEAST_FRICTION = 1e-6
"""Keeps a frictionless contact's cone from collapsing to a line."""


def limits(contacts: Contacts, friction: float) -> tuple[Ints, Floats]:
    """What each joint can hold: rows of (force x, force z, moment), after the pair that each row limits.

    A joint's contact forces add up to a cone of wrenches. These are the inward normals of that cone's faces.
    """
    forces = contacts.normal[:, None] * (1 + np.array([1j, -1j]) * max(friction, LEAST_FRICTION))
    wrenches = np.stack([forces.real, forces.imag, cross(contacts.point[:, None], forces)], axis=-1)
    wrenches /= np.linalg.norm(wrenches, axis=-1, keepdims=True)
    pairs, firsts, counts = np.unique(contacts.pair, return_index=True, return_counts=True)
    owners, faces = [np.empty(0, int)], [np.empty((0, 3))]
    for count in np.unique(counts):
        edges = wrenches[firsts[counts == count, None] + np.arange(count)].reshape(-1, 2 * count, 3)
        i, j = np.triu_indices(2 * count, 1)
        normals = np.cross(edges[:, i], edges[:, j])
        size = np.linalg.norm(normals, axis=-1)
        sides = edges @ normals.transpose(0, 2, 1)
        for sign, worst in ((1, sides.min(axis=1)), (-1, -sides.max(axis=1))):
            joint, face = np.nonzero((size > ROUNDING) & (worst > -ROUNDING * size))
            owners.append(pairs[counts == count][joint])
            faces.append(sign * normals[joint, face])
    return np.concatenate(owners), np.concatenate(faces)


def safety(faces: Floats, load: Points, tilt: float = 1, shift: float = 0) -> Floats:
    """How far a weight with its centre at `load` is inside each limit; negative outside.

    The unit is a disturbance that tilts the weight by `tilt` (a tangent) and shifts it sideways by `shift` (mm).
    """
    x, z, moment = faces.T
    disturbance = np.hypot(tilt * (moment * load.imag - x), shift * moment)
    return np.asarray((z + moment * load.real) / np.maximum(disturbance, ROUNDING**2))


def stand(layouts: Sequence[Layout], friction: float) -> list[bool]:
    """Whether each layout balances on a level table. All have the same number of pieces."""
    towers = [(TABLE_TOP, *sorted(layout, key=lambda placed: placed.pose.z)) for layout in layouts]
    count, levels = len(towers), len(towers[0])
    pieces, frames = frames_of([placed for tower in towers for placed in tower])
    lower, upper = np.array(list(combinations(range(levels), 2))).T
    first = levels * np.arange(count)[:, None]
    contacts = Outlines(pieces, TOUCH_GAP).contacts(
        frames.take((first + lower).ravel()), frames.take((first + upper).ravel())
    )

    touching = np.bincount(contacts.pair, minlength=count * len(lower)).reshape(count, -1) > 0
    bearing = np.bincount(contacts.pair, contacts.normal.imag > WALL, touching.size).reshape(count, -1) > 0
    centred = [not any(abs(placed.pose.y) > ROUNDING for placed in layout) for layout in layouts]
    upright = (abs(cross(frames.right, frames.up)) > 1 - ROUNDING).reshape(count, levels).all(axis=1)
    # Such a chain cannot tip forwards on a level table, so the plane tells all.
    fast = (touching == (upper == lower + 1)).all(axis=1) & upright & centred

    weights = np.array([piece.volume for piece in pieces])[frames.kind].reshape(count, levels)[:, ::-1]
    loads = (np.cumsum(weights * frames.centre.reshape(count, levels)[:, ::-1], axis=1) / weights.cumsum(axis=1))[
        :, ::-1
    ]
    pair, faces = limits(contacts, friction)
    tower, joint = np.divmod(pair, len(lower))
    least = np.full(count, np.inf)
    np.minimum.at(least, tower, safety(faces, loads[tower, upper[joint]]))
    # The faces alone cannot tell on the very edge, as on a single point, nor where only a squeeze would hold.
    fast &= (least < -ROUNDING) | ((least > ROUNDING) & (bearing == touching).all(axis=1))
    return [bool(least[n] > 0) if fast[n] else balanced(layout, friction) for n, layout in enumerate(layouts)]
