"""How a duel's end is shown, live or recorded. It works from the report, and so cannot change anything."""

import math
from collections.abc import Collection
from dataclasses import replace

from sim.games.duel.report import DuelReport, Outcome
from sim.games.duel.side import LEFT
from sim.numbers import clamp
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.play.record import between, layout_at
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material
from sim.window.render.robots import Mood
from sim.window.ui import duel_cards, duel_coins
from sim.window.ui.canvas import Canvas
from sim.window.ui.contacts import draw_contacts
from sim.window.ui.flourish import draw_confetti
from sim.window.ui.marks import draw_judged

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
            draw_judged(canvas, shown, report.violations if is_judged else ())
            if is_judged and not reacting:
                draw_contacts(canvas, report.touches, layout, report.violations)

    def is_flying(self, canvas: Canvas, since: float) -> bool:
        """Whether the coin is on its way."""
        return since < duel_coins.FLIGHT and not (canvas.calm or self.report.void)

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
        duel_cards.draw_ruling(canvas, self.outcome, bottom, cheered=self.cheered, remark=self._remark)
        if winner is not None and self.is_flying(canvas, since):
            number = self.outcome.wins[winner] - 1 if self.outcome.kind == "match" else 0
            slot = duel_cards.coin_slot(canvas, side, number)
            duel_coins.draw_flight(canvas, self.outcome, slot, since, cheered=self.cheered)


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
