"""Playing a puzzle."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.games.puzzles.game import Game, Phase
from sim.games.puzzles.hint import GoBack
from sim.games.puzzles.puzzle import Puzzle
from sim.pieces.piece import Piece
from sim.window.app import App, Screen
from sim.window.input.actions import ARROWS, LETTERS, Action, Intent
from sim.window.input.controls import Controls
from sim.window.input.puzzle_assistant import PuzzleAssistant
from sim.window.render.colours import GREEN
from sim.window.render.picture import table_matrix
from sim.window.sound import impact_volume
from sim.window.ui import tray
from sim.window.ui.advice import draw_advice, draw_arrow, draw_hint_button
from sim.window.ui.canvas import Canvas, OnPress
from sim.window.ui.flourish import draw_confetti
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import Overlay, draw_world
from sim.window.ui.puzzle_card import ROW, SIDE_CARD, draw_goal, draw_star_rule, has_side_card
from sim.window.ui.puzzle_scene import draw_marks, extent
from sim.window.ui.wood import ORANGE

HEADER = 0.2
FOOTER = 0.19
"""Shares of the picture's height, for the goal and for the buttons."""

EDGE = 70
"""Kept free at either side (points), besides what the tray and the side card take."""


class Ways(NamedTuple):
    """Out of a puzzle."""

    to_gallery: OnPress
    to_next: OnPress


class PuzzleScreen(Screen):
    def __init__(self, app: App, puzzle: Puzzle, best_name: str, ways: Ways) -> None:
        super().__init__(app)
        self._best_name = best_name
        self._ways = ways
        self._overlay = Overlay()
        self._begin(puzzle)
        self._extent = extent(self.game)

    def _begin(self, puzzle: Puzzle, *, wants_hints: bool = False) -> None:
        self.game = Game(puzzle)
        self._tray = tray.Tray([])
        self._since = 0.0
        """It was begun, or won (s)."""
        self._enter_world(wants_hints=wants_hints)

    def _enter_world(self, *, wants_hints: bool) -> None:
        """Whenever the sandbox has made a new one."""
        self.controls = Controls(self.app.devices, self.app.camera)
        self.person = self.controls.join(LETTERS, ARROWS)
        self.person.world = self.game.sandbox.world
        self.person.out_of_bounds = frozenset(placed.id for placed in self.game.puzzle.to_leave)
        self.person.wants_hints = wants_hints
        self._wanted: Piece | None = None
        """From the tray, while the last piece is still being put down."""
        self.assistant = PuzzleAssistant(self.person, self.game, ghost=self.app.preferences.left.assists.ghost)

    @property
    def has_hands(self) -> bool:
        return self.game.phase is not Phase.WON

    @property
    def worth_keeping(self) -> bool:
        return self.has_hands and self.game.sandbox.can_undo

    @property
    def pace(self) -> float:
        return 1

    def update(self, seconds: float) -> None:
        self._since += seconds

    def tick(self) -> None:
        game = self.game
        if game.phase is Phase.WON:
            return
        if self.person.busy:
            game.end_trial()
        elif self._wanted and any(placed.piece == self._wanted for placed in game.tray):
            self._give(self._wanted)
        had_failed = game.has_failed
        was_missed = game.verdict.missed
        game.tick(self.person.steer(game.sandbox.hand.touching))
        if game.drawing_out:
            self.person.go_to_depth(game.drawing_out.y)
        self.app.sound("clack", impact_volume(game.events))
        if game.phase is Phase.BUILDING:
            self.assistant.tick()
        if not self.has_hands:
            self._win()
        elif game.has_failed and not had_failed:
            self.app.sound("sigh")
        elif game.verdict.missed < was_missed:
            self.app.sound("coin", 0.5)

    def _win(self) -> None:
        self._since = 0
        self.app.sound("fanfare")
        self.app.memory.beats_best(self._best_name, self.game.stars)
        self.app.browsing = False
        self.app.focus = None

    def aim_camera(self, seconds: float) -> None:
        game = self.game
        self.controls.picker.table_matrix = table_matrix(game.world.table)
        if self.controls.with_mouse or game.phase is Phase.TRIAL:
            return
        layout = [game.world.placed(id) for id in game.world.ids]
        points = np.vstack([self._extent, *(placed.corners for placed in layout if placed.pose.z > 0)])
        columns = math.ceil(min(len(game.puzzle.given), tray.PIECES_A_PAGE) / tray.ROWS)
        left_edge = EDGE / 2 + columns * tray.SPACING if columns else EDGE
        right_edge = EDGE + SIDE_CARD if has_side_card(game) else EDGE
        page_width, _ = self.app.camera.size
        scale = np.ptp(points[:, 0]) / (page_width - left_edge - right_edge)  # In mm for each point.
        edges = [(points[:, 0].min() - scale * left_edge, 0, 0), (points[:, 0].max() + scale * right_edge, 0, 0)]
        self.app.camera.glide_to_show(np.vstack([points, edges]), seconds, HEADER, FOOTER)

    # Input

    def press(self, button: str) -> bool:
        return self.has_hands and self.controls.press(button)

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.controls.scroll(notches)

    def act(self, intent: Intent) -> bool:
        """With no piece chosen, an empty hand takes the one that the hint shows, or else the first of the tray."""
        person = self.person
        if not self.has_hands:
            return False
        takes = intent.action is Action.TAKE and not person.busy
        if takes and person.chosen is None:
            hint = self.assistant.hint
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
        if self.worth_keeping:
            self.app.pause()
        else:
            self._ways.to_gallery()

    # What the buttons do

    def _give(self, piece: Piece) -> None:
        """Once the hand is free. Another piece from the tray that it is carrying goes back there."""
        held = self.assistant.in_hand
        if held and self.person.carrying:
            if held.piece == piece or held.id not in self.game.puzzle.given:
                return
            self.game.put_back(held.id)
        elif self.person.busy:
            self._wanted = piece
            return
        self._wanted = None
        self.controls.hand_over(self.person, self.game.give(piece))

    def _undo(self) -> None:
        self.game.undo()
        self._enter_world(wants_hints=self.person.wants_hints)

    def _again(self) -> None:
        self._begin(self.game.puzzle, wants_hints=self.assistant.go_back is GoBack.AGAIN)
        self.app.browsing = False

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        game = self.game
        is_building = game.phase is Phase.BUILDING
        canvas.table_matrix = self.controls.picker.table_matrix
        is_illegal = game.has_failed and game.puzzle.scenario.expect.legal
        violations = game.verdict.ruling.violations if is_illegal else ()
        is_judged = game.phase is Phase.TRIAL or not game.puzzle.trial  # After a trial, the build is back as it was.
        draw_world(canvas, game.world, self.controls if is_building else None, violations if is_judged else ())
        draw_marks(canvas, game, self._extent[:, 0].min(), self._extent[:, 0].max())
        if is_building:
            draw_advice(canvas, self.assistant)
        if self.app.shows_overlay:
            self._overlay.draw(canvas, game.world, game.sandbox.hand.holding)
        draw_goal(canvas, game)
        canvas.notice(game.puzzle.scenario.name, 0, 30, 17, bold=True, room=180)
        if game.phase is Phase.WON:
            self._draw_end(canvas)
            return
        draw_star_rule(canvas, game, canvas.width - 96, ROW, 40)
        self._draw_words(canvas, violations[0].message if violations else "")
        self._draw_tray(canvas)
        self._draw_buttons(canvas)
        draw_legend(canvas, self.controls, self.person, canvas.width / 2, has_buttons=True)

    def _draw_words(self, canvas: Canvas, fault: str) -> None:
        game = self.game
        table = game.puzzle.scenario.puzzle
        notice = partial(canvas.notice, x=canvas.width / 2, y=ROW + 70, size=16, room=canvas.width - 440)
        if game.has_failed:
            unmet = (f"{part.kind.value}!" for part in game.parts if not game.verdict.meets(part))
            notice(f"Not yet. {fault or next(unmet, 'It does not keep still.')}", colour=ORANGE, bold=True)
        elif table and table.about:
            notice(table.about)

    def _draw_tray(self, canvas: Canvas) -> None:
        game = self.game
        pieces = [placed.piece for placed in game.tray]
        if pieces != self._tray.pieces:
            self._tray = tray.Tray(pieces)
        hint = self.assistant.hint
        suggested = None
        if hint and hint.target.id not in self.person.world:
            suggested = hint.target.piece
        elif pieces and not (hint or game.sandbox.can_undo or game.to_take_out):
            suggested = pieces[0]
        self._tray.draw(canvas, self._give, suggested, self._since)

    def _draw_buttons(self, canvas: Canvas) -> None:
        middle = canvas.width / 2
        y = canvas.height - 46
        button = partial(canvas.button, width=76, height=76)
        places = {GoBack.UNDO: middle - 284, GoBack.AGAIN: middle - 372}
        button("Undo", places[GoBack.UNDO], y, self._undo, key="u", icon="undo")
        button("Again", places[GoBack.AGAIN], y, self._again, key="n", icon="again")
        draw_hint_button(canvas, self.assistant, middle + 284, y)
        button("Puzzles", middle + 372, y, self._ways.to_gallery, key="p", icon="puzzle")
        if self.assistant.go_back:
            draw_arrow(canvas, places[self.assistant.go_back], y - 38, self._since)

    def _draw_end(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height - 60
        draw_confetti(canvas, self._since, x, spread=x)
        draw_star_rule(canvas, self.game, x - 220, y - 10, 64)
        canvas.button("Next", x + 50, y, self._ways.to_next, width=220, height=96, colour=GREEN, size=30, icon="next")
        canvas.button("Again", x + 225, y, self._again, width=96, height=96, key="n", icon="again")
        canvas.button("Puzzles", x + 335, y, self._ways.to_gallery, width=96, height=96, key="p", icon="puzzle")
