"""Whether each of many layouts balances. They are judged together in arrays, and singly only where that cannot tell."""

import ctypes
import platform
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from sim.errors import at
from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Box
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Layout, Placed
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.batch import Batch, Cores, Kinds, Lines
from sim.statics.chain import limits, safety, spanning_trees
from sim.statics.contacts import Contacts
from sim.statics.plane import Bools, Ints, in_plane, require_apart
from sim.statics.program import FACETS, UNHELD
from sim.statics.space import UNDER_TABLE
from sim.statics.squeeze import Holding
from sim.statics.structure import Structure, spatial_structure

# Where contacts make no loop, as in a tower, each joint can be checked alone.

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
    is_table = batch.kind == batch.kinds.table
    parent, levels = spanning_trees(is_table, np.r_[lines.first, lines.second], np.r_[lines.second, lines.first])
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
    joints, holds, fails = _check_joints(
        upward, _loads(batch.kinds.mass[batch.kind], batch.poses[:, :3], parent, levels)
    )
    return Verdicts(
        stands=simple & ~batch.layouts_with(joints[~holds]), falls=adrift | batch.layouts_with(joints[fails])
    )


def _loads(masses: Floats, centres: Floats, parent: Ints, levels: list[Ints]) -> Floats:
    """The centre of mass of each body together with all that it carries, as [body, 3]."""
    weights = masses.copy()
    moments = weights[:, None] * centres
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


# The same in space

NEARLY_CONE = 0.99
"""The linear program's cone has flat sides, which lie within this share of the true one."""

LEVEL = 1e-5
"""A face that is turned less from level (radians) is level, if there is more friction than DOUBT to hold it."""


def _of_solids(structure: Structure) -> bool:
    """A joint holds if upright pushes can bear its load, and fails if it is level and the load is beside it."""
    pairs, points, normals, frictions = structure.contacts
    first, second = pairs.T
    parent, levels = spanning_trees(np.arange(len(structure.ids)) == 0, np.r_[first, second], np.r_[second, first])
    if (parent[1:] < 0).any():
        return False
    if (parent[second] == first).all():
        loads = _loads(structure.bodies.masses, structure.bodies.centres, parent, levels)
        can_push_up = np.hypot(normals[:, 0], normals[:, 1]) < (NEARLY_CONE * frictions - DOUBT) * normals[:, 2]
        all_hold = True
        for body in range(1, len(loads)):
            plumb = shapely.Point(loads[body, :2])
            joint = points[second == body]
            if np.ptp(joint[:, 2]) < DOUBT and shapely.multipoints(joint).convex_hull.distance(plumb) > 10 * DOUBT:
                return False
            support = shapely.multipoints(points[(second == body) & can_push_up]).convex_hull
            all_hold &= support.buffer(-DOUBT).contains(plumb)
        if all_hold:
            return True
    return structure.holding().unheld().share < UNHELD


def _of_boxes(sides: Floats, masses: Floats, poses: Floats) -> Verdicts:
    """Arrays are [layout, box, ...]. A level box on one other holds its load if that is over both."""
    from scipy.spatial.transform import Rotation

    count, size = masses.shape
    turns = Rotation.from_euler("yxz", poses[..., 3:].reshape(-1, 3) * (-1, 1, 1), degrees=True).as_matrix()
    axes = turns.reshape(count, size, 3, 3).swapaxes(2, 3)  # [layout, box, its own axis, (x, y, z)]
    upright_last = np.argsort(abs(axes[..., 2]), axis=2)
    axes = np.take_along_axis(axes, upright_last[..., None], axis=2)
    halves = np.take_along_axis(sides, upright_last, axis=2) / 2
    is_level = (abs(axes[:, :, :2, 2]) < LEVEL).all(axis=(1, 2))

    # The table is one more box, and comes first.
    centres = np.insert(poses[..., :3], 0, (0, 0, -UNDER_TABLE / 2), axis=1)
    halves = np.insert(halves, 0, (TABLE_WIDTH / 2, TABLE_DEPTH / 2, UNDER_TABLE / 2), axis=1)
    axes = np.insert(axes[:, :, :2, :2], 0, np.eye(2), axis=1)

    # These are [layout, box, other]. Two footprints are apart if a side of either one separates them.
    offsets = centres[:, :, None] - centres[:, None]
    spans = np.einsum("lboac,loc->lboa", abs(np.einsum("lbax,locx->lboac", axes, axes)), halves[..., :2])
    apart = (abs(np.einsum("lbax,lbox->lboa", axes, offsets[..., :2])) - spans - halves[:, :, None, :2]).max(axis=3)
    apart = np.maximum(apart, apart.swapaxes(1, 2))
    gaps = abs(offsets[..., 2]) - halves[:, :, None, 2] - halves[:, None, :, 2]
    is_free = (np.maximum(apart, gaps) > 2 * TOUCH_GAP) | np.eye(size + 1, dtype=bool)
    is_joint = (apart < -2 * TOUCH_GAP) & (abs(gaps) < TOUCH_GAP / 2)
    rests_on = (is_joint & (offsets[..., 2] > 0))[:, 1:]
    is_simple = is_level & (is_free | is_joint).all(axis=(1, 2)) & (rests_on.sum(axis=2) == 1).all(axis=1)

    bodies = np.arange(count * (size + 1)).reshape(count, -1)
    upper = bodies[:, 1:].ravel()
    lower = (bodies[:, :1] + rests_on.argmax(axis=2)).ravel()
    centres = centres.reshape(-1, 3)
    parent, levels = spanning_trees(bodies.ravel() % (size + 1) == 0, lower, upper)
    loads = _loads(np.insert(masses, 0, 1, axis=1).ravel(), centres, parent, levels)[upper]
    both = np.stack([lower, upper])
    along = np.vecdot(axes.reshape(-1, 2, 2)[both], (loads - centres[both])[..., None, :2])
    room = (halves.reshape(-1, 3)[both, :2] - abs(along)).min(axis=(0, 2)).reshape(count, size).min(axis=1)
    return Verdicts(stands=is_simple & (room > DOUBT), falls=is_simple & (room < -TOUCH_GAP))


# Any layouts

BATCH_POINTS = 100_000
"""A batch has about this many points of outline: enough to keep NumPy busy, in about ten megabytes."""

KEPT_BYTES = 32_000_000
"""More than a batch needs. glibc raises its own thresholds about this far, once a program frees large blocks."""

M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
"""As in glibc's malloc.h."""

PLAIN_POINTS = 50
"""A piece counts as this many points more than it has, for the stretches of its rim and the limits of its joint."""


def verdicts(pieces: Sequence[Piece], kind: Ints, poses: Floats, friction: float) -> Bools:
    """`kind` is [layout, piece], and points into the pieces. `poses` is [layout, piece, 6]."""
    count, size = kind.shape
    stands = np.ones(count, bool)
    if not kind.size:
        return stands
    _keep_scratch_memory()
    material = Material(friction=friction)
    cutouts = [piece for piece in pieces if isinstance(piece, Cutout)]
    is_cutout = np.array([isinstance(piece, Cutout) for piece in pieces])
    cutout_kind = np.cumsum(is_cutout) - 1
    kinds = Kinds(cutouts, material)
    cores = Cores(cutouts) if cutouts else None
    is_box = np.array(
        [
            isinstance(each, Box) and not each.centre and min(friction, each.friction_or(friction)) > DOUBT
            for each in pieces
        ]
    )
    sides = np.array([np.ptp(piece.corners, axis=0) for piece in pieces])
    masses = np.array([piece.mass(material.density) for piece in pieces])
    points_each = PLAIN_POINTS + max((len(piece.edges) for piece in cutouts), default=0)
    # The square stands for the pairs of pieces.
    step = max(1, BATCH_POINTS // (size * points_each + size**2))
    for first in range(0, count, step):
        part = slice(first, first + step)
        thickness = kinds.thickness[cutout_kind[kind[part]]]
        is_planar = is_cutout[kind[part]].all(axis=1) & in_plane(poses[part], thickness)
        planar = first + np.flatnonzero(is_planar)
        if cores and len(planar):
            batch = Batch(kinds, cutout_kind[kind[planar]], poses[planar])
            for index in planar[_suspects(batch, cores)].tolist():
                with at(f"layout {index}"):
                    require_apart(_layout(pieces, kind[index], poses[index]))
            stands[planar] = _in_plane(batch, planar)
        undecided = ~is_planar
        boxes = first + np.flatnonzero(is_box[kind[part]].all(axis=1))
        if len(boxes):
            stands[boxes], falls = _of_boxes(sides[kind[boxes]], masses[kind[boxes]], poses[boxes])
            undecided[boxes - first] = ~stands[boxes] & ~falls
        for index in (first + np.flatnonzero(undecided)).tolist():
            with at(f"layout {index}"):
                stands[index] = _of_solids(spatial_structure(_layout(pieces, kind[index], poses[index]), material))
    return stands


def _in_plane(batch: Batch, numbers: Ints) -> Bools:
    """Its layouts go by these numbers in errors."""
    lines = batch.lines()
    stands, falls = quick_verdicts(batch, lines)
    for index in np.flatnonzero(~stands & ~falls).tolist():
        with at(f"layout {numbers[index]}"):
            stands[index] = _by_program(batch, lines, index)
    return stands


@cache
def _keep_scratch_memory() -> None:
    """Or glibc hands memory back after each batch, and getting it again takes a third of the time."""
    library, _ = platform.libc_ver()
    if library == "glibc":
        for threshold in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(threshold, KEPT_BYTES)


def _suspects(batch: Batch, cores: Cores) -> Bools:
    """The layouts that `require_apart` may refuse."""
    is_piece = batch.kind != batch.kinds.table
    below_table = batch.layouts_with(np.flatnonzero(is_piece & (batch.low[:, 1] <= -TOUCH_GAP)))

    first, second = batch.neighbours
    askable = is_piece[first]
    first = first[askable]
    second = second[askable]
    overlapping = batch.layouts_with(first[cores.overlap(batch.placements, first, second)])
    return np.asarray(below_table | overlapping)


def _layout(pieces: Sequence[Piece], kind: Ints, poses: Floats) -> Layout:
    """Each id has the piece's index in it, since names may repeat."""
    return tuple(
        Placed(f"{pieces[number].name}[{index}]", pieces[number], Pose(*poses[index].tolist()))
        for index, number in enumerate(kind.tolist())
    )


def _by_program(batch: Batch, lines: Lines, layout: int) -> bool:
    table = layout * batch.size
    start, stop = np.searchsorted(lines.first, [table, table + batch.size])
    own = lines.take(slice(start, stop))
    own = own._replace(first=own.first - table, second=own.second - table)
    holding = Holding(batch.bodies(layout), own.distinct().ends(), FACETS, in_plane=True)
    return holding.unheld().share < UNHELD
