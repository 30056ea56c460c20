"""The lesson without words. It watches what the player does, and shows the one thing to do next."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from sim.draw.camera import STRAIGHT, Camera
from sim.draw.colours import BLANK, FAINT, GOLD, GREEN, RED, WHITE
from sim.games.lesson import ARRIVAL, ROLL, Lesson, Phase
from sim.numbers import clamp
from sim.pieces.animals import ANIMALS
from sim.play.assistant import BELOW, CATCH, TURN_CATCH, Assists, faces_like, turn_to_go
from sim.stack.layout import Placed
from sim.window.app import App
from sim.window.games.duel.cards import draw_order
from sim.window.games.duel.table import ROW, SHOWN, TUMBLE, aim_at_dice, draw_dice
from sim.window.input.actions import LABELS, Action, Intent
from sim.window.input.devices import Device, Devices, Kind
from sim.window.input.person import Person
from sim.window.play import PlayScreen
from sim.window.ui.advice import draw_arrow, draw_beads, draw_finger, draw_stop_button, draw_target, on_arch
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import draw_coin, draw_confetti

# Its pictures: which key or button to press for what, and how far the player has got

CARD_WIDTH = 430
CARD_HEIGHT = 132
CAP = 48
SLOT = 76
"""In points. A cap is the picture of a key, and a slot the room for one step of the lesson."""

SHOW = 1.6
"""A card shows its move again after this long (s)."""

FRAMES = 8
"""An animal on a card turns in so many pictures."""

CROSS = {Action.UP: (0, -1), Action.LEFT: (-1, 0), Action.DOWN: (0, 1), Action.RIGHT: (1, 0)}


class Step(Enum):
    TAKE = auto()
    FLIP = auto()
    TURN = auto()
    MOVE = auto()
    PUT_DOWN = auto()
    STOP = auto()


class Cue(NamedTuple):
    step: Step
    action: Action
    """What does it on the keys or a gamepad."""


def draw_cue(canvas: Canvas, cue: Cue, target: Placed | None, devices: Devices, device: Device, time: float) -> None:
    """At the foot of the page: what to press on the left, and what that does on the right."""
    x = canvas.width / 2
    y = canvas.height - CARD_HEIGHT / 2 - 10
    share = 1 if canvas.calm else min(1, 1.3 * (time / SHOW % 1))
    canvas.card(x, y, CARD_WIDTH, CARD_HEIGHT, radius=30)
    is_pressed = share > 0.2
    if cue.step is Step.MOVE:
        _draw_cross(canvas, cue.action if is_pressed else None, devices, device, x - 110, y)
    else:
        label = devices.label(device, cue.action)
        width = 170 if len(label) > 3 else 1.5 * CAP
        _draw_cap(canvas, label, x - 110, y, (width, 1.5 * CAP), device, is_pressed)
    canvas.icon("arrow-right", x + 14, y, 34, FAINT)
    if target:
        _draw_effect(canvas, cue, target, x + 116, y, share)
    else:
        _draw_stop(canvas, x + 120, y, 130)


def draw_progress(canvas: Canvas, tower: Sequence[Placed], done: int) -> None:
    """A row of the animals as they will stand, then Stop, and then the coin."""
    slots = len(tower) + 2
    xs = [canvas.width / 2 + SLOT * (slot - (slots - 1) / 2) for slot in range(slots)]
    y = 48
    canvas.card(canvas.width / 2, y, SLOT * slots + 16, SLOT + 4, radius=26)
    if done < slots:
        canvas.card(xs[done], y, SLOT - 4, SLOT - 8, WHITE, radius=18, rim=GOLD, shadow=0)
    for placed, x in zip(tower, xs, strict=False):
        _draw_animal(canvas, placed, x, y, 52)
    _draw_stop(canvas, xs[-2], y, 60)
    draw_coin(canvas, xs[-1], y, 54)
    for x in xs[:done]:
        canvas.badge("tick", x + 22, y + 22, GREEN, size=26)


def _draw_effect(canvas: Canvas, cue: Cue, target: Placed, x: float, y: float, share: float) -> None:
    if cue.step is Step.FLIP:
        canvas.portrait(target.piece, x - 16, y, 78, flipped=share > 0.5)
        canvas.icon("flip", x + 62, y - 26, 42, GREEN)
    elif cue.step is Step.TURN:
        _draw_animal(canvas, target, x - 16, y, 78, turned=round(FRAMES * share) / FRAMES)
        canvas.icon("turn-left" if cue.action is Action.ANTICLOCKWISE else "turn-right", x + 62, y - 26, 42, GREEN)
    elif cue.step is Step.MOVE:
        across, down = CROSS[cue.action]
        _draw_animal(canvas, target, x - 16 + 24 * across * (share - 0.5), y + 34 * down * (share - 0.5), 74)
        canvas.icon(f"arrow-{cue.action.name.lower()}", x + 62, y, 42, GREEN)
    else:
        is_rising = cue.step is Step.TAKE
        lift = 26 * (share if is_rising else 1 - share)
        canvas.card(x - 16, y + 52, 96, 9, BLANK, radius=4, shadow=0)
        _draw_animal(canvas, target, x - 16, y + 14 - lift, 74, turned=0 if is_rising else 1)
        canvas.icon("arrow-up" if is_rising else "arrow-down", x + 58, y, 42, GREEN)


def _draw_stop(canvas: Canvas, x: float, y: float, width: float) -> None:
    """A small picture of the button."""
    canvas.block(x, y, width, 0.6 * width, RED, radius=width / 6)
    canvas.text("STOP!", x, y - 1, round(width / 4.6), WHITE, bold=True)


def _draw_animal(canvas: Canvas, placed: Placed, x: float, y: float, size: float, turned: float = 1) -> None:
    """With this share of its angle."""
    flipped = abs(placed.pose.yaw) > 90
    angle = turned * (-placed.pose.angle if flipped else placed.pose.angle)
    canvas.portrait(placed.piece, x, y, size, angle=angle, flipped=flipped)


def _draw_cross(canvas: Canvas, pressed: Action | None, devices: Devices, device: Device, x: float, y: float) -> None:
    """As on the gamepad, or as the four keys lie."""
    for action, (across, down) in CROSS.items():
        if device.kind is Kind.GAMEPAD:
            arrow = LABELS[action.name.lower()]
            _draw_cap(canvas, arrow, x + 38 * across, y + 36 * down, (42, 42), device, action is pressed)
        else:
            row_y = y + (-27 if action is Action.UP else 27)
            label = devices.label(device, action)
            _draw_cap(canvas, label, x + 54 * across, row_y, (CAP, CAP), device, action is pressed)


def _draw_cap(
    canvas: Canvas, label: str, x: float, y: float, size: tuple[float, float], device: Device, is_pressed: bool
) -> None:
    """A key is square, and a gamepad's button round."""
    width, height = size
    radius = height / 2 - 1 if device.kind is Kind.GAMEPAD else 9
    sunk = 3 if is_pressed else 0
    canvas.block(x, y + sunk, width, height, GOLD if is_pressed else BLANK, radius=radius, thickness=6 - sunk)
    canvas.text(label, x, y + sunk - 2, round(0.42 * height), bold=True, room=width - 10)


# Its screen

HEADER = 0.13
FOOTER = 0.22
"""Shares of the picture's height, for the row of steps and for the card."""

MARGIN = 62.0
"""The camera shows this much over the target's centre, and beside an arriving animal's (mm)."""

ASIDE = 320
"""Buttons are this far to the right of the middle (points)."""

SWELL = 0.5
"""The coin grows to its full size in this time (s)."""


DICE_TIME = SHOWN + 2.6
"""The dice, and the way from each to its end of the card, are shown this long (s) before the building begins."""


class LessonScreen(PlayScreen):
    def __init__(self, app: App) -> None:
        self.lesson = Lesson()
        super().__init__(app, self.lesson)
        self._pieces = tuple(
            placed.piece for placed in sorted(self.lesson.tower, key=lambda each: ANIMALS.index(each.id))
        )
        self._thrown_at = app.clock
        self._sit_down()

    @property
    def _since_throw(self) -> float:
        return self.app.clock - self._thrown_at

    @property
    def is_playing(self) -> bool:
        return self.has_hands and self._since_throw > DICE_TIME

    @property
    def offered(self) -> str | None:
        target = self.lesson.target
        return target.id if target and not self.lesson.is_settling and self._turning(target) else None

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
        world = lesson.world
        self.person.magnet.target = lesson.target
        super().play()
        if lesson.world is not world:
            self._sit_down()
        elif (lesson.done, lesson.phase) != before:
            self.since = 0
            self.app.sound({Phase.INSPECTION: "stop", Phase.WON: "fanfare"}.get(lesson.phase, "coin"))
            self.feel("glad", world.ids[: lesson.done], seconds=math.inf if lesson.phase is Phase.WON else 0)
            if lesson.phase is Phase.WON:
                self._note_as_seen()

    def frame(self, camera: Camera, seconds: float) -> None:
        if self._since_throw < DICE_TIME:
            aim_at_dice(camera, seconds)
            return
        camera.turn_to(STRAIGHT, seconds)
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
        if not self.is_playing:
            return None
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
        pose = self.person.world.placed(target.id).pose
        if not faces_like(pose, target.pose):
            return Cue(Step.FLIP, Action.FLIP)
        turn = turn_to_go(pose, target.pose)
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
            super().press(button)
        return True  # A miss must not turn the table.

    def scroll(self, notches: float) -> bool:
        self.controls.scroll(notches)
        return True

    def act(self, intent: Intent) -> bool:
        """The keys take only the animal whose turn it is."""
        target = self.lesson.target
        if target is None or not (self.is_playing and self.controls.people):
            return False
        self.person.chosen = target.id
        is_used = self.controls.act(intent)
        self.person.chosen = None
        return is_used

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        lesson = self.lesson
        if lesson.phase is not Phase.WON:
            canvas.button("Skip", canvas.width - 56, 48, self.back, width=84, height=72, icon="skip")
        if self._since_throw < DICE_TIME:
            self._draw_dice(canvas)
            return
        self.draw_table(canvas)
        if not canvas.is_narrow:
            draw_order(canvas, ROLL, self._pieces, 70)
        further = {Phase.INSPECTION: 1, Phase.WON: 2}.get(lesson.phase, 0)
        draw_progress(canvas, lesson.tower, lesson.done + further)
        if lesson.phase is Phase.WON:
            self._draw_end(canvas)
        elif lesson.phase is Phase.INSPECTION:
            canvas.icon("eye", _aside(canvas), canvas.height / 2, 120)
        elif self.controls.people:
            self._draw_help(canvas)

    def _draw_dice(self, canvas: Canvas) -> None:
        """The big one leads to the foot of the card, and the small one to its head."""
        draw_dice(canvas, ROLL, self._pieces, min(SHOWN, self._since_throw))
        if self._since_throw > TUMBLE:
            x = canvas.width / 2
            draw_order(canvas, ROLL, self._pieces, x)
            for side, y, size in ((-1, 198, 50), (1, 58, 36)):
                draw_beads(canvas, canvas.on_screen((50 * side, ROW + 20, 40)), (x + 84 * side, y))
                canvas.icon("die", x + 90 * side, y, size)

    def draw_assists(self, canvas: Canvas, person: Person) -> None:
        target = self.lesson.target
        if target and not self.lesson.is_settling:
            draw_target(canvas, person, target, arrow=self.controls.device_of(person).kind is not Kind.MOUSE)

    def _draw_help(self, canvas: Canvas) -> None:
        target = self.lesson.target
        device = self.controls.device_of(self.person)
        cue = self.cue
        if cue and device.kind is not Kind.MOUSE:
            draw_cue(canvas, cue, target, self.app.devices, device, self.since)
        self.draw_handle(canvas)
        if target is None:
            with canvas.for_players():
                draw_stop_button(canvas, self.person, _aside(canvas), canvas.height / 2, self.person.call_stop)
            draw_arrow(canvas, _aside(canvas), canvas.height / 2 - 46)
        elif cue and device.kind is Kind.MOUSE and not self.controls.is_dragging:
            self._draw_finger(canvas, target)

    def _draw_finger(self, canvas: Canvas, target: Placed) -> None:
        """It taps the knob that is needed, or else shows the drag."""
        turning = self._turning(target)
        wanted = turning and turning.step.name.capitalize()
        if knob := next((button for button in canvas.buttons if button.label == wanted), None):
            draw_finger(canvas, knob.x + 14, knob.y + 10)
        elif target.id in self.person.world:
            time = 0.3 if canvas.calm else self.since / (2 * SHOW) % 1
            start = canvas.on_screen(self.person.world.placed(target.id).pose.position)
            x, y = on_arch(start, canvas.on_screen(target.pose.position), clamp(2 * time - 0.6, 0, 1))
            draw_finger(canvas, x, y, pressing=0.15 < time < 0.9)

    def _draw_end(self, canvas: Canvas) -> None:
        x = canvas.width / 2
        y = canvas.height - 76
        grown = 1 if canvas.calm else min(1, self.since / SWELL)
        draw_coin(canvas, _aside(canvas) - 40, canvas.height / 2, 40 + 40 * round(4 * grown))
        draw_confetti(canvas, self.since, x, spread=x)
        canvas.button("Play", x, y, self.app.go_home, width=200, height=112, colour=GREEN, icon="play")
        canvas.button("Again", x - 190, y, self._again, width=112, height=112, icon="again")

    def _again(self) -> None:
        self.app.show(LessonScreen(self.app))


def _aside(canvas: Canvas) -> float:
    return min(canvas.width / 2 + ASIDE, canvas.width - 100)
