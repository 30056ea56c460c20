"""A duel's greatest crash, shown again slowly once the duel is over."""

from itertools import chain
from typing import NamedTuple

from sim.games.duel.report import DuelReport
from sim.pieces.piece import Piece
from sim.play.record import landings, smooth_layout_at
from sim.stack.layout import Layout

GREAT = 2
"""At least so many animals fall in a great crash."""

BEFORE = 0.5
AFTER = 0.45
"""The replay runs from this long before the first of them lands, to this long after (s)."""

PACE = 0.3

LENGTH = (BEFORE + AFTER) / PACE
"""In real seconds."""


class Crash(NamedTuple):
    side: int
    seconds: float
    """Into the duel, as the first animal lands."""
    size: int
    """How many land while the replay runs on."""

    def moment(self, since: float) -> float:
        """Of the duel, this long (s) into the replay."""
        return self.seconds - BEFORE + PACE * since

    def layouts(self, report: DuelReport, pieces: tuple[Piece, ...], since: float) -> list[Layout]:
        return [smooth_layout_at(tracks, pieces, self.moment(since)) for tracks in report.tracks]


def greatest_crash(report: DuelReport) -> Crash | None:
    """Also one after the call. Of two as great, the earlier."""
    crashes = []
    for side, tracks in enumerate(report.tracks):
        times = [landings(track) for track in tracks.values()]
        for first in sorted(chain(*times)):
            size = sum(any(0 <= time - first <= AFTER for time in of_animal) for of_animal in times)
            crashes.append(Crash(side, first, size))
    return max((crash for crash in crashes if crash.size >= GREAT), key=lambda crash: crash.size, default=None)
