"""In a chain each joint can be checked alone: it must hold the weight of all that it carries."""

import numpy as np

from sim.pieces.piece import Floats
from sim.statics.contacts import Contacts
from sim.statics.plane import Ints, Points, cross

ROUNDING = 1e-9
"""Products of unit vectors under this count as zero."""

LEAST_FRICTION = 1e-6
"""Keeps a frictionless contact's cone from collapsing to a line."""


def limits(contacts: Contacts, friction: float | Floats) -> tuple[Ints, Floats]:
    """What each joint can hold: rows of (force x, force z, moment), after the pair that each row limits.

    A joint's contact forces add up to a cone of wrenches. These are the inward normals of that cone's faces.
    The friction is one for all contacts, or one for each.
    """
    cone_edges = 1 + np.array([1j, -1j]) * np.maximum(friction, LEAST_FRICTION)[..., None]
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
