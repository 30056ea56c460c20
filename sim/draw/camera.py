"""A camera that glides to keep things in view, and that the player can orbit and zoom."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.draw.painter import directions
from sim.numbers import clamp
from sim.pieces.piece import Floats
from sim.stack.layout import Placed

LENS = math.tan(math.radians(11))
"""Half the picture's height over the distance. A long lens keeps towers looking upright."""

NEAR = 20
FAR = 40_000
"""It sees what lies between these distances (mm)."""

Home = tuple[float, float]
"""Its yaw and pitch until the player orbits (degrees)."""

STRAIGHT = (-12.0, 20.0)
"""For towers in a plane: from the front, but enough from the lit side and from above to show their thickness."""

ANGLED = (28.0, 27.0)
"""For piles whose depth must show."""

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
FOOTER = 0.22
"""Shares of the picture's height that are kept clear unless a screen says otherwise, for cards and buttons."""

ROOM_ABOVE = 2.5
BESIDE = 2.3
TALLEST = 9.0
"""In reaches of a piece: it shows so much over a pile and to each side, and so much in all. With a taller pile it
climbs, and leaves the base behind."""

RAISED = 0.3
"""In an upright picture, this share of the height that is left over goes below what is shown."""

SIDE_MARGIN = 0.12
"""The least room on either side of a layout, as a share of its width."""

LEAST_WIDTH = 200
LEAST_TOP = 120
"""It shows at least so much of a layout (mm)."""

GRAZING = 0.05
"""A ray counts as heading into the towers' plane by at least this (mm for each mm), so that it always meets it."""


class Ray(NamedTuple):
    origin: Floats
    direction: Floats


class Stance(NamedTuple):
    eye: Floats
    axes: Floats
    """Its right, up and backward directions, as rows."""
    matrix: Floats
    """From the room to OpenGL's clip space."""


class Camera:
    def __init__(self) -> None:
        self.size = (1280.0, 720.0)
        """Of its picture, in points."""
        self._target = np.array([0.0, 0.0, 80.0])
        self._span = 400.0
        """What fits in the picture's height at the target, before any zoom (mm)."""
        self._aimed = False
        self._home = STRAIGHT
        self.reset()

    def reset(self) -> None:
        self.yaw, self.pitch = self._home
        self.zoom = 1.0

    def stand(self, home: Home) -> None:
        """At once. Unless that is news, it stays where the player has turned it."""
        if home != self._home:
            self._home = home
            self.reset()

    def turn_to(self, home: Home, seconds: float) -> None:
        """Swing towards it for this long, keeping whatever the player has added."""
        way = 1 - self._lag(seconds)
        yaw, pitch = self._home
        wanted_yaw, wanted_pitch = home
        across = way * (wanted_yaw - yaw)
        up = way * (wanted_pitch - pitch)
        self._home = (yaw + across, pitch + up)
        self.yaw = clamp(self.yaw + across, *YAW_RANGE)
        self.pitch = clamp(self.pitch + up, *PITCH_RANGE)

    def cut(self) -> None:
        """Jump to the next aim."""
        self._aimed = False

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

    def glide_to(self, seconds: float, *, left: float, right: float, top: float) -> None:
        """Towards showing this much of the towers' plane."""
        self.glide_to_show(np.array([(x, 0, z) for x in (left, right) for z in (0, top)]), seconds)

    def glide_to_fit(self, layout: Iterable[Placed], seconds: float) -> None:
        """Towards showing all that is above the table."""
        corners = [placed.corners for placed in layout if placed.pose.z > 0]
        points = np.vstack(corners) if corners else np.zeros((1, 3))
        left, front, _ = points.min(axis=0)
        right, back, _ = points.max(axis=0)
        x = (left + right) / 2
        y = (front + back) / 2
        half_width = max(LEAST_WIDTH / 2, (0.5 + SIDE_MARGIN) * (right - left))
        least = [(x - half_width, y, 0), (x + half_width, y, 0), (x, y, LEAST_TOP)]
        self.glide_to_show(np.vstack([points, least]), seconds)

    def glide_to_pile(
        self, layout: Sequence[Placed], reach: float, seconds: float, held: Placed | None = None, footer: float = 0.14
    ) -> None:
        """Towards the highest pile, with room to add a piece of that reach. What is held counts, but no stray."""
        pile = _highest_pile(layout)
        corners = np.vstack([placed.corners for placed in pile] or [np.zeros((1, 3))])
        (left, front, _), (right, back, top) = corners.min(axis=0), corners.max(axis=0)
        top = max(top, reach) + ROOM_ABOVE * reach
        beside = reach * (BESIDE if self.size[0] > self.size[1] else BESIDE / 2)
        heights = (max(0, top - TALLEST * reach), top)
        points = [(x, (front + back) / 2, z) for x in (left - beside, right + beside) for z in heights]
        points += corners[corners[:, 2] >= heights[0]].tolist()
        if held:
            x, y, z = held.pose.position
            points += [(x + side * held.piece.reach, y, max(0, z + side * held.piece.reach)) for side in (-1.7, 1.7)]
        self.glide_to_show(np.array(points), seconds, header=0.08, footer=footer)

    def glide_to_show(self, points: Floats, seconds: float, header: float = HEADER, footer: float = FOOTER) -> None:
        """Move for this long towards showing these points [point, xyz] as large as they fit, seen from home.

        The lowest is just above the footer. The first time, it jumps there.
        """
        axes = directions(*self._home)
        across, up, back = axes @ points.T
        middle = (back.min() + back.max()) / 2
        nearer = back - middle
        # Each edge of the clear part of the picture is a plane through the eye, with this slope.
        width, height = self.size
        side_slope = LENS * width / height
        top_slope = LENS * (1 - 2 * header)
        bottom_slope = LENS * (1 - 2 * footer)
        left = (across - side_slope * nearer).min()
        right = (across + side_slope * nearer).max()
        bottom = (up - bottom_slope * nearer).min()
        top = (up + top_slope * nearer).max()
        distance = max((right - left) / (2 * side_slope), (top - bottom) / (top_slope + bottom_slope))
        spare = (top_slope + bottom_slope) * distance - (top - bottom)
        raised = RAISED * spare if width < height else 0
        target = np.array([(left + right) / 2, bottom + bottom_slope * distance - raised, middle]) @ axes
        span = float(2 * LENS * distance)

        lag = self._lag(seconds)
        self._target = target + (self._target - target) * lag
        self._span = span + (self._span - span) * lag
        self._aimed = True

    def _lag(self, seconds: float) -> float:
        """The share of the way to an aim that is left after this long."""
        return math.exp(-GLIDE * seconds) if self._aimed else 0

    @property
    def _stance(self) -> Stance:
        width, height = self.size
        distance = self._span / 2 / LENS / self.zoom
        return _stance(self.yaw, self.pitch, tuple(self._target.tolist()), distance, width / height)

    @property
    def eye(self) -> Floats:
        return self._stance.eye

    @property
    def matrix(self) -> Floats:
        return self._stance.matrix

    def on_screen(self, point: Iterable[float]) -> tuple[float, float]:
        """Where a point of the room is, in points from the top left."""
        x, y, _, w = self.matrix @ (*point, 1)
        width, height = self.size
        return float((1 + x / w) * width / 2), float((1 - y / w) * height / 2)

    def ray(self, x: float, y: float) -> Ray:
        """From the eye through a point of the screen."""
        eye, axes, _ = self._stance
        width, height = self.size
        right = (2 * x - width) / height * LENS
        up = (1 - 2 * y / height) * LENS
        return Ray(eye, np.array([right, up, -1]) @ axes)

    def in_plane(self, x: float, y: float, depth: float) -> Floats:
        """The point of the room that is behind a point of the screen, and has `depth` for its y."""
        eye, direction = self.ray(x, y)
        return np.asarray(eye + direction * (depth - eye[1]) / max(direction[1], GRAZING))


def _highest_pile(layout: Sequence[Placed]) -> list[Placed]:
    """The highest piece, and all that are within reach of those."""
    rest = sorted((placed for placed in layout if placed.pose.z > 0), key=lambda placed: placed.pose.z)
    pile = [rest.pop()] if rest else []
    for member in pile:
        near = [
            each for each in rest if math.dist(each.pose[:3], member.pose[:3]) < each.piece.reach + member.piece.reach
        ]
        rest = [each for each in rest if not any(each is other for other in near)]
        pile += near
    return pile


@lru_cache(maxsize=8)  # A frame asks many times.
def _stance(yaw: float, pitch: float, target: tuple[float, ...], distance: float, aspect: float) -> Stance:
    axes = directions(yaw, pitch)
    _, _, back = axes
    return stance_at(target + back * distance, axes, LENS, aspect)


def stance_at(eye: Floats, axes: Floats, lens: float, aspect: float) -> Stance:
    """The lens is half the picture's height over the distance."""
    view = np.eye(4)
    view[:3, :3] = axes
    view[:3, 3] = -axes @ eye
    projection = np.array(
        [
            [1 / aspect / lens, 0, 0, 0],
            [0, 1 / lens, 0, 0],
            [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
            [0, 0, -1, 0],
        ]
    )
    return Stance(eye, axes, projection @ view)
