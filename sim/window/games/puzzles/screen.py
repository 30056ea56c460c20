"""Playing a puzzle."""

import math
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.draw.camera import Camera
from sim.draw.colours import GREEN, ORANGE
from sim.files.tables import Table
from sim.games.puzzles.collection import Entry
from sim.games.puzzles.game import Phase, PuzzleGame, steady_enough
from sim.games.puzzles.puzzle import Puzzle
from sim.games.registry import Mode
from sim.jobs.pools import Job
from sim.pieces.piece import Piece
from sim.play.assistant import Assists
from sim.play.hints import Press
from sim.window.album import Unfinished
from sim.window.app import App
from sim.window.games.puzzles.goal import ROW, SIDE_CARD, draw_goal, draw_marks, draw_star_rule, extent, has_side_card
from sim.window.input.actions import Action, Intent
from sim.window.play import PlayScreen
from sim.window.ui.advice import Tray, beside_tray, draw_arrow, draw_hint_button
from sim.window.ui.canvas import Canvas, OnPress
from sim.window.ui.cheering import draw_confetti
from sim.window.ui.legend import draw_legend

HEADER = 0.2
FOOTER = 0.19
"""Shares of the picture's height, for the goal and for the buttons."""

EDGE = 40
"""Kept free at either side (points), besides what the side card takes."""


class Ways(NamedTuple):
    """Out of a puzzle."""

    to_gallery: OnPress
    to_next: OnPress


class Saved(Table):
    file: str
    """A bundled name, or a whole path."""
    name: str
    """That its stars are kept under. It tells whether the file has changed."""
    used_hint: bool


class PuzzleScreen(PlayScreen):
    mode = Mode.PUZZLES

    def __init__(self, app: App, puzzle: Puzzle, entry: Entry, ways: Ways, saved: Unfinished | None = None) -> None:
        super().__init__(app)
        self._entry = entry
        self._ways = ways
        self.backdrop = "river" if puzzle.scenario.expect.off_table else "room"
        self._rests = 0
        """How often all has come to rest."""
        self._begin(puzzle)
        self._extent = extent(self.game)
        if saved and (so_far := Saved.read(saved.game)).name == entry.name:
            self.game.take_up(saved.layout)
            self.game.used_hint = so_far.used_hint

    @property
    def progress(self) -> object:
        return (self._rests, self.game.used_hint) if self.has_hands and self.game.can_undo else None

    def set_aside(self) -> Unfinished:
        path = self._entry.path
        file = path.stem if self._entry.is_ours else str(path.absolute())
        return Unfinished(Saved(file=file, name=self._entry.name, used_hint=self.game.used_hint), (), self.game.rested)

    def _begin(self, puzzle: Puzzle) -> None:
        self.game = PuzzleGame(puzzle)
        self.tables = [self.game]
        self.since = 0.0
        self._tray = Tray([])
        self._steadiness: Job[bool] | None = None
        self._feelings.clear()
        self.seat_person()

    def seat_person(self, assists: Assists | None = None, seat: int = 0) -> None:
        super().seat_person(assists, seat)
        self._wanted: Piece | None = None
        """From the tray, while the last piece is still being put down."""

    @property
    def has_hands(self) -> bool:
        return self.game.phase is not Phase.WON

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self._steadiness and self._steadiness.is_done:
            self.game.is_steady = self._steadiness.result
            self._steadiness = None
            self.app.memory.beats_best(self._entry.name, self.game.stars)
            self.app.sound("coin", self.game.is_steady)

    def play(self) -> None:
        game = self.game
        if self.person.busy:
            game.end_trial()
        elif self._wanted and any(placed.piece == self._wanted for placed in game.tray):
            self._give(self._wanted)
        had_failed = game.has_failed
        was_missed = game.verdict.missed
        was_at_rest = game.at_rest
        world = game.world
        super().play()
        self._rests += game.at_rest and not was_at_rest
        if game.world is not world:
            self.sit_down_again()
        if game.drawing_out:
            self.person.go_to_depth(game.drawing_out.y)
        if not self.has_hands:
            self._win()
        elif game.has_failed and not had_failed:
            self.app.sound("sigh")
        elif game.verdict.missed < was_missed:
            self.app.sound("coin", 0.5)

    def _win(self) -> None:
        self.since = 0
        self.app.sound("fanfare")
        self.app.memory.beats_best(self._entry.name, self.game.stars)
        self._steadiness = Job(partial(steady_enough, self.game.world.layout(), self.game.puzzle))
        self.feel("glad", self.game.world.ids, seconds=math.inf)
        self.app.browsing = False
        self.app.focus = None

    def frame(self, camera: Camera, seconds: float) -> None:
        game = self.game
        if game.phase is Phase.TRIAL:
            return
        layout = [game.world.placed(id) for id in game.world.ids]
        points = np.vstack([self._extent, *(placed.corners for placed in layout if placed.pose.z > 0)])
        left_edge = EDGE
        right_edge = EDGE + SIDE_CARD if has_side_card(game) else EDGE
        page_width, _ = camera.size
        scale = np.ptp(points[:, 0]) / (page_width - left_edge - right_edge)  # In mm for each point.
        edges = [(points[:, 0].min() - scale * left_edge, 0, 0), (points[:, 0].max() + scale * right_edge, 0, 0)]
        camera.glide_to_show(np.vstack([points, edges]), seconds, HEADER, FOOTER)

    # Input

    def act(self, intent: Intent) -> bool:
        """With no piece chosen, an empty hand takes the one that the hint shows, or else the first of the tray."""
        person = self.person
        if not (self.has_hands and self.controls.people):
            return False
        takes = intent.action is Action.TAKE and not person.busy
        if takes and person.chosen is None:
            hint = self.person.assistant.hint
            if hint and hint.target.id in person.world:
                person.chosen = hint.target.id
            elif self.game.tray:
                self._give(hint.target.piece if hint else self.game.tray[0].piece)
                return True
        is_used = self.controls.act(intent)
        if takes:
            person.chosen = None
        return is_used

    def back(self) -> None:
        if self.progress is not None:
            self.app.pause()
        else:
            self._ways.to_gallery()

    # What the buttons do

    def _give(self, piece: Piece) -> None:
        """Once the hand is free. Another piece from the tray that it is carrying goes back there."""
        held = self.person.in_hand
        if held and self.person.carrying:
            if held.piece == piece or held.id not in self.game.puzzle.given:
                return
            self.game.put_back(held.id)
        elif self.person.busy:
            self._wanted = piece
            return
        self._wanted = None
        self.controls.hand_over(self.person, self.game.give(piece))

    def _again(self) -> None:
        before = self.person.assistant
        self._begin(self.game.puzzle)
        self.person.assistant.wants_hints = before.advice is Press.AGAIN
        self.person.assistant.only_shows = before.only_shows
        self.app.browsing = False

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        game = self.game
        is_illegal = game.has_failed and game.puzzle.scenario.expect.legal
        violations = game.verdict.ruling.violations if is_illegal else ()
        is_judged = game.phase is Phase.TRIAL or not game.puzzle.trial  # After a trial, the build is back as it was.
        canvas.table_matrix = self.controls.picker.table_matrix
        draw_marks(canvas, game, self._extent[:, 0].min(), self._extent[:, 0].max())
        self.draw_table(canvas, violations=violations if is_judged else ())
        draw_goal(canvas, game)
        if not canvas.is_narrow:
            canvas.notice(game.puzzle.scenario.name, 0, 30, 17, bold=True, room=180)
        if game.phase is Phase.WON:
            self._draw_end(canvas)
            return
        if not canvas.is_narrow:
            draw_star_rule(canvas, game, canvas.width - 96, ROW, 40)
        self._draw_words(canvas, violations[0].message if violations else "")
        for person in self.controls.people:
            with canvas.for_players():
                self._draw_tray(canvas)
                self._draw_buttons(canvas)
            draw_legend(canvas, self.controls, person, canvas.width / 2, has_buttons=True)
        canvas.button(
            "Puzzles", *beside_tray(canvas, 1, 1), self._ways.to_gallery, width=76, height=76, key="p", icon="puzzle"
        )
        self.draw_handle(canvas)

    def _draw_words(self, canvas: Canvas, fault: str) -> None:
        game = self.game
        table = game.puzzle.scenario.puzzle
        notice = partial(canvas.notice, x=canvas.width / 2, y=ROW + 70, size=18)
        if game.has_failed:
            unmet = (f"{part.kind.value}!" for part in game.parts if not game.verdict.meets(part))
            notice(f"Not yet. {fault or next(unmet, 'It does not keep still.')}", colour=ORANGE, bold=True)
        elif table and table.about:
            notice(table.about)

    def _draw_tray(self, canvas: Canvas) -> None:
        game = self.game
        pieces = [placed.piece for placed in game.tray]
        if pieces != self._tray.pieces:
            self._tray = Tray(pieces)
        hint = self.person.assistant.hint
        suggested = None
        if hint and hint.target.id not in self.person.world:
            suggested = hint.target.piece
        elif pieces and not (hint or game.can_undo or game.to_take_out):
            suggested = pieces[0]
        self._tray.draw(canvas, self._give, suggested)

    def _draw_buttons(self, canvas: Canvas) -> None:
        button = partial(canvas.button, width=76, height=76)
        places = {Press.UNDO: beside_tray(canvas, 0), Press.AGAIN: beside_tray(canvas, 0, 1)}
        button("Undo", *places[Press.UNDO], self.undo, key="u", icon="undo")
        button("Again", *places[Press.AGAIN], self._again, key="n", icon="again")
        draw_hint_button(canvas, self.person, *beside_tray(canvas, 1))
        if isinstance(advice := self.person.assistant.advice, Press):
            x, y = places[advice]
            draw_arrow(canvas, x, y - 38)

    def _draw_end(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height - 60
        draw_confetti(canvas, self.since, x, spread=x)
        stars_at = (x, y - 130) if canvas.is_narrow else (x - 220, y - 10)
        left = x - 110 if canvas.is_narrow else x + 50
        draw_star_rule(canvas, self.game, *stars_at, 64)
        if not (self.game.is_steady or self._steadiness):
            canvas.notice("Build it steadier, for one more star.", x, ROW + 70, 18, bold=True)
        button = partial(canvas.button, y=y, width=96, height=96)
        has_seat = self.app.is_host or self.controls.people
        # The player's own puzzles are files, which are the host's to open.
        with canvas.for_players() if has_seat and self._entry.is_ours else nullcontext():
            button("Next", left, on_press=self._ways.to_next, width=220, colour=GREEN, size=30, icon="arrow-right")
        with canvas.for_players() if has_seat else nullcontext():
            button("Again", left + 175, on_press=self._again, key="n", icon="again")
        button("Puzzles", left + 285, on_press=self._ways.to_gallery, key="p", icon="puzzle")
