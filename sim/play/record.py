"""A record of a stacking game holds its pieces and a track of each, so that it can be watched with no physics."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from sim.files.records import write_record
from sim.files.tables import Table, version
from sim.pieces.meshes.cache import PACKED
from sim.pieces.piece import Piece
from sim.pieces.sets import PieceSet, table
from sim.stack.layout import Layout, Placed
from sim.stack.pose import Pose

Seat = Annotated[int, Field(ge=0)]

Keyframe = tuple[int, int, int, int, int, int, int]
"""A tick, and then a pose in tenths of a millimetre or degree."""

Track = Annotated[tuple[Keyframe, ...], Field(min_length=1)]
"""Where one animal was, in order of time."""

TICKS_A_SECOND = 60
"""Fixed by the record format, whatever the simulation's tick may become."""

TENTHS = 10
"""Poses are kept to a tenth of a millimetre or degree: a fifth of a pixel in the window."""

LEAP = 50.0
"""An animal that moves further in a tick (mm) has been sent home. Nothing falls so fast."""

FALLING = 450.0
"""An animal that goes down faster (mm/s) is falling: no hand is so fast."""

FORMAT = 1


class GameRecord(PieceSet):
    """A game's record adds the key `teeter`, which names its kind, and the reports of what was played."""

    format: Annotated[int, version(FORMAT)] = FORMAT

    @model_validator(mode="after")
    def _stands_alone(self) -> Self:
        if any(piece.mesh and not piece.mesh.startswith(PACKED) for piece in self.pieces.values()):
            raise ValueError("a piece names a file, and a record holds all of its own. Record a new game.")
        return self

    def by_name(self) -> dict[str, Piece]:
        return {piece.name: piece for piece in self.cut()}


def save_games(path: Path, kind: str, pieces: Sequence[Piece], key: str, reports: Sequence[Table]) -> None:
    """Our own animals are written out too, for they may be redrawn one day."""
    tables = {piece.name: table(piece) for piece in pieces}
    games = [report.model_dump(mode="json") for report in reports]
    write_record(path, {"teeter": kind, "format": FORMAT, "pieces": tables, key: games})


class Tracker:
    """Follows the pieces on one table. Each gets a keyframe only when it has moved."""

    def __init__(self, so_far: Mapping[str, Track] | None = None) -> None:
        self.tracks = {id: list(track) for id, track in (so_far or {}).items()}

    def note(self, seconds: float, layout: Layout) -> None:
        for placed in layout:
            track = self.tracks.setdefault(placed.id, [])
            if not track or _has_moved(placed.pose, since=track[-1]):
                track.append(_keyframe(seconds, placed.pose))


def pose_at(track: Track, seconds: float) -> Pose:
    """That of the latest keyframe by then, or else of the first."""
    passed = bisect_right(track, round(seconds * TICKS_A_SECOND, 0), key=lambda keyframe: keyframe[0])
    _, *tenths = track[max(0, passed - 1)]
    return Pose._make(number / TENTHS for number in tenths)


def layout_at(tracks: Mapping[str, Track], pieces: Sequence[Piece], seconds: float) -> Layout:
    return tuple(Placed(piece.name, piece, pose_at(tracks[piece.name], seconds)) for piece in pieces)


def smooth_layout_at(tracks: Mapping[str, Track], pieces: Sequence[Piece], seconds: float) -> Layout:
    """Between two ticks, for slow motion."""
    tick, share = divmod(seconds * TICKS_A_SECOND, 1)
    layout = []
    for piece in pieces:
        before = pose_at(tracks[piece.name], tick / TICKS_A_SECOND)
        after = pose_at(tracks[piece.name], (tick + 1) / TICKS_A_SECOND)
        leaps = math.dist(before.position, after.position) > LEAP
        layout.append(Placed(piece.name, piece, before if leaps else between(before, after, share)))
    return tuple(layout)


def landings(track: Track) -> list[float]:
    """When each of an animal's falls ended (s)."""
    ticks, _, _, heights, *_ = np.transpose(track)
    is_falling = -np.diff(heights) / TENTHS * TICKS_A_SECOND > FALLING
    lands = is_falling & ~np.append(is_falling[1:], False)
    return [tick / TICKS_A_SECOND for tick in ticks[1:][lands].tolist()]


def between(start: Pose, end: Pose, share: float) -> Pose:
    """That share of the way, turning the short way round."""
    position = start.position + share * np.subtract(end.position, start.position)
    sign = math.copysign(1, np.dot(start.quaternion, end.quaternion))
    quaternion = np.multiply(1 - share, start.quaternion) + np.multiply(sign * share, end.quaternion)
    return Pose.of(position.tolist(), quaternion.tolist())


def _keyframe(seconds: float, pose: Pose) -> Keyframe:
    x, y, z, angle, lean, yaw = [round(TENTHS * number) for number in pose]
    return round(seconds * TICKS_A_SECOND), x, y, z, angle, lean, yaw


def _has_moved(pose: Pose, since: Keyframe) -> bool:
    """By more than a tenth, so that jitter across a rounding step makes no keyframes."""
    _, *tenths = since
    return any(abs(TENTHS * now - then) > 1 for now, then in zip(pose, tenths, strict=True))
