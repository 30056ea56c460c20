"""Watching a record of duels. Nothing is simulated: the record holds every pose."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

from sim.draw.camera import Camera
from sim.draw.colours import RED
from sim.errors import TeeterError
from sim.games.duel.duel import INSPECTION
from sim.games.duel.report import DuelRecord, DuelReport, Outcome
from sim.pieces.piece import Piece
from sim.play.record import layout_at
from sim.stack.layout import Layout
from sim.window.games.duel import cards
from sim.window.games.duel.table import (
    HOPPING_ROOM,
    READY,
    SHOWN,
    TUMBLE,
    Framing,
    aim_at_dice,
    aim_at_sides,
    draw_dice,
    draw_mats,
    draw_waiting_coins,
)
from sim.window.games.duel.verdict import Verdict
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import FLOURISH
from sim.window.ui.players import Mood, draw_face, level_of

FOOTER = 0.15
RULING_FOOTER = 0.3
"""The share of the picture's height that is left free for the playback controls; and for those with the ruling."""


@dataclass
class _Clip:
    """One duel, and its moments in the playback."""

    duel: DuelReport
    before: Outcome
    """The match or tournament up to this duel."""
    pieces: tuple[Piece, ...]
    thrown_at: float

    @cached_property
    def framings(self) -> list[Framing]:
        return [Framing.of(layout) for layout in self.layouts(self.thrown_at)]

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict(self.before.after(self.duel), self.pieces)

    def layouts(self, moment: float) -> list[Layout]:
        if moment >= self.ruled_at:
            return self.verdict.layouts(moment - self.ruled_at)
        return [layout_at(tracks, self.pieces, moment - self.begun_at) for tracks in self.duel.tracks]

    @property
    def begun_at(self) -> float:
        return self.thrown_at + READY

    @property
    def called_at(self) -> float:
        return self.begun_at + self.duel.seconds

    @property
    def ruled_at(self) -> float:
        return self.called_at if self.duel.void else self.called_at + INSPECTION


class DuelPlayback:
    def __init__(self, record: DuelRecord) -> None:
        self._pieces = tuple(record.cut())
        self._clips: list[_Clip] = []
        self.seconds = 0.0
        for outcome in record.outcomes:
            before = outcome.model_copy(update={"duels": ()})
            for duel in outcome.duels:
                clip = _Clip(duel, before, self._pieces, thrown_at=self.seconds)
                self._clips.append(clip)
                self.seconds = clip.ruled_at + FLOURISH
                before = before.after(duel)
        if not self._clips:
            raise TeeterError("this record holds no duel. Record a new game.")

    def _clip_at(self, moment: float) -> _Clip:
        begun = bisect_right(self._clips, moment, key=lambda clip: clip.thrown_at)
        return self._clips[begun - 1]

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        clip = self._clip_at(moment)
        if moment - clip.thrown_at < SHOWN:
            aim_at_dice(camera, seconds)
            return
        aim = partial(aim_at_sides, camera, clip.framings, clip.layouts(moment), seconds)
        if moment < clip.ruled_at:
            aim(footer=FOOTER)
        else:
            aim(footer=RULING_FOOTER, room_above=HOPPING_ROOM)

    def clack_volume(self, start: float, end: float) -> float:
        """Of the world's events, a record keeps only when a tower fell. So that is all there is to hear."""
        clip = self._clip_at(end)
        fell = any(start < clip.begun_at + seconds <= end for seconds, _ in clip.duel.collapses)
        return 1 if fell else 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        clip = self._clip_at(moment)
        duel = clip.duel
        since_throw = moment - clip.thrown_at
        since_ruling = moment - clip.ruled_at
        verdict = clip.verdict if since_ruling >= 0 else None
        draw_mats(canvas, clip.framings)
        draw_waiting_coins(canvas, verdict.outcome if verdict else clip.before)
        draw_dice(canvas, duel.roll, self._pieces, since_throw)
        cards.draw_names(canvas, verdict.score(canvas, since_ruling) if verdict else clip.before, duel.seats)
        for side, seat in enumerate(duel.seats):
            if level := level_of(clip.before.players[seat]):
                draw_face(canvas, side, level, verdict.mood(seat) if verdict else Mood.CONTENT)
        if since_throw >= TUMBLE:
            cards.draw_order(canvas, duel.roll, self._pieces)
        if verdict:
            verdict.draw_animals(canvas, since_ruling)
            verdict.draw_cards(canvas, since_ruling, bottom - 10)
            return
        canvas.pieces(chain(*clip.layouts(moment)))
        if moment >= clip.called_at and duel.caller is not None:
            caller = clip.before.players[duel.caller]
            canvas.notice(f"{caller}: Stop!", canvas.width / 2, bottom - 40, 28, RED, bold=True)
