"""The table of a duel, live or recorded: the camera on it, its dice and its coins."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sim.games.duel.report import COINS, Outcome
from sim.games.duel.side import HALF
from sim.numbers import clamp
from sim.pieces.piece import Floats, Piece
from sim.referee.roll import ANY, Roll
from sim.stack.layout import Layout, height
from sim.stack.pose import Pose
from sim.window.render import models
from sim.window.render.camera import Camera
from sim.window.render.mesh import BOX_FACES
from sim.window.render.picture import Picture, Prop, pose_matrix

TUMBLE = 1.4
COIN_FLIGHT = 0.9
"""In seconds."""

HOPS = 3.5
"""The dice are thrown at the top of a hop, and land four times."""

BOUNCES = [TUMBLE * (hop + 0.5) / HOPS for hop in range(math.ceil(HOPS))]
"""When they land (s)."""

LEAST_TOP = 200.0
"""The camera shows at least this much above the table (mm)."""

DICE_ROW = -120.0
COIN_ROW = -180.0
"""Their y: in front of the towers, where they hide nothing."""

COIN_SPACING = 31.0
COIN_Z = 2.0
"""Of the centres of coins that lie flat (mm)."""


def aim_at_both_sides(camera: Camera, layouts: Sequence[Layout], seconds: float) -> None:
    # Heights are slow to find, so leave out the animals that cannot matter.
    high = [placed for layout in layouts for placed in layout if placed.pose.z + placed.piece.reach > LEAST_TOP]
    camera.glide_to(seconds, left=-HALF - 8, right=HALF + 8, top=max(LEAST_TOP, height(high)))


def aim_at_one_side(camera: Camera, layout: Layout, seconds: float) -> None:
    camera.glide_to_fit(layout, seconds, width=HALF + 60, top=205)


def draw_dice(picture: Picture, roll: Roll, pieces: tuple[Piece, ...], since_throw: float) -> None:
    """The throw is only a show: the roll is known before it begins, and ends up facing the players."""
    picture.props += _dice(roll, pieces, to_go=max(0, 1 - since_throw / TUMBLE))


@lru_cache(maxsize=1)
def _dice(roll: Roll, pieces: tuple[Piece, ...], to_go: float) -> list[Prop]:
    """The big one from the left and the small one from the right, with this share of their tumble to go."""
    model = models.die(pieces)
    faces = (*roll.animals, ANY)
    big = _die_matrix(faces.index(roll.bottom), to_go, size=38, rest_x=-22, side=-1)
    small = _die_matrix(faces.index(roll.top), to_go, size=28, rest_x=24, side=1)
    return [Prop(model, big), Prop(model, small)]


def _die_matrix(face: int, to_go: float, *, size: float, rest_x: float, side: int) -> Floats:
    energy = to_go**2
    spin = Pose(angle=side * 630 * energy, lean=-540 * to_go**1.6, yaw=side * (8 + 120 * to_go))
    _, _, upwards = spin.rotation
    on_table = size / 2 * abs(upwards).sum()
    hop = 70 * energy * abs(math.cos(HOPS * math.pi * (1 - to_go)))
    pose = spin._replace(x=rest_x + side * 120 * energy, y=DICE_ROW - 130 * energy, z=on_table + hop)
    face_to_front = pose_matrix(BOX_FACES[face]).T
    return pose_matrix(pose, size) @ face_to_front


def draw_mats_and_coins(picture: Picture, outcome: Outcome, since_won: float = math.inf) -> None:
    """In a match, the coins won lie before their owners. The latest has been on its way for this long (s)."""
    picture.table_model = models.wooden_table(mats=True)
    if outcome.kind != "match":
        return
    owners = [duel.coin_to for duel in outcome.duels if duel.coin_to is not None]
    for number in range(COINS):
        start = (COIN_SPACING * (number - COINS // 2), COIN_ROW, COIN_Z)
        if number < len(owners):
            owner = owners[number]
            is_latest = number == len(owners) - 1
            share = clamp(since_won / COIN_FLIGHT, 0, 1) if is_latest else 1
            pose = _flying_coin(start, _coin_home(owner, owners[:number].count(owner)), share)
        else:
            pose = Pose(*start, lean=-90)
        picture.props.append(Prop(models.coin(), pose_matrix(pose)))


def _coin_home(owner: int, won_before: int) -> Sequence[float]:
    from_middle = HALF / 2 - 45 + COIN_SPACING * won_before
    x = -from_middle if owner == 0 else from_middle
    return x, DICE_ROW, COIN_Z


def _flying_coin(start: Sequence[float], end: Sequence[float], share: float) -> Pose:
    """It arcs, and turns over twice."""
    x, y, z = (start + np.subtract(end, start) * share).tolist()
    return Pose(x, y, z + 90 * math.sin(math.pi * share), lean=-90 + 720 * share)
