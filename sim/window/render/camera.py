"""A camera that frames what it is shown, and that the player can orbit and zoom."""

import math
from collections.abc import Iterable

import numpy as np

from sim.pieces.piece import Floats
from sim.stack.layout import Placed

LENS = math.tan(math.radians(11))
"""Half the picture's height over the distance. A long lens keeps towers looking upright."""

PITCH = 15.0
"""It looks down by this at first (degrees)."""

GLIDE = 4.0
"""How quickly it moves to a new framing (1/s)."""

HEADER, FOOTER = 0.13, 0.26
"""Shares of the picture's height that are kept clear of towers, for cards above, and dice and buttons below."""


class Camera:
    def __init__(self) -> None:
        self.size = (1280.0, 720.0)
        self._frame: Floats | None = None
        self.reset()

    def reset(self) -> None:
        self.yaw, self.pitch, self.zoom = 0.0, PITCH, 1.0

    def orbit(self, dx: float, dy: float) -> None:
        self.yaw = min(max(self.yaw - 0.25 * dx, -75), 75)
        self.pitch = min(max(self.pitch + 0.25 * dy, 3), 65)

    def zoom_by(self, notches: float) -> None:
        self.zoom = min(max(self.zoom * 1.1**notches, 0.5), 4)

    def show(self, left: float, right: float, top: float, seconds: float, y: float = 0) -> None:
        """Glide towards framing this much of the towers' plane."""
        height = max(top / (1 - HEADER - FOOTER), (right - left) * self.size[1] / self.size[0])
        wanted = np.array([(left + right) / 2, y, height * (0.5 - FOOTER), height])
        now = wanted if self._frame is None else self._frame
        self._frame = wanted + (now - wanted) * math.exp(-GLIDE * seconds)

    def look_at(self, x: float, y: float, height: float) -> None:
        """At once, at a point of the table top, with this much (mm) in the picture's height."""
        self._frame = np.array([x, y, 0, height])

    def show_all(self, layout: Iterable[Placed], seconds: float, *, width: float = 200, top: float = 120) -> None:
        corners = np.vstack([placed.corners for placed in layout if placed.pose.z > 0] or [np.zeros((1, 3))])
        low, high = corners.min(axis=0), corners.max(axis=0)
        room = max(0.12 * (high[0] - low[0]), (width - high[0] + low[0]) / 2)
        self.show(low[0] - room, high[0] + room, max(top, high[2]), seconds, (low[1] + high[1]) / 2)

    def _pose(self) -> tuple[Floats, Floats]:
        """Where it is, and its right, up and backward directions as rows."""
        frame = np.array([0, 0, 80, 400]) if self._frame is None else self._frame
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        right = (math.cos(yaw), math.sin(yaw), 0)
        up = (-math.sin(yaw) * math.sin(pitch), math.cos(yaw) * math.sin(pitch), math.cos(pitch))
        back = (math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch))
        axes = np.array([right, up, back])
        return frame[:3] + axes[2] * frame[3] / 2 / LENS / self.zoom, axes

    @property
    def eye(self) -> Floats:
        return self._pose()[0]

    @property
    def matrix(self) -> Floats:
        """From the room to OpenGL's clip space."""
        eye, axes = self._pose()
        near, far = 20, 40_000
        lens = np.diag([self.size[1] / self.size[0] / LENS, 1 / LENS, (far + near) / (near - far), 0])
        lens[2, 3], lens[3, 2] = 2 * far * near / (near - far), -1
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = axes, -axes @ eye
        return np.asarray(lens @ view)

    def on_screen(self, point: Iterable[float]) -> tuple[float, float]:
        """From the top left."""
        x, y, _, w = self.matrix @ (*point, 1)
        return float((1 + x / w) * self.size[0] / 2), float((1 - y / w) * self.size[1] / 2)

    def ray(self, x: float, y: float) -> tuple[Floats, Floats]:
        """From the eye through a point of the screen."""
        eye, axes = self._pose()
        width, height = self.size
        return eye, np.array([(2 * x - width) / height * LENS, (1 - 2 * y / height) * LENS, -1]) @ axes

    def in_plane(self, x: float, y: float, depth: float) -> Floats:
        """The point under the pointer, at this y on the table."""
        eye, direction = self.ray(x, y)
        return np.asarray(eye + direction * (depth - eye[1]) / max(direction[1], 0.05))
