"""In a chain each joint can be checked alone: it must hold the weight of all that it carries."""

import math

import numpy as np

from sim.pieces.piece import Floats
from sim.statics.contacts import Contacts, Groups
from sim.statics.plane import Bools, Ints, Points, cross, dot

ROUNDING = 1e-9
"""Products of unit vectors under this count as zero."""

LEAST_FRICTION = 1e-6
"""Keeps a frictionless contact's cone from collapsing to a line."""

NEARLY = 0.999
"""A cone that is narrowed to a line stops this short of it."""

SAME_SPOT = 0.5
"""Contacts that are nearer each other (mm) are on one corner. No piece is so thin that they could pinch it."""

ALIKE = math.cos(math.radians(1))
"""Contacts whose normals meet at a blunter cosine face the same way, and cannot press against each other."""


def spanning_trees(is_table: Bools, source: Ints, target: Ints) -> tuple[Ints, list[Ints]]:
    """Each body's neighbour on the way to its table, or -1; and the bodies one step from a table, two, and so on.

    A step leads from a source to its target.
    """
    reached = is_table.copy()
    parent = np.full(len(reached), -1)
    levels: list[Ints] = []
    while True:
        onward = reached[source] & ~reached[target]
        if not onward.any():
            return parent, levels
        parent[target[onward]] = source[onward]
        level = np.flatnonzero((parent >= 0) & ~reached)
        reached[level] = True
        levels.append(level)


def unsqueezed(contacts: Contacts, friction: float | Floats) -> Floats:
    """As much friction as no squeeze could add to: [contact, (to the left of its normal, to the right)].

    A squeeze acts along the line between two contacts of a joint. It buys friction only if that line is inside a cone.
    """
    _, joint, sizes = np.unique(contacts.pair, return_inverse=True, return_counts=True)
    one, other = Groups(sizes).members(joint)
    line = (contacts.point[other] - contacts.point[one]) * contacts.normal[one].conj()
    can_press = (dot(contacts.normal[one], contacts.normal[other]) < ALIKE) & (abs(line) > SAME_SPOT)
    narrowed = _both_ways(friction, len(joint))
    slopes = np.tan(np.angle(line))
    for side, slope in enumerate((slopes, -slopes)):
        cuts = can_press & (slope > -LEAST_FRICTION)
        np.minimum.at(narrowed[:, side], one[cuts], NEARLY * slope[cuts].clip(0))
    return narrowed


def _both_ways(friction: float | Floats, contacts: int) -> Floats:
    return np.asarray(np.maximum(np.reshape(friction, (-1, 1)), np.full((contacts, 2), LEAST_FRICTION)))


def limits(contacts: Contacts, friction: float | Floats, *, squeezing: bool = False) -> tuple[Ints, Floats]:
    """What each joint can hold: rows of (force x, force z, moment), after the pair that each row limits.

    A joint's contact forces add up to a cone of wrenches. These are the inward normals of that cone's faces.
    The friction is one for all contacts, or one for each. Where a squeeze could add to it, these limits err on the safe
    side, unless `squeezing` allows it. Then they err on the other.
    """
    frictions = _both_ways(friction, len(contacts.pair)) if squeezing else unsqueezed(contacts, friction)
    cone_edges = 1 + np.array([1j, -1j]) * frictions
    forces = contacts.normal[:, None] * cone_edges  # [contact, edge]
    moments = cross(contacts.point[:, None], forces)
    wrenches = np.stack([forces.real, forces.imag, moments], axis=-1)
    wrenches /= np.linalg.norm(wrenches, axis=-1, keepdims=True)

    pairs, firsts, counts = np.unique(contacts.pair, return_index=True, return_counts=True)
    owners = [np.empty(0, np.intp)]
    faces = [np.empty((0, 3))]
    # Joints with the same number of contacts fit in one array.
    for count in np.unique(counts):
        alike = counts == count
        edges = wrenches[firsts[alike, None] + np.arange(count)].reshape(-1, 2 * count, 3)
        joint, normals = _faces(edges)
        owners.append(pairs[alike][joint])
        faces.append(normals)
    return np.concatenate(owners), np.concatenate(faces)


def _faces(edges: Floats) -> tuple[Ints, Floats]:
    """From [cone, edge, 3]: each face's cone and inward normal. Two edges make a face if the rest lie to one side."""
    first, second = np.triu_indices(edges.shape[1], 1)
    normals = np.cross(edges[:, first], edges[:, second])  # [cone, plane, 3]
    size = np.linalg.norm(normals, axis=-1)
    sides = edges @ normals.transpose(0, 2, 1)  # [cone, edge, plane]
    is_plane = size > ROUNDING
    inward = is_plane & (sides.min(axis=1) > -ROUNDING * size)
    outward = is_plane & (sides.max(axis=1) < ROUNDING * size)
    cones = np.concatenate([np.nonzero(inward)[0], np.nonzero(outward)[0]])
    return cones, np.concatenate([normals[inward], -normals[outward]])


def safety(faces: Floats, load: Points, tilt: float, shift: float) -> Floats:
    """How far a weight with its centre at `load` is inside each limit; negative outside.

    The unit is a disturbance that tilts the weight by `tilt` (a tangent) and shifts it sideways by `shift` (mm).
    """
    x, z, moment = faces.T
    inside = z + moment * load.real
    disturbance = np.hypot(tilt * (moment * load.imag - x), shift * moment)
    return np.asarray(inside / np.maximum(disturbance, ROUNDING**2))
