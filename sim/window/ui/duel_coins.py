"""The coins: those that wait on the table, and the one that flies to its owner."""

import math
from functools import cache

import numpy as np

from sim.draw.picture import Prop, pose_matrix
from sim.games.duel.report import COINS, Outcome
from sim.pieces.models import model_of
from sim.pieces.triangles import Model
from sim.stack.pose import Pose
from sim.window.ui.canvas import Canvas
from sim.window.ui.flourish import COIN, COIN_SIZE, COIN_WIDTHS, paint_coin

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
