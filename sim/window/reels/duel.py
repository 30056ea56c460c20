"""Watching a record of duels. Nothing is simulated: the record holds every pose."""

import math
from bisect import bisect_right
from typing import NamedTuple

from sim.errors import TeeterError
from sim.games.duel.duel import INSPECTION
from sim.games.duel.record import DuelRecord
from sim.games.duel.report import DuelReport, Outcome
from sim.games.duel.tracks import pose_at
from sim.stack.layout import Layout, Placed
from sim.window.reels.reel import VERDICT_TIME
from sim.window.render.camera import Camera
from sim.window.render.colours import RED
from sim.window.ui import duel_cards, duel_table
from sim.window.ui.canvas import Canvas
from sim.window.ui.contacts import draw_contacts
from sim.window.ui.marks import draw_judged


class _Clip(NamedTuple):
    """One duel, and its moments in the reel."""

    duel: DuelReport
    before: Outcome
    """The match or tournament up to this duel."""
    thrown_at: float

    @property
    def begun_at(self) -> float:
        return self.thrown_at + duel_table.TUMBLE

    @property
    def called_at(self) -> float:
        return self.begun_at + self.duel.seconds

    @property
    def ruled_at(self) -> float:
        return self.called_at if self.duel.void else self.called_at + INSPECTION


class DuelReel:
    def __init__(self, record: DuelRecord) -> None:
        self._pieces = tuple(record.cut())
        self._clips: list[_Clip] = []
        self.seconds = 0.0
        for outcome in record.outcomes:
            before = outcome.model_copy(update={"duels": ()})
            for duel in outcome.duels:
                clip = _Clip(duel, before, thrown_at=self.seconds)
                self._clips.append(clip)
                self.seconds = clip.ruled_at + VERDICT_TIME
                before = before.after(duel)
        if not self._clips:
            raise TeeterError("this record holds no duel. Record a new game.")

    def _clip_at(self, moment: float) -> _Clip:
        begun = bisect_right(self._clips, moment, key=lambda clip: clip.thrown_at)
        return self._clips[begun - 1]

    def _sides_at(self, moment: float) -> list[Layout]:
        clip = self._clip_at(moment)
        seconds = moment - clip.begun_at
        sides = []
        for tracks in clip.duel.tracks:
            layout = tuple(Placed(piece.name, piece, pose_at(tracks[piece.name], seconds)) for piece in self._pieces)
            sides.append(layout)
        return sides

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        duel_table.aim_at_both_sides(camera, self._sides_at(moment), seconds)

    def clack_volume(self, start: float, end: float) -> float:
        """Of the world's events, a record keeps only when a tower fell. So that is all there is to hear."""
        clip = self._clip_at(end)
        fell = any(start < clip.begun_at + seconds <= end for seconds, _ in clip.duel.collapses)
        return 1 if fell else 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        clip = self._clip_at(moment)
        duel = clip.duel
        is_ruled = moment >= clip.ruled_at
        outcome = clip.before.after(duel) if is_ruled else clip.before
        for seat, layout in zip(duel.seats, self._sides_at(moment), strict=True):
            draw_judged(canvas, layout, duel.violations if is_ruled and seat == duel.caller else ())
            if is_ruled and seat == duel.caller:
                draw_contacts(canvas, duel.touches, layout, duel.violations)
        duel_table.draw_dice(canvas, duel.roll, self._pieces, since_throw=moment - clip.thrown_at)
        since_won = moment - clip.ruled_at if is_ruled and not duel.void else math.inf
        duel_table.draw_mats_and_coins(canvas, outcome, since_won)
        duel_cards.draw_names(canvas, outcome, duel.seats)
        if moment >= clip.begun_at:
            duel_cards.draw_order(canvas, duel.roll, self._pieces)
        if is_ruled:
            duel_cards.draw_ruling(canvas, duel, outcome, bottom - 10)
        elif moment >= clip.called_at and duel.caller is not None:
            canvas.notice(f"{outcome.players[duel.caller]}: Stop!", canvas.width / 2, bottom - 40, 28, RED, bold=True)
