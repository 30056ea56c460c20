"""What follows a duel that was played in the window: the verdict, a best time, and perhaps a replay."""

from collections.abc import Collection, Sequence

from sim.draw.camera import Camera
from sim.draw.palette import BLUE
from sim.games.duel.duel import Duel
from sim.games.duel.report import Outcome
from sim.pieces.piece import Piece
from sim.stack.layout import Layout
from sim.window.app import App
from sim.window.preferences import best_name
from sim.window.render.robots import Mood
from sim.window.ui import duel_replay
from sim.window.ui.canvas import Canvas
from sim.window.ui.duel_table import HOPPING_ROOM, Framing, aim_at_both_sides, aim_at_crash
from sim.window.ui.duel_verdict import FOOTER, Verdict

REPLAY_AFTER = 3.0
"""From the ruling (s): time to read it, and for the coin to land."""


def best_time_name(pieces: tuple[Piece, ...]) -> str:
    return best_name("duel time", pieces)


class Aftermath:
    def __init__(self, app: App, duel: Duel, outcome: Outcome, people: Collection[int]) -> None:
        """The outcome ends with that duel. `people` are the seats that no bot plays."""
        self._app = app
        self._pieces = duel.terms.pieces
        self._report = report = outcome.duels[-1]
        self._crash = duel_replay.greatest_crash(report)
        self.seconds = report.seconds if duel.caller is None else round(report.seconds - duel.waits[duel.caller], 1)
        """That the caller took, not counting any wait for the other's head start."""
        is_timed = bool(report.legal) and report.caller in people
        self.is_best = is_timed and app.memory.beats_best(
            best_time_name(self._pieces), self.seconds, less_is_better=True
        )
        remark = f"{self.seconds:.1f} s" if report.legal else ""
        self.verdict = Verdict(outcome, self._pieces, people, f"{remark}: a best time!" if self.is_best else remark)
        self.since = 0.0
        """The ruling (s)."""
        self._replay_is_due = self._crash is not None and not app.preferences.calm
        self._replayed_for: float | None = None
        """In seconds, while the replay runs."""
        app.sound(self.verdict.sound)

    @property
    def replaying(self) -> bool:
        return self._replayed_for is not None

    def update(self, seconds: float) -> None:
        self.since += seconds
        if self._crash and self._replayed_for is not None:
            before = self._crash.moment(self._replayed_for)
            self._replayed_for += seconds
            if before < self._crash.seconds <= self._crash.moment(self._replayed_for):
                self._app.sound("crash")
            if self._replayed_for >= duel_replay.LENGTH:
                self.skip_replay()
        elif self._replay_is_due and self.since >= REPLAY_AFTER:
            self._replay()

    def _replay(self) -> None:
        self._replay_is_due = False
        self._replayed_for = 0.0

    def skip_replay(self) -> None:
        self._replay_is_due = False
        self._replayed_for = None

    @property
    def layouts(self) -> list[Layout]:
        if self._crash and self._replayed_for is not None:
            return self._crash.layouts(self._report, self._pieces, self._replayed_for)
        return self.verdict.layouts(self.since)

    def mood(self, seat: int) -> Mood:
        return Mood.STARTLED if self.replaying else self.verdict.mood(seat)

    def aim_camera(self, camera: Camera, framings: Sequence[Framing], seconds: float) -> None:
        crash = self._crash
        if crash and self.replaying and not self._app.preferences.calm:
            ends = [crash.layouts(self._report, self._pieces, since)[crash.side] for since in (0, duel_replay.LENGTH)]
            aim_at_crash(camera, ends, seconds)
        else:
            aim_at_both_sides(camera, framings, self.layouts, seconds, footer=FOOTER, headroom=HOPPING_ROOM)

    def draw_animals(self, canvas: Canvas) -> None:
        if not self.replaying:
            self.verdict.draw_animals(canvas, self.since)
            return
        for layout in self.layouts:
            canvas.pieces(layout)

    def draw_cards(self, canvas: Canvas) -> None:
        y = canvas.height - 52
        if self.replaying:
            canvas.notice("Crash! Once more, slowly", canvas.width / 2, y, 26, BLUE, bold=True)
            canvas.icon("snail", canvas.width / 2 - 252, y - 8, 72, BLUE)
            canvas.button("Skip", 84, y, self.skip_replay, width=144, height=72, key="space", icon="next")
            return
        self.verdict.draw_cards(canvas, self.since, canvas.height - 14)
        if self._crash:
            canvas.button("Crash", 84, y, self._replay, width=144, height=72, key="space", icon="again")
