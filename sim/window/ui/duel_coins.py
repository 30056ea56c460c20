"""The coins: those that wait on the table, and the one that flies to its owner."""

import math

import numpy as np
from PIL import Image

from sim.games.duel.report import COINS, Outcome
from sim.stack.pose import Pose
from sim.window.render import models, sprites
from sim.window.render.picture import Prop, pose_matrix
from sim.window.ui.canvas import Canvas

FLIGHT = 1.3
"""In seconds."""

FIRST = (-22.0, 205.0)
SPACING = 31.0
"""Of the coins that wait in a row behind the animals (mm). From the camera, it lies between the towers."""

SIZE = 34
"""Of a coin on a player's card (points)."""

SIZE_STEP = 12
WIDTHS = 6
"""A flying coin's size goes in steps of so many points, and its spin in so many widths: few images are painted."""


def draw_waiting_coins(canvas: Canvas, outcome: Outcome) -> None:
    if outcome.kind == "match":
        for number in range(sum(outcome.wins), COINS):
            canvas.props.append(Prop(models.coin(), pose_matrix(_waiting(number))))


def _waiting(number: int) -> Pose:
    x, y = FIRST
    return Pose(x + SPACING * number, y, models.COIN.thickness / 2, lean=-90)


def draw_coin(canvas: Canvas, x: float, y: float, size: float = SIZE) -> None:
    canvas.painting(paint_coin, x, y, size, WIDTHS)


def draw_flight(canvas: Canvas, outcome: Outcome, to: tuple[float, float], since: float, *, cheered: bool) -> None:
    """Of the latest coin, to that point of the screen. A cheered one swells and spins; any other slips away."""
    share = since / FLIGHT
    number = sum(outcome.wins) - 1 if outcome.kind == "match" else COINS // 2
    start = canvas.on_screen(_waiting(number).position)
    way = share**2 * (3 - 2 * share)
    x, y = (start + np.subtract(to, start) * way).tolist()
    size = SIZE + 2 * SIZE_STEP * (1 - share)
    width = WIDTHS
    if cheered:
        swell = math.sin(math.pi * share)
        y += 90 * swell
        size += 130 * swell
        width = max(1, round(WIDTHS * abs(math.cos(2 * math.pi * share))))
    canvas.painting(paint_coin, x, y, SIZE_STEP * round(size / SIZE_STEP), width)


def paint_coin(size: int, width: int) -> Image.Image:
    """As it looks when it has spun to this many of WIDTHS."""
    face = sprites.portrait(models.COIN, 128)
    return face.resize((max(1, size * width // WIDTHS), size), Image.Resampling.BICUBIC)
