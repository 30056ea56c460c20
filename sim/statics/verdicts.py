"""Whether each of many layouts balances. They are judged together in arrays, and singly only where that cannot tell."""

from collections.abc import Sequence

import numpy as np

from sim.errors import at
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TOUCH_GAP, Layout, Placed
from sim.stack.pose import Pose
from sim.statics.balance import balanced
from sim.statics.batch import Batch, Kinds, Lines
from sim.statics.overlap import Cores
from sim.statics.plane import MOST_ASKEW, Bools, Ints, askew, faces_y, require_apart, require_plane
from sim.statics.trees import quick_verdicts

BATCH_POINTS = 100_000
"""A batch has about this many points of outline: enough to keep NumPy busy, in about ten megabytes."""

SCRATCH_BYTES = 16_000_000
"""More than a batch needs, and under the 32 MB beyond which glibc takes no notice of a freed block."""

PLAIN_POINTS = 50
"""A piece counts as this many points more than it has, for the stretches of its rim and the limits of its joint."""


def verdicts(pieces: Sequence[Piece], kind: Ints, poses: Floats, friction: float) -> Bools:
    """`kind` is [layout, piece], and points into the pieces. `poses` is [layout, piece, 6]."""
    count, size = kind.shape
    stands = np.ones(count, bool)
    if not kind.size:
        return stands
    _keep_scratch_memory()
    kinds = Kinds(pieces)
    cores = Cores(pieces)
    points_each = PLAIN_POINTS + max(len(piece.edges) for piece in pieces)
    # The square stands for the pairs of pieces.
    step = max(1, BATCH_POINTS // (size * points_each + size**2))
    for first in range(0, count, step):
        part = slice(first, first + step)
        batch = Batch(kinds, kind[part], poses[part])
        for index in (first + np.flatnonzero(_suspects(batch, cores))).tolist():
            with at(f"layout {index}"):
                layout = _layout(pieces, kind[index], poses[index])
                require_plane(layout)
                require_apart(layout)

        lines = batch.lines()
        quick = quick_verdicts(batch, lines, friction)
        stands[part] = quick.stands
        for index in np.flatnonzero(~quick.stands & ~quick.falls).tolist():
            with at(f"layout {first + index}"):
                stands[first + index] = _by_program(batch, lines, index, friction)
    return stands


def _keep_scratch_memory() -> None:
    """glibc hands memory back after each batch, and getting it again takes a third of the time.

    Once it has freed one large block, it keeps that much. The block is never touched, so it costs nothing elsewhere.
    """
    np.empty(SCRATCH_BYTES, np.uint8)


def _suspects(batch: Batch, cores: Cores) -> Bools:
    """The layouts that `require_plane` or `require_apart` may refuse."""
    poses = batch.poses.reshape(batch.count, batch.size, 6)[:, 1:]
    thickness = batch.kinds.thickness[batch.kind].reshape(batch.count, batch.size)[:, 1:]
    turned = (askew(poses) > MOST_ASKEW).any(axis=(1, 2))
    fronts, backs = faces_y(poses, thickness)
    out_of_plane = turned | (fronts.max(axis=1) >= backs.min(axis=1))

    is_piece = batch.kind != batch.kinds.table
    below_table = batch.layouts_with(np.flatnonzero(is_piece & (batch.low[:, 1] <= -TOUCH_GAP)))

    first, second = batch.neighbours
    askable = is_piece[first] & ~out_of_plane[first // batch.size]
    first = first[askable]
    second = second[askable]
    overlapping = batch.layouts_with(first[cores.overlap(batch.frames, first, second)])
    return np.asarray(out_of_plane | below_table | overlapping)


def _layout(pieces: Sequence[Piece], kind: Ints, poses: Floats) -> Layout:
    """For errors. Each id has the piece's index in it, since names may repeat."""
    return tuple(
        Placed(f"{pieces[number].name}[{index}]", pieces[number], Pose(*poses[index].tolist()))
        for index, number in enumerate(kind.tolist())
    )


def _by_program(batch: Batch, lines: Lines, layout: int, friction: float) -> bool:
    table = layout * batch.size
    start, stop = np.searchsorted(lines.first, [table, table + batch.size])
    own = lines.take(slice(start, stop))
    own = own._replace(first=own.first - table, second=own.second - table)
    return balanced(batch.bodies(layout), own.distinct().ends(), friction)
