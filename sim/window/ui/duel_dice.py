"""A duel's two dice. The throw is only a show: the roll is known before it begins."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image

from sim.draw import sprites
from sim.draw.camera import Camera
from sim.draw.palette import GREEN
from sim.draw.picture import Prop, pose_matrix
from sim.pieces import triangles
from sim.pieces.piece import Floats, Piece
from sim.pieces.triangles import BOX_FACES, Model, grained
from sim.referee.roll import ANY, Roll
from sim.stack.pose import Pose
from sim.window.ui.canvas import Canvas

DIE_FACE = 200
"""In pixels."""


FADED = 0.16
"""How strongly a face shows that does not count."""


TUMBLE = 1.4
"""In seconds."""

SHOWN = TUMBLE + 1.2
VANISHING = 0.3
"""They lie there to be read until this long after the throw, and then shrink away in this time (s)."""

READY = SHOWN + 0.9
"""From the throw until building may begin (s). By then the camera has come back from them."""

HOPS = 3.5
"""The dice are thrown at the top of a hop, and land four times."""

BOUNCES = [TUMBLE * (hop + 0.5) / HOPS for hop in range(math.ceil(HOPS))]
"""When they land (s)."""

ROW = -150.0
"""Their y: in front of the animals, where they hide nothing."""

FROM_ABOVE = (0.0, 58.0)
"""The camera's yaw and pitch for reading them (degrees)."""

FRONT_TO_TOP = Pose(lean=-90)


def aim_at_dice(camera: Camera, seconds: float) -> None:
    camera.turn_to(FROM_ABOVE, seconds)
    camera.glide_to_show(np.array([(-130, ROW - 30, 0), (130, ROW - 30, 0), (0, ROW + 90, 0)]), seconds, footer=0.12)


def draw_dice(canvas: Canvas, roll: Roll, pieces: tuple[Piece, ...], since_throw: float) -> None:
    """They end with the roll on top, and their other faces fade, for those are in sight too. Then they go."""
    to_go = 0 if canvas.calm else max(0, 1 - since_throw / TUMBLE)
    gone = max(0, since_throw - SHOWN) / VANISHING
    if gone < 1 and not (gone and canvas.calm):
        canvas.props += _dice(roll, pieces, to_go, 1 - gone)


@lru_cache(maxsize=1)
def _dice(roll: Roll, pieces: tuple[Piece, ...], to_go: float, scale: float) -> list[Prop]:
    """The big one from the left and the small one from the right, with this share of their tumble to go."""
    faces = (*roll.animals, ANY)
    dice = []
    for shown, size, side in ((roll.bottom, 44, -1), (roll.top, 34, 1)):
        face = faces.index(shown)
        model = die(pieces, None if to_go else face)
        dice.append(Prop(model, _die_matrix(face, to_go, scale * size, side)))
    return dice


def _die_matrix(face: int, to_go: float, size: float, side: int) -> Floats:
    energy = to_go**2
    spin = Pose(angle=side * 630 * energy, lean=-540 * to_go**1.6, yaw=side * (8 + 120 * to_go))
    _, _, upwards = spin.rotation
    on_table = size / 2 * abs(upwards).sum()
    hop = 70 * energy * abs(math.cos(HOPS * math.pi * (1 - to_go)))
    pose = spin._replace(x=side * (28 + 120 * energy), y=ROW - 60 * energy, z=on_table + hop)
    face_to_front = np.eye(4)
    face_to_front[:3, :3] = BOX_FACES[face].T
    return pose_matrix(pose, size) @ pose_matrix(FRONT_TO_TOP) @ face_to_front


@lru_cache(maxsize=28)
def die(pieces: tuple[Piece, ...], counted: int | None = None) -> Model:
    """One millimetre across: the four animals, then two question marks. All but the `counted` face are faint."""
    question_mark = sprites.text(ANY, 150, GREEN, bold=True)
    images = [sprites.portrait(piece, 164) for piece in pieces] + [question_mark] * 2
    faces = triangles.rounded_box(np.full(3, 0.5), radius=0.13)
    skin = grained(Image.new("RGB", (len(faces) * DIE_FACE, DIE_FACE), "#fff3da"), rings=8, depth=0.08)
    parts = []
    for number, (image, face) in enumerate(zip(images, faces, strict=True)):
        left = number * DIE_FACE + (DIE_FACE - image.width) // 2
        top = (DIE_FACE - image.height) // 2
        strength = 1 if counted in (None, number) else FADED
        skin.paste(image, (left, top), image.getchannel("A").point((strength * np.arange(256)).round().tolist()))
        uvs = (face.uvs + np.array([number, 0])) / (len(faces), 1)
        parts.append(triangles.triangulate(triangles.vertices(face.positions, face.normals, uvs)))
    return Model(triangles.join(parts), skin)
