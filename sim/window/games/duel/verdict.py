"""How a duel's end is shown. It works from the report, and so cannot change anything."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from sim.draw.camera import Camera
from sim.draw.colours import BLUE
from sim.draw.faces import Feeling
from sim.games.duel.duel import Duel, Terms
from sim.games.duel.report import DuelReport, Outcome
from sim.games.duel.side import LEFT
from sim.numbers import clamp
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.play.record import between, landings, layout_at, smooth_layout_at
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material
from sim.window.app import App
from sim.window.games.duel import cards
from sim.window.games.duel.table import FLIGHT, HOPPING_ROOM, Framing, aim_at_crash, aim_at_sides, draw_flight
from sim.window.preferences import best_name
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import draw_confetti
from sim.window.ui.marks import draw_contacts, draw_judged
from sim.window.ui.players import Mood

FOOTER = 0.19
"""The share of the picture's height that the camera leaves to the ruling."""

HANGING = 1.0
"""An animal with more than this below it (mm) is in a hand, or falling."""

PUTTING_AWAY = 0.9
"""It is carried back to where animals wait in this time (s)."""

REACTION = 1.5
"""The animals hop, or shake their heads, for this long (s)."""

HOPS = 3
HOP = 7.0
"""The lowest animal hops this high (mm), and those above it higher."""


class Verdict:
    def __init__(
        self, outcome: Outcome, pieces: tuple[Piece, ...], people: Collection[int] = (), remark: str = ""
    ) -> None:
        """Of the outcome's last duel. `people` are the seats that no bot plays."""
        self.outcome = outcome
        self.report: DuelReport = outcome.duels[-1]
        self._remark = remark
        winner = self.report.coin_to
        person_plays = any(seat in people for seat in self.report.seats)
        self.cheered = winner is not None and (winner in people or not person_plays)
        """A coin is good news, unless the computer takes it from a person."""
        self._last = [layout_at(tracks, pieces, math.inf) for tracks in self.report.tracks]
        first = [layout_at(tracks, pieces, 0) for tracks in self.report.tracks]
        self._put_away = [_put_away(last, homes) for last, homes in zip(self._last, first, strict=True)]

    @property
    def sound(self) -> str:
        if self.report.void:
            return "oops"
        return "coin" if self.cheered else "sigh"

    def layouts(self, since: float) -> list[Layout]:
        """Of each side, this long after the ruling (s), with nothing left in the air for long."""
        share = clamp(since / PUTTING_AWAY, 0, 1)
        return [
            tuple(_on_its_way(*ends, share) for ends in zip(last, away, strict=True))
            for last, away in zip(self._last, self._put_away, strict=True)
        ]

    def mood(self, seat: int) -> Mood:
        if self.report.void:
            return Mood.STARTLED
        return Mood.GLAD if seat == self.report.coin_to else Mood.SAD

    def draw_animals(self, canvas: Canvas, since: float) -> None:
        report = self.report
        reacting = since < REACTION and not (canvas.calm or report.void)
        for seat, layout in zip(report.seats, self.layouts(since), strict=True):
            is_judged = seat == report.caller
            shown = reacting_layout(layout, since, glad=seat == report.coin_to) if reacting else layout
            feeling: Feeling = "glad" if seat == report.coin_to else "dizzy"
            draw_judged(canvas, shown, report.violations if is_judged else (), partial(_felt, feeling))
            if is_judged and not reacting:
                draw_contacts(canvas, report.touches, layout, report.violations)

    def is_flying(self, canvas: Canvas, since: float) -> bool:
        """Whether the coin is on its way."""
        return since < FLIGHT and not (canvas.calm or self.report.void)

    def score(self, canvas: Canvas, since: float) -> Outcome:
        """For the players' cards, which get the coin only as it lands."""
        if self.is_flying(canvas, since):
            return self.outcome.model_copy(update={"duels": self.outcome.duels[:-1]})
        return self.outcome

    def draw_cards(self, canvas: Canvas, since: float, bottom: float) -> None:
        winner = self.report.coin_to
        side = self.report.seats.index(winner) if winner is not None else LEFT
        if self.cheered:
            draw_confetti(canvas, since, canvas.width * (0.25 + 0.5 * side), spread=canvas.width / 4)
        cards.draw_ruling(canvas, self.outcome, bottom, cheered=self.cheered, remark=self._remark)
        if winner is not None and self.is_flying(canvas, since):
            number = self.outcome.wins[winner] - 1 if self.outcome.kind == "match" else 0
            slot = cards.coin_slot(canvas, side, number)
            draw_flight(canvas, self.outcome, slot, since, cheered=self.cheered)


def _felt(feeling: Feeling, _: str) -> Feeling:
    return feeling


def reacting_layout(layout: Layout, since: float, *, glad: bool) -> Layout:
    """Hopping for joy, or shaking their heads. Every REACTION seconds they are back as they stood."""
    wave = math.sin(math.pi * HOPS * since / REACTION)
    moved = []
    for placed in layout:
        pose = placed.pose
        if glad:
            pose = pose._replace(z=pose.z + abs(wave) * (HOP + pose.z / 9), angle=pose.angle + 5 * wave)
        else:
            pose = pose._replace(yaw=pose.yaw + 22 * wave)
        moved.append(replace(placed, pose=pose))
    return tuple(moved)


def _put_away(layout: Layout, homes: Layout) -> Layout:
    """With each animal that hangs in the air standing at the home that has most room."""
    with World(Material()) as world:
        for placed in layout:
            world.add(placed)
        hanging = [placed.id for placed in layout if world.clearance(placed.id) > HANGING]
    tidy = {placed.id: placed for placed in layout}
    for start in homes:
        if start.id in hanging:
            others = [placed.pose.position for placed in tidy.values() if placed.id != start.id]
            home = max(homes, key=lambda home: min(math.dist(home.pose.position, other) for other in others))
            tidy[start.id] = replace(start, pose=start.pose._replace(x=home.pose.x, y=home.pose.y))
    return tuple(tidy.values())


def _on_its_way(start: Placed, end: Placed, share: float) -> Placed:
    """Across first, and then down."""
    if start.pose == end.pose or share == 1:
        return end
    pose = between(start.pose, end.pose, math.sqrt(share))
    return replace(start, pose=pose._replace(z=start.pose.z + (end.pose.z - start.pose.z) * share**3))


# The greatest crash, shown again slowly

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


# After a duel that was played in the window: the verdict, a best time, and perhaps that replay

REPLAY_AFTER = 3.0
"""From the ruling (s): time to read it, and for the coin to land."""


def best_time_name(pieces: tuple[Piece, ...]) -> str:
    return best_name("duel time", pieces)


def time_taken(report: DuelReport, terms: Terms) -> float:
    """By the caller (s), not counting any wait for the other's head start."""
    caller, other = sorted(report.seats, key=lambda seat: seat != report.caller)
    return round(report.seconds - terms.wait_of(caller, other), 1)


class Aftermath:
    def __init__(self, app: App, duel: Duel, outcome: Outcome, people: Collection[int]) -> None:
        """The outcome ends with that duel. `people` are the seats that no bot plays."""
        self._app = app
        self._pieces = duel.terms.pieces
        self._report = report = outcome.duels[-1]
        self._crash = greatest_crash(report)
        self.seconds = time_taken(report, duel.terms)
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
            if self._replayed_for >= LENGTH:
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

    def aim_camera(self, camera: Camera, framings: Sequence[Framing], seconds: float, sides: Sequence[int]) -> None:
        crash = self._crash
        if crash and self.replaying and not self._app.preferences.calm:
            ends = [crash.layouts(self._report, self._pieces, since)[crash.side] for since in (0, LENGTH)]
            aim_at_crash(camera, ends, seconds)
        else:
            aim_at_sides(camera, framings, self.layouts, seconds, footer=FOOTER, room_above=HOPPING_ROOM, sides=sides)

    def draw_animals(self, canvas: Canvas) -> None:
        if not self.replaying:
            self.verdict.draw_animals(canvas, self.since)
            return
        for layout in self.layouts:
            canvas.pieces(layout, "startled")

    def draw_cards(self, canvas: Canvas) -> None:
        y = canvas.height - 52
        if self.replaying:
            canvas.notice("Crash! Once more, slowly", canvas.width / 2, y, 26, BLUE, bold=True)
            canvas.icon("snail", canvas.width / 2 - 252, y - 8, 72, BLUE)
            canvas.button("Skip", 84, y, self.skip_replay, width=144, height=72, key="space", icon="arrow-right")
            return
        self.verdict.draw_cards(canvas, self.since, canvas.height - 14 - 90 * canvas.is_narrow)
        if self._crash:
            canvas.button("Crash", 84, y, self._replay, width=144, height=72, key="space", icon="again")
