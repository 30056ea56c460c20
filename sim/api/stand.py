"""`sim.stand`: verdicts on many layouts that come as arrays."""

from collections.abc import Mapping, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.errors import TeeterError, at
from sim.pieces.piece import Floats, Piece
from sim.pieces.sets import find, read_set
from sim.scenario.format import FURTHEST, MOST_TURN
from sim.stack.layout import MOST_PIECES
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.plane import Ints
from sim.statics.verdicts import verdicts

POSE_LIMITS = np.array([FURTHEST] * 3 + [MOST_TURN] * 3)
"""Either way from nought, as in a scenario (mm, degrees)."""

POSES_SHAPE = "Give numbers in the shape (N, K, 6): for N layouts of K pieces, each x, y, z, angle, lean and yaw."


def stand(
    names: Sequence[str] | Sequence[Sequence[str]] | NDArray[Any],
    poses: ArrayLike,
    *,
    pieces: str | PathLike[str] | None = None,
    friction: float = 0.45,
) -> NDArray[np.bool]:
    """Whether each of N layouts of K pieces balances on a level table.

    `poses` has the shape (N, K, 6): x, y, z, angle, lean, yaw. `names` has the shape (K) or (N, K), and names the
    four animals or the pieces of the set whose path is `pieces`.
    """
    if isinstance(friction, Real) and not isinstance(friction, bool):
        friction = float(friction)  # NumPy's numbers are welcome too.
    material = Material.read({"friction": friction})
    name_array = _name_array(names)
    pose_array = _pose_array(poses, name_array.shape[-1])
    count, size, _ = pose_array.shape
    if name_array.shape not in ((size,), (count, size)):
        raise TeeterError(
            f"names has the shape {name_array.shape}, and poses {pose_array.shape}."
            f" Give a name for each piece, in the shape ({size},) or ({count}, {size})."
        )
    used, kind = _look_up(name_array, _own_pieces(pieces))
    return verdicts(used, np.broadcast_to(kind, (count, size)), pose_array, material.friction)


def _name_array(names: object) -> NDArray[Any]:
    advice = 'Give a list such as ["tiger", "goose"], or one such list for each layout, all of one length.'
    try:
        array = np.asarray(names, dtype=None if isinstance(names, np.ndarray) else object)
    except ValueError:
        raise TeeterError(f"names is uneven. {advice}") from None
    if array.ndim not in (1, 2):
        raise TeeterError(f"names has the shape {array.shape}. {advice}")
    if array.dtype.kind != "U":
        for name in array.flat:
            if not isinstance(name, str):
                raise TeeterError(f"names has {name!r:.60} where a name should be. {advice}")
    return array


def _pose_array(poses: ArrayLike, size: int) -> Floats:
    try:
        array = np.asarray(poses)
    except ValueError:
        raise TeeterError(f"poses is uneven. {POSES_SHAPE}") from None
    if array.shape == (0,):  # An empty list cannot show its other sizes.
        return np.empty((0, size, 6))
    if array.dtype.kind not in "iuf":
        raise TeeterError(f"poses holds more than plain numbers. {POSES_SHAPE}")
    if array.ndim != 3 or array.shape[2] != 6:
        raise TeeterError(f"poses has the shape {array.shape}. {POSES_SHAPE}")
    if array.shape[1] > MOST_PIECES:
        raise TeeterError(f"each layout has {array.shape[1]} pieces. The table holds at most {MOST_PIECES}.")
    in_range = (array >= -POSE_LIMITS) & (array <= POSE_LIMITS)
    if not in_range.all():
        layout, piece, key = np.unravel_index(in_range.argmin(), array.shape)
        raise TeeterError(
            f"layout {layout}: the {Pose._fields[key]} of piece {piece} is {array[layout, piece, key]:g}."
            f" Give a number from {-POSE_LIMITS[key]:g} to {POSE_LIMITS[key]:g}."
        )
    return array.astype(float, copy=False)


def _own_pieces(path: object) -> dict[str, Piece]:
    if path is None:
        return {}
    if not isinstance(path, str | PathLike):
        raise TeeterError(f'pieces: {path!r:.60} is not a path. Give that of a piece set, such as "blocks.toml".')
    return {piece.name: piece for piece in read_set(Path(path))}


def _look_up(names: NDArray[Any], own: Mapping[str, Piece]) -> tuple[list[Piece], Ints]:
    """The pieces that are named, and each name's place among them."""
    numbers: dict[str, int] = {}
    kind = np.fromiter((numbers.setdefault(name, len(numbers)) for name in names.flat), np.intp, names.size)
    used = []
    for name, number in numbers.items():
        try:
            used.append(own[name] if name in own else find(name, own))
        except TeeterError:
            layout = np.argmax(kind == number) // names.shape[-1]
            with at(f"layout {layout}" if names.ndim == 2 else "names"):
                raise
    return used, kind.reshape(names.shape)
