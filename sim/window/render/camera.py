"""A camera that glides to keep things in view, and that the player can orbit and zoom."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sim.numbers import clamp
from sim.pieces.piece import Floats
from sim.stack.layout import Placed

LENS = math.tan(math.radians(11))
"""Half the picture's height over the distance. A long lens keeps towers looking upright."""

NEAR = 20
FAR = 40_000
"""It sees what lies between these distances (mm)."""

PITCH = 15.0
"""It looks down by this at first (degrees)."""

YAW_RANGE = (-75, 75)
PITCH_RANGE = (3, 65)
"""How far the player can orbit (degrees): never behind the towers, or under the table."""

ORBIT_RATE = 0.25
"""Degrees for each point that the pointer moves."""

ZOOM_RANGE = (0.5, 4)

ZOOM_STEP = 1.1
"""For each notch of the wheel."""

GLIDE = 4.0
"""How quickly it moves to a new aim (1/s)."""

HEADER = 0.13
FOOTER = 0.26
"""Shares of the picture's height that are kept clear of towers, for cards above, and dice and buttons below."""

SIDE_MARGIN = 0.12
"""The least room on either side of a layout, as a share of its width."""

GRAZING = 0.05
"""A ray counts as heading into the towers' plane by at least this (mm for each mm), so that it always meets it."""


class Ray(NamedTuple):
    origin: Floats
    direction: Floats


class Camera:
    def __init__(self) -> None:
        self.size = (1280.0, 720.0)
        """Of its picture, in points."""
        self._target = np.array([0.0, 0.0, 80.0])
        self._span = 400.0
        """What fits in the picture's height at the target, before any zoom (mm)."""
        self._aimed = False
        self.reset()

    def reset(self) -> None:
        self.yaw = 0.0
        self.pitch = PITCH
        self.zoom = 1.0

    def orbit(self, dx: float, dy: float) -> None:
        self.yaw = clamp(self.yaw - ORBIT_RATE * dx, *YAW_RANGE)
        self.pitch = clamp(self.pitch + ORBIT_RATE * dy, *PITCH_RANGE)

    def zoom_by(self, notches: float) -> None:
        self.zoom = clamp(self.zoom * ZOOM_STEP**notches, *ZOOM_RANGE)

    def span_for_width(self, width: float) -> float:
        """What must fit in the picture's height for this to fit in its width."""
        picture_width, picture_height = self.size
        return width * picture_height / picture_width

    def look_at(self, x: float, y: float, span: float) -> None:
        """At once, at a point of the table top, with this much (mm) in the picture's height."""
        self._target = np.array([x, y, 0.0])
        self._span = span
        self._aimed = True

    def glide_to(self, seconds: float, *, left: float, right: float, top: float, y: float = 0) -> None:
        """Move for this long towards showing this much of the towers' plane. The first time, it jumps there."""
        span = max(top / (1 - HEADER - FOOTER), self.span_for_width(right - left))
        target = np.array([(left + right) / 2, y, span * (0.5 - FOOTER)])
        lag = math.exp(-GLIDE * seconds) if self._aimed else 0
        self._target = target + (self._target - target) * lag
        self._span = span + (self._span - span) * lag
        self._aimed = True

    def glide_to_fit(self, layout: Iterable[Placed], seconds: float, *, width: float = 200, top: float = 120) -> None:
        """Towards showing all that is above the table, and at least this width and this top (mm)."""
        corners = [placed.corners for placed in layout if placed.pose.z > 0]
        points = np.vstack(corners) if corners else np.zeros((1, 3))
        left, front, _ = points.min(axis=0)
        right, back, highest = points.max(axis=0)
        margin = max(SIDE_MARGIN * (right - left), (width - right + left) / 2)
        self.glide_to(seconds, left=left - margin, right=right + margin, top=max(top, highest), y=(front + back) / 2)

    def _eye_and_axes(self) -> tuple[Floats, Floats]:
        """Where it is, and its right, up and backward directions as rows."""
        yaw = math.radians(self.yaw)
        pitch = math.radians(self.pitch)
        right = (math.cos(yaw), math.sin(yaw), 0)
        up = (-math.sin(yaw) * math.sin(pitch), math.cos(yaw) * math.sin(pitch), math.cos(pitch))
        back = (math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch))
        distance = self._span / 2 / LENS / self.zoom
        return self._target + np.multiply(back, distance), np.array([right, up, back])

    @property
    def eye(self) -> Floats:
        eye, _ = self._eye_and_axes()
        return eye

    @property
    def matrix(self) -> Floats:
        """From the room to OpenGL's clip space."""
        eye, axes = self._eye_and_axes()
        view = np.eye(4)
        view[:3, :3] = axes
        view[:3, 3] = -axes @ eye
        width, height = self.size
        projection = np.array(
            [
                [height / width / LENS, 0, 0, 0],
                [0, 1 / LENS, 0, 0],
                [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
                [0, 0, -1, 0],
            ]
        )
        return np.asarray(projection @ view)

    def on_screen(self, point: Iterable[float]) -> tuple[float, float]:
        """Where a point of the room is, in points from the top left."""
        x, y, _, w = self.matrix @ (*point, 1)
        width, height = self.size
        return float((1 + x / w) * width / 2), float((1 - y / w) * height / 2)

    def ray(self, x: float, y: float) -> Ray:
        """From the eye through a point of the screen."""
        eye, axes = self._eye_and_axes()
        width, height = self.size
        right = (2 * x - width) / height * LENS
        up = (1 - 2 * y / height) * LENS
        return Ray(eye, np.array([right, up, -1]) @ axes)

    def in_plane(self, x: float, y: float, depth: float) -> Floats:
        """The point of the room that is behind a point of the screen, and has `depth` for its y."""
        eye, direction = self.ray(x, y)
        return np.asarray(eye + direction * (depth - eye[1]) / max(direction[1], GRAZING))
