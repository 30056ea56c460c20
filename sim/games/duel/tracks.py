"""Keeping where the animals were, so that a duel can be watched again with no physics."""

from bisect import bisect_right

from sim.games.duel.report import Track
from sim.stack.layout import Layout
from sim.stack.pose import Pose

TICKS_A_SECOND = 60
"""Fixed by the record format, whatever the simulation's tick may become."""

TENTHS = 10
"""Poses are kept to a tenth of a millimetre or degree: a fifth of a pixel in the window."""


class Tracker:
    """One side's animals. An animal gets a keyframe only when it has moved."""

    def __init__(self) -> None:
        self._tracks: dict[str, list[tuple[int, ...]]] = {}

    def shoot(self, seconds: float, layout: Layout) -> None:
        for placed in layout:
            track = self._tracks.setdefault(placed.id, [])
            if not track or any(
                abs(TENTHS * now - then) > 1 for now, then in zip(placed.pose, track[-1][1:], strict=True)
            ):
                track.append((round(seconds * TICKS_A_SECOND), *(round(TENTHS * number) for number in placed.pose)))

    def tracks(self) -> dict[str, list[tuple[int, ...]]]:
        return self._tracks


def pose_at(track: Track, seconds: float) -> Pose:
    index = bisect_right(track, round(seconds * TICKS_A_SECOND), key=lambda keyframe: keyframe[0])
    return Pose(*(number / TENTHS for number in track[max(0, index - 1)][1:]))
