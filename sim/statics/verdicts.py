"""Whether each of many layouts balances. They are judged together in arrays, and singly only where that cannot tell."""

from collections.abc import Sequence

import numpy as np

from sim.errors import at
from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TOUCH_GAP, Layout, Placed
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.batch import Batch, Kinds, Lines
from sim.statics.overlap import Cores
from sim.statics.plane import Bools, Ints, in_plane, require_apart
from sim.statics.program import FACETS, UNHELD
from sim.statics.squeeze import Holding
from sim.statics.structure import spatial_structure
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
    material = Material(friction=friction)
    cutouts = [piece for piece in pieces if isinstance(piece, Cutout)]
    is_cutout = np.array([isinstance(piece, Cutout) for piece in pieces])
    cutout_kind = np.cumsum(is_cutout) - 1
    kinds = Kinds(cutouts, material)
    cores = Cores(cutouts) if cutouts else None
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
        for index in (first + np.flatnonzero(~is_planar)).tolist():
            with at(f"layout {index}"):
                structure = spatial_structure(_layout(pieces, kind[index], poses[index]), material)
                stands[index] = structure.holding().unheld().share < UNHELD
    return stands


def _in_plane(batch: Batch, numbers: Ints) -> Bools:
    """Its layouts go by these numbers in errors."""
    lines = batch.lines()
    stands, falls = quick_verdicts(batch, lines)
    for index in np.flatnonzero(~stands & ~falls).tolist():
        with at(f"layout {numbers[index]}"):
            stands[index] = _by_program(batch, lines, index)
    return stands


def _keep_scratch_memory() -> None:
    """glibc hands memory back after each batch, and getting it again takes a third of the time.

    Once it has freed one large block, it keeps that much. The block is never touched, so it costs nothing elsewhere.
    """
    np.empty(SCRATCH_BYTES, np.uint8)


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
