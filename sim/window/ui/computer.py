"""The computer as a player that can be seen: its mood, and its hand. All of it is only a show."""

import math
from typing import Protocol

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.layout import Layout
from sim.window.render import robot_hand
from sim.window.render.camera import Camera
from sim.window.render.picture import Prop
from sim.window.render.robots import ROBOTS, Mood
from sim.window.ui.canvas import Canvas
from sim.window.ui.duel_cards import draw_face, face_centre

STARTLED = 1.5
"""It is startled by a fall for this long (s)."""

DRIFT = 3.0
SNATCH = 20.0
"""How quickly the hand closes in (1/s): on a place to hover at, and on an animal that is already in its grip."""

HOVER = 34.0
GRIP = 10.0
"""Above the centre of an animal (mm): one that it is about to take, and one that it holds."""

IN_FRONT = 4.0
"""The hand is this far before the face of its animal (mm)."""

AT_REST = (26.0, 170.0)
"""From the face, inwards and down (points)."""


class Bot(Protocol):
    """What an onlooker sees of one, in any game."""

    is_thinking: bool
    reaching_for: str | None


class Computer:
    def __init__(self, bot: Bot, level: str, side: int) -> None:
        self._bot = bot
        self._level = level
        self._side = side
        self._startled_for = 0.0
        self._goal: tuple[str | None, bool] = (None, False)
        """The animal that the hand is going to, and whether it holds that."""
        self.fingertips: Floats | None = None
        self._lag = np.zeros(3)
        """From the goal to the fingertips. It dies away, so a hand that has arrived keeps up with any animal."""

    @property
    def mood(self) -> Mood:
        if self._startled_for > 0:
            return Mood.STARTLED
        _, is_holding = self._goal
        if is_holding:
            return Mood.BUSY
        return Mood.THINKING if self._bot.is_thinking else Mood.CONTENT

    def startle(self) -> None:
        self._startled_for = STARTLED

    def update(self, seconds: float, camera: Camera, layout: Layout, holding: str | None, *, playing: bool) -> None:
        self._startled_for -= seconds
        wanted = holding or (self._bot.reaching_for if playing else None)
        animal = next((placed for placed in layout if placed.id == wanted), None)
        if animal:
            x, y, z = animal.pose.position
            above = GRIP if holding else HOVER
            goal = np.array([x, y - animal.piece.thinnest / 2 - IN_FRONT, z + above])
        else:
            x, y = face_centre(camera.size[0], self._side)
            inwards, down = AT_REST
            goal = camera.in_plane(x + (inwards if self._side == 0 else -inwards), y + down, 0)
        if self.fingertips is not None and self._goal != (wanted, bool(holding)):
            self._lag = self.fingertips - goal
        self._goal = (wanted, bool(holding))
        self._lag = self._lag * math.exp(-(SNATCH if holding else DRIFT) * seconds)
        self.fingertips = goal + self._lag

    def draw_face(self, canvas: Canvas, mood: Mood | None = None) -> None:
        draw_face(canvas, self._side, self._level, mood or self.mood)

    def draw_hand(self, canvas: Canvas) -> None:
        """On an arm that comes from behind the face."""
        if self.fingertips is None:
            return
        colour = ROBOTS[self._level].colour
        shoulder = canvas.camera.in_plane(*face_centre(canvas.width, self._side), self.fingertips[1])
        hand, arm = robot_hand.matrices(self.fingertips, shoulder)
        canvas.props += [Prop(robot_hand.hand(colour), hand), Prop(robot_hand.arm(colour), arm)]
