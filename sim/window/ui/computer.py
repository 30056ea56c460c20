"""The computer as a player that can be seen: its mood, and its hand. All of it is only a show."""

import math
from typing import Any

import numpy as np

from sim.draw.camera import Camera
from sim.draw.picture import Prop
from sim.pieces.piece import Floats
from sim.play.bots import Bot
from sim.play.table import Tabletop
from sim.window.render import robot_hand, robots
from sim.window.render.robots import ROBOTS, Mood
from sim.window.ui.canvas import Canvas

NAMES_ROW = 42
"""In points from the top."""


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


class Computer:
    def __init__(self, bot: Bot[Any], level: str, table: Tabletop, side: int = 0) -> None:
        self._bot = bot
        self._table = table
        self._level = level
        self.side = side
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

    def notice_falls(self) -> None:
        if any(event.kind == "fall" for event in self._table.events):
            self._startled_for = STARTLED

    def update(self, seconds: float, camera: Camera, *, playing: bool) -> None:
        self._startled_for -= seconds
        holding = self._bot.holding
        wanted = holding or (self._bot.reaching_for if playing else None)
        animal = next((placed for placed in self._table.world.layout() if placed.id == wanted), None)
        if animal:
            x, y, z = animal.pose.position
            above = GRIP if holding else HOVER
            goal = np.array([x, y - animal.piece.thinnest / 2 - IN_FRONT, z + above])
        else:
            x, y = face_centre(camera.size[0], self.side)
            inwards, down = AT_REST
            goal = camera.in_plane(x + (inwards if self.side == 0 else -inwards), y + down, 0)
        if self.fingertips is not None and self._goal != (wanted, bool(holding)):
            self._lag = self.fingertips - goal
        self._goal = (wanted, bool(holding))
        self._lag = self._lag * math.exp(-(SNATCH if holding else DRIFT) * seconds)
        self.fingertips = goal + self._lag

    def draw_face(self, canvas: Canvas, mood: Mood | None = None) -> None:
        draw_face(canvas, self.side, self._level, mood or self.mood)

    def draw_hand(self, canvas: Canvas) -> None:
        """On an arm that comes from behind the face."""
        if self.fingertips is None:
            return
        colour = ROBOTS[self._level].colour
        shoulder = canvas.camera.in_plane(*face_centre(canvas.width, self.side), self.fingertips[1])
        hand, arm = robot_hand.matrices(self.fingertips, shoulder)
        canvas.props += [Prop(robot_hand.hand(colour), hand), Prop(robot_hand.arm(colour), arm)]


def from_edge(width: float, side: int, points: float) -> float:
    """The x that is this far in from the left edge of a page for side 0, or else from the right."""
    return points if side == 0 else width - points


def face_centre(width: float, side: int) -> tuple[float, float]:
    return from_edge(width, side, 112), 138


def draw_face(canvas: Canvas, side: int, level: str, mood: robots.Mood) -> None:
    canvas.painting(robots.face, *face_centre(canvas.width, side), 128, level, mood)


SEATS = (("person", "#f6c03c"), ("friend", "#ef6a5a"), ("friend", "#4fb0e5"), ("person", "#6cc56a"))
"""The icons and shirts of people who sit side by side."""


def draw_player(
    canvas: Canvas, x: float, y: float, size: float, seat: int = 0, level: str | None = None, mood: Mood = Mood.CONTENT
) -> None:
    """The computer's face for that level, or else a person's."""
    if level:
        canvas.painting(robots.face, x, y, size, level, mood)
    else:
        icon, shirt = SEATS[seat % len(SEATS)]
        canvas.icon(icon, x, y, size, shirt)


def level_of(name: str) -> str | None:
    """Bots go by their levels, as "easy" or "Easy 2"."""
    level, *_ = name.lower().partition(" ")
    return level if level in ROBOTS else None
