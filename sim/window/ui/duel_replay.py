"""A duel's greatest crash, shown again slowly once the duel is over."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sim.games.duel.duel import ONE_COLLAPSE
from sim.games.duel.report import DuelReport
from sim.games.duel.tracks import smooth_layout_at
from sim.pieces.piece import Piece
from sim.stack.events import Event
from sim.stack.layout import Layout

GREAT = 2
"""At least so many animals fall in a great crash."""

BEFORE = 0.5
AFTER = 0.45
"""The replay runs from this long before the first fall is certain, to this long after (s)."""

PACE = 0.3

LENGTH = (BEFORE + AFTER) / PACE
"""In real seconds."""


@dataclass
class Crash:
    side: int
    seconds: float
    """Into the duel, at the first fall."""
    fallen: set[str] = field(default_factory=set)

    def moment(self, since: float) -> float:
        """Of the duel, this long (s) into the replay."""
        return self.seconds - BEFORE + PACE * since

    def layouts(self, report: DuelReport, pieces: tuple[Piece, ...], since: float) -> list[Layout]:
        return [smooth_layout_at(tracks, pieces, self.moment(since)) for tracks in report.tracks]


class Crashes:
    """Those of one duel."""

    def __init__(self) -> None:
        self._all: list[Crash] = []

    def note(self, side: int, seconds: float, events: Iterable[Event]) -> None:
        fallen = {id for event in events if event.kind == "fall" for id in event.pieces}
        if not fallen:
            return
        crash = next((each for each in self._all if each.side == side and seconds - each.seconds < ONE_COLLAPSE), None)
        if crash is None:
            crash = Crash(side, seconds)
            self._all.append(crash)
        crash.fallen |= fallen

    @property
    def greatest(self) -> Crash | None:
        """Of two as great, the later."""
        great = [crash for crash in reversed(self._all) if len(crash.fallen) >= GREAT]
        return max(great, key=lambda crash: len(crash.fallen), default=None)
