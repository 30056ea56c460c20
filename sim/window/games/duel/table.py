"""The table of a duel, live or recorded: its mats, its dice, its coins, and the camera on it."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from sim.draw import room, sprites
from sim.draw.camera import STRAIGHT, Camera
from sim.draw.colours import GREEN
from sim.draw.picture import Picture, Prop, pose_matrix
from sim.games.duel.report import COINS, Outcome
from sim.games.duel.side import LEFT, RIGHT
from sim.pieces import triangles
from sim.pieces.models import model_of
from sim.pieces.piece import Floats, Piece
from sim.pieces.triangles import BOX_FACES, Model, grained
from sim.referee.roll import ANY, Roll
from sim.stack.layout import Layout, Placed, height
from sim.stack.pose import Pose, Vector
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import COIN, COIN_SIZE, COIN_WIDTHS, paint_coin

HEADER = 0.04
FOOTER = 0.12
"""Shares of the picture's height that are kept clear. The cards at the top are beside the towers, not over them."""

ROOM_ABOVE = 2.1
HOPPING_ROOM = 0.8
"""Over the tower, in reaches of an animal: to bring the next one in, and once the building is over."""

MARGIN = 0.2
"""Beside an animal, in its reaches."""

BUTTONS = 2.9
UNDER_BUTTONS = 2.6
"""A tower that is higher than UNDER_BUTTONS has BUTTONS of room on its outer side, for Stop and Hint (reaches)."""

TALLEST = 1.6
"""In a tower, an animal seldom adds more than so many of those reaches."""


class Framing(NamedTuple):
    """Of one side. Its whole width stays in view, so that the picture holds still as the animals are gathered."""

    spot: float
    half_width: float
    reach: float
    """Of a middling animal, so that one long one does not make them all look small."""

    @classmethod
    def of(cls, waiting: Layout) -> "Framing":
        """From the animals as a duel begins, when they stand evenly about the spot."""
        xs = np.array([placed.pose.x for placed in waiting])
        reaches = sorted(placed.piece.reach for placed in waiting)
        return cls(float(xs.mean()), float(np.ptp(xs) / 2 + reaches[-1]), reaches[len(reaches) // 2])

    def points(self, layout: Layout, held: str | None, room_above: float) -> list[Vector]:
        """Its width, the animals, and the tower with room over it."""
        on_table = [placed for placed in layout if placed.pose.z > 0]
        # Heights are slow to find, so leave out the animals that cannot matter.
        high = [placed for placed in on_table if placed.pose.z > self.reach and placed.id != held]
        tower = max(height(high), 2 * self.reach)
        room = min(tower + room_above * self.reach, TALLEST * self.reach * len(layout))
        points = [(self.spot + across, 0.0, 0.0) for across in (-self.half_width, self.half_width)]
        points.append((self.spot, 0.0, max(room, tower)))
        for placed in on_table:
            points += _round(placed)
        if tower > UNDER_BUTTONS * self.reach:
            x = max(high, key=lambda placed: placed.pose.z).pose.x
            points.append((x + math.copysign(BUTTONS * self.reach, self.spot), 0.0, tower))
        return points


def _round(placed: Placed) -> list[Vector]:
    """Points that hold it however it is turned."""
    x, y, z = placed.pose.position
    reach = placed.piece.reach
    across = (1 + MARGIN) * reach
    return [(x - across, y, z), (x + across, y, z), (x, y, z + reach), (x, y, max(0, z - reach))]


def draw_mats(picture: Picture, framings: Sequence[Framing]) -> None:
    picture.table_model = room.wooden_table(round(abs(framings[RIGHT].spot)))


def aim_at_sides(
    camera: Camera,
    framings: Sequence[Framing],
    layouts: Sequence[Layout],
    seconds: float,
    *,
    held: Sequence[str | None] = (None, None),
    footer: float = FOOTER,
    room_above: float = ROOM_ABOVE,
    sides: Sequence[int] = (LEFT, RIGHT),
) -> None:
    points = []
    for side in sides:
        points += framings[side].points(layouts[side], held[side], room_above)
    camera.turn_to(STRAIGHT, seconds)
    camera.glide_to_show(np.array(points), seconds, HEADER, footer)


def aim_at_crash(camera: Camera, layouts: Sequence[Layout], seconds: float) -> None:
    """At the animals of one side, in all the layouts that they go through."""
    points = [point for layout in layouts for placed in layout if placed.pose.z > 0 for point in _round(placed)]
    camera.turn_to(STRAIGHT, seconds)
    camera.glide_to_show(np.array([*points, (0, 0, 0)]), seconds, 2 * HEADER, 1.3 * FOOTER)


# The two dice. The throw is only a show, for the roll is known before it begins.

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


# The coins that wait on the table, and the one that flies to its owner

FLIGHT = 1.3
"""In seconds."""

FIRST = (-22.0, 205.0)
SPACING = 31.0
"""Of the coins that wait in a row behind the animals (mm). From the camera, it lies between the towers."""

SIZE_STEP = 12
"""A flying coin's size goes in steps of so many points, so that few images are painted."""


@cache
def coin() -> Model:
    """Standing on its edge, like any piece."""
    return model_of(COIN, wood="#e0a526")


def draw_waiting_coins(canvas: Canvas, outcome: Outcome) -> None:
    if outcome.kind == "match":
        for number in range(sum(outcome.wins), COINS):
            canvas.props.append(Prop(coin(), pose_matrix(_waiting(number))))


def _waiting(number: int) -> Pose:
    x, y = FIRST
    return Pose(x + SPACING * number, y, COIN.thickness / 2, lean=-90)


def draw_flight(canvas: Canvas, outcome: Outcome, to: tuple[float, float], since: float, *, cheered: bool) -> None:
    """Of the latest coin, to that point of the screen. A cheered one swells and spins; any other slips away."""
    share = since / FLIGHT
    number = sum(outcome.wins) - 1 if outcome.kind == "match" else COINS // 2
    start = canvas.on_screen(_waiting(number).position)
    way = share**2 * (3 - 2 * share)
    x, y = (start + np.subtract(to, start) * way).tolist()
    size = COIN_SIZE + 2 * SIZE_STEP * (1 - share)
    width = COIN_WIDTHS
    if cheered:
        swell = math.sin(math.pi * share)
        y += 90 * swell
        size += 130 * swell
        width = max(1, round(COIN_WIDTHS * abs(math.cos(2 * math.pi * share))))
    canvas.painting(paint_coin, x, y, SIZE_STEP * round(size / SIZE_STEP), width)
