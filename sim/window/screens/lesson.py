"""The lesson without words. It watches what the player does, and shows the one thing to do next."""

from functools import partial

import numpy as np

from sim.draw.camera import Camera
from sim.draw.palette import BLUE, GREEN
from sim.games.lesson import ARRIVAL, Lesson, Phase
from sim.play.assistant import BELOW, CATCH, TURN_CATCH, Assists, turn_to_go
from sim.stack.layout import Placed
from sim.window.app import App
from sim.window.input.actions import Action, Intent
from sim.window.input.devices import Kind
from sim.window.play import PlayScreen
from sim.window.ui.advice import draw_arrow, draw_finger, draw_stop_button, draw_target, on_arch
from sim.window.ui.canvas import Canvas
from sim.window.ui.flourish import draw_coin, draw_confetti
from sim.window.ui.lesson_cards import SHOW, Cue, Step, draw_cue, draw_progress, turn_icon
from sim.window.ui.marks import draw_world

HEADER = 0.13
FOOTER = 0.25
"""Shares of the picture's height, for the row of steps and for the card."""

MARGIN = 50.0
"""The camera shows this much over the target's centre, and beside an arriving animal's (mm)."""

ASIDE = 320
"""Buttons are this far to the right of the middle (points)."""

SWELL = 0.5
"""The coin grows to its full size in this time (s)."""


class LessonScreen(PlayScreen):
    def __init__(self, app: App) -> None:
        self.lesson = Lesson()
        super().__init__(app, self.lesson)
        self._sit_down()

    def _sit_down(self) -> None:
        self.seat_person(Assists(ghost=False, bottom=False, hints=False))
        self.person.magnet.turns_it = False

    @property
    def has_hands(self) -> bool:
        return self.lesson.phase is not Phase.WON

    @property
    def unfinished(self) -> bool:
        """Nothing is lost by leaving it."""
        return False

    def play(self) -> None:
        lesson = self.lesson
        before = (lesson.done, lesson.phase)
        self.person.magnet.target = lesson.target
        super().play()
        if lesson.world is not self.person.world:
            self._sit_down()
        elif (lesson.done, lesson.phase) != before:
            self.since = 0
            self.app.sound({Phase.INSPECTION: "stop", Phase.WON: "fanfare"}.get(lesson.phase, "coin"))
            if lesson.phase is Phase.WON:
                self._note_as_seen()

    def frame(self, camera: Camera, seconds: float) -> None:
        highest = self.lesson.target or self.lesson.tower[-1]
        side = ARRIVAL + MARGIN
        points = np.array([(-side, 0, 0), (side, 0, 0), (0, 0, highest.pose.z + MARGIN)])
        camera.glide_to_show(points, seconds, HEADER, FOOTER)

    def _note_as_seen(self) -> None:
        self.app.memory.change(lesson_seen=True)

    def back(self) -> None:
        self._note_as_seen()
        self.app.go_home()

    @property
    def cue(self) -> Cue | None:
        """None while there is only something to watch."""
        person = self.person
        target = self.lesson.target
        if target is None:
            return Cue(Step.STOP, Action.STOP) if self.lesson.phase is Phase.BUILT else None
        if not person.busy:
            return None if self.lesson.is_settling else Cue(Step.TAKE, Action.TAKE)
        if not person.carrying:
            return None
        if person.holding != target.id or person.magnet.has_it:
            return Cue(Step.PUT_DOWN, Action.TAKE)
        return self._turning(target) or self._moving(target)

    def _turning(self, target: Placed) -> Cue | None:
        if target.id not in self.person.world:
            return None
        turn = turn_to_go(self.person.world.placed(target.id).pose, target.pose)
        if abs(turn) <= TURN_CATCH:
            return None
        return Cue(Step.TURN, Action.ANTICLOCKWISE if turn > 0 else Action.CLOCKWISE)

    def _moving(self, target: Placed) -> Cue:
        """Up, then across, and then down."""
        pose = self.person.world.placed(target.id).pose
        across = target.pose.x - pose.x
        if pose.z < target.pose.z - BELOW / 2:
            return Cue(Step.MOVE, Action.UP)
        if abs(across) > CATCH / 2:
            return Cue(Step.MOVE, Action.RIGHT if across > 0 else Action.LEFT)
        return Cue(Step.MOVE, Action.DOWN)

    # Input

    def press(self, button: str) -> bool:
        if self.lesson.target:
            self.controls.press(button)
        return True  # A miss must not turn the table.

    def scroll(self, notches: float) -> bool:
        self.controls.scroll(notches)
        return True

    def act(self, intent: Intent) -> bool:
        """The keys take only the animal whose turn it is."""
        target = self.lesson.target
        if target is None:
            return False
        self.person.chosen = target.id
        is_used = self.controls.act(intent)
        self.person.chosen = None
        return is_used

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        lesson = self.lesson
        cue = self.cue
        device = self.controls.device_of(self.person)
        draw_world(canvas, self.person.world, self.controls if lesson.target else None)
        if lesson.target and not lesson.is_settling:
            draw_target(canvas, self.person, lesson.target, arrow=device.kind is not Kind.MOUSE)
        further = {Phase.INSPECTION: 1, Phase.WON: 2}.get(lesson.phase, 0)
        draw_progress(canvas, lesson.tower, lesson.done + further)
        if lesson.phase is Phase.WON:
            self._draw_end(canvas)
            return
        canvas.button("Skip", canvas.width - 56, 48, self.back, width=84, height=72, icon="skip")
        if lesson.phase is Phase.INSPECTION:
            canvas.icon("eye", canvas.width / 2 + ASIDE, canvas.height / 2, 120)
        if cue:
            draw_cue(canvas, cue, lesson.target, self.app.devices, device, self.since)
        if lesson.phase is Phase.BUILT:
            self._draw_stop(canvas)
        elif lesson.target and device.kind is Kind.MOUSE:
            self._draw_for_mouse(canvas, lesson.target, cue)

    def _draw_stop(self, canvas: Canvas) -> None:
        """As it is in a duel."""
        x = canvas.width / 2 + ASIDE
        y = canvas.height / 2
        draw_stop_button(canvas, self.person, x, y)
        draw_arrow(canvas, x, y - 46, self.since)

    def _draw_for_mouse(self, canvas: Canvas, target: Placed, cue: Cue | None) -> None:
        """A finger that shows the drag, and a button for a mouse that has no wheel."""
        person = self.person
        if cue and cue.step is Step.TAKE and target.id in person.world:
            time = 0.3 if canvas.calm else self.since / (2 * SHOW) % 1
            share = min(1, max(0, 2 * time - 0.6))
            start = canvas.on_screen(person.world.placed(target.id).pose.position)
            x, y = on_arch(start, canvas.on_screen(target.pose.position), share)
            draw_finger(canvas, x, y, pressing=0.15 < time < 0.9)
        turning = self._turning(target)
        if turning and person.last_held == target.id:
            turn = partial(self.controls.hold, person, turning.action)
            x = canvas.width / 2 + ASIDE
            canvas.button(
                "Turn", x, canvas.height - 76, turn, width=112, height=112, colour=BLUE, icon=turn_icon(turning)
            )

    def _draw_end(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height - 76
        grown = 1 if canvas.calm else min(1, self.since / SWELL)
        draw_coin(canvas, x + ASIDE - 40, canvas.height / 2, 40 + 40 * round(4 * grown))
        draw_confetti(canvas, self.since, x, spread=x)
        canvas.button("Play", x, y, self.app.go_home, width=200, height=112, colour=GREEN, icon="play")
        canvas.button("Again", x - 190, y, self._again, width=112, height=112, icon="again")

    def _again(self) -> None:
        self.app.show(LessonScreen(self.app))
