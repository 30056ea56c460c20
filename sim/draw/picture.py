"""What the renderer is given, as plain values: things on the table, and flat images over them."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from sim.draw.camera import Camera, Stance
from sim.draw.faces import Feeling, eyes_of
from sim.pieces.models import model_of
from sim.pieces.piece import Floats
from sim.pieces.triangles import Model
from sim.stack.layout import Placed
from sim.stack.motion import TableState
from sim.stack.pose import Pose, Vector

Tint = tuple[float, float, float, float]
"""Red, green and blue, and how much of that colour is mixed in."""

NO_TINT: Tint = (0, 0, 0, 0)


BACKDROPS = ("room", "plain")


class Prop(NamedTuple):
    """A model, somewhere on the table."""

    model: Model
    matrix: Floats
    tint: Tint = NO_TINT
    opacity: float = 1


class Lighting(NamedTuple):
    """Colours are red, green and blue, as factors."""

    towards_sun: Vector = (-0.42, -0.55, 0.72)
    sun: Vector = (0.56, 0.56, 0.55)
    table: Vector = (1.0, 1.0, 1.0)


class Sprite(NamedTuple):
    """Centred on (x, y), in pixels. It is `paint(*arguments)`, which need be called only once."""

    paint: Callable[..., Image.Image]
    arguments: tuple[Any, ...]
    x: float
    y: float


@lru_cache(maxsize=64)  # Most things lie still.
def pose_matrix(pose: Pose, size: float = 1) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = size * pose.rotation
    matrix[:3, 3] = pose.position
    matrix.flags.writeable = False
    return matrix


def table_matrix(table: TableState) -> Floats:
    """Where a world's table is in the room."""
    right_down, back_down = table.tilt
    x, y = table.shift
    return pose_matrix(Pose(x, y, angle=-right_down, lean=-back_down))


class Picture:
    def __init__(self, camera: Camera | Stance) -> None:
        self.camera = camera
        self.lighting = Lighting()
        self.backdrop = "room"
        """Or "plain", or another of `meshes/places`."""
        self.flow = 0.0
        """How far the table's skin has drifted to the right, in its own lengths."""
        self.table_matrix: Floats = np.eye(4)
        """Where the table is in the room. All props move with it."""
        self.table_model: Model | None = None
        """Unless it is the bare wooden one."""
        self.props: list[Prop] = []
        self.has_solids = False
        self.sprites: list[Sprite] = []

    def pieces(self, layout: Iterable[Placed], feeling: Feeling | None = None) -> None:
        for placed in layout:
            self.piece(placed, feeling=feeling)

    def piece(self, placed: Placed, tint: Tint = NO_TINT, opacity: float = 1, feeling: Feeling | None = None) -> None:
        self.has_solids |= not placed.piece.is_flat
        model = model_of(placed.piece, fixed=placed.fixed)
        self.props.append(Prop(model, pose_matrix(placed.pose), tint, opacity))
        if feeling and (eyes := eyes_of(placed.piece, feeling)):
            self.props.append(Prop(eyes, pose_matrix(placed.pose)))
