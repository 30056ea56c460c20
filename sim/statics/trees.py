"""Quick verdicts on layouts whose contacts make no loop, such as towers. There each joint can be checked alone."""

from typing import NamedTuple

import numpy as np

from sim.pieces.piece import Floats
from sim.statics.batch import Batch, Lines
from sim.statics.chain import limits, safety
from sim.statics.contacts import Contacts
from sim.statics.plane import Bools, Ints

DOUBT = 1e-3
"""A load this near to a joint's limit (mm, or the tangent of a tilt) is left to the linear program: there its own
precision decides, and the two must agree."""

MOST_LINES = 12
"""A joint with more contacts is left to the linear program, for its limits cost the cube of their number."""


class Verdicts(NamedTuple):
    """Each array is [layout]. Where neither is true, it takes the linear program to tell."""

    stands: Bools
    falls: Bools


def quick_verdicts(batch: Batch, lines: Lines) -> Verdicts:
    parent, levels = _spanning_trees(batch, lines)
    is_table = batch.kind == batch.kinds.table
    adrift = batch.layouts_with(np.flatnonzero((parent < 0) & ~is_table))

    # A joint goes by the number of the body that it carries.
    carries_second = parent[lines.second] == lines.first
    carries_first = parent[lines.first] == lines.second
    joint = np.where(carries_second, lines.second, lines.first)
    looped = batch.layouts_with(joint[~carries_second & ~carries_first])
    crowded = batch.layouts_with(np.flatnonzero(np.bincount(joint) > MOST_LINES))
    simple = ~(adrift | looped | crowded)

    upward = lines._replace(
        first=parent[joint], second=joint, normal=np.where(carries_second, lines.normal, -lines.normal)
    )
    upward = upward.take(simple[joint // batch.size])
    upward = upward.take(np.argsort(upward.second, kind="stable"))
    joints, holds, fails = _check_joints(upward, _loads(batch, parent, levels))
    return Verdicts(
        stands=simple & ~batch.layouts_with(joints[~holds]), falls=adrift | batch.layouts_with(joints[fails])
    )


def _spanning_trees(batch: Batch, lines: Lines) -> tuple[Ints, list[Ints]]:
    """Each body's neighbour on the way to its table, or -1; and the bodies one step from a table, two, and so on."""
    source = np.concatenate([lines.first, lines.second])
    target = np.concatenate([lines.second, lines.first])
    reached = batch.kind == batch.kinds.table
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


def _loads(batch: Batch, parent: Ints, levels: list[Ints]) -> Floats:
    """The centre of mass of each body together with all that it carries, as [body, 3]."""
    weights = batch.kinds.mass[batch.kind]
    moments = weights[:, None] * batch.poses[:, :3]
    for level in reversed(levels):
        np.add.at(weights, parent[level], weights[level])
        np.add.at(moments, parent[level], moments[level])
    return np.asarray(moments / weights[:, None])


def _check_joints(lines: Lines, loads: Floats) -> tuple[Ints, Bools, Bools]:
    """The joints, which of them surely hold, and which surely fail. The lines are in order of their second bodies."""
    joints, firsts, joint = np.unique(lines.second, return_index=True, return_inverse=True)

    def least(values: Floats) -> Floats:
        return np.minimum.reduceat(values, firsts)

    def greatest(values: Floats) -> Floats:
        return np.maximum.reduceat(values, firsts)

    # Seen from the front, with each joint's load at the origin.
    x, y, z = loads[lines.second].T
    contacts = Contacts(joint, lines.point - (x + 1j * z), lines.normal, np.zeros(len(joint)))
    room = _room(contacts, lines.friction, len(joints), squeezing=False)
    holds = np.isfinite(room) & (room > DOUBT)
    # A joint fails for sure only if a squeeze could not hold it either.
    failing = ~holds[joint]
    fails = _room(contacts.take(failing), lines.friction[failing], len(joints), squeezing=True) < -DOUBT

    # Seen from the side: if every line reaches the load's y, the forces can all act there, and the plane tells all.
    overhang = np.maximum(lines.front - y, y - lines.back)
    over_every_line = greatest(overhang) < -DOUBT

    # Past every line, only friction along y at different heights could stop it from tipping. Each push lifts by at
    # least `lift` times its size, so their sizes add up to no more than the weight over that.
    past_every_line = np.maximum(least(lines.front - y), least(y - lines.back))
    lift = least(lines.normal.imag - lines.friction * abs(lines.normal.real))
    lever = (greatest(lines.point.imag) - least(lines.point.imag)) / 2
    tips_in_depth = (lift > 0) & ((past_every_line - DOUBT) * lift > greatest(lines.friction) * lever)

    return joints, holds & over_every_line, fails | tips_in_depth


def _room(contacts: Contacts, frictions: Floats, joints: int, *, squeezing: bool) -> Floats:
    """How far the load at the origin is inside each joint's nearest limit. Infinite if it has none."""
    owner, faces = limits(contacts, frictions, squeezing=squeezing)
    room = np.full(joints, np.inf)
    np.minimum.at(room, owner, safety(faces, np.zeros(len(faces), complex), tilt=1, shift=1))
    return room
