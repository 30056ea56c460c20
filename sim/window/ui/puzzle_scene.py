"""A puzzle's goal where it is to be met: apples, lines, water, a basket, and signs over pieces."""

import math
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from sim.draw import room
from sim.draw.palette import BLUE, GOLD, GREEN, INK, PAPER, RED
from sim.games.puzzles.game import Phase, PuzzleGame
from sim.games.puzzles.goal import Kind, spot_key
from sim.games.puzzles.taking_out import BASKET_HEIGHT, BASKET_WIDTH
from sim.pieces.piece import Floats
from sim.pieces.triangles import Model
from sim.scenario.format import FURTHEST, Expect, Nudge, Spot
from sim.window.ui.canvas import Canvas
from sim.window.ui.marks import above, draw_badge

LEAST_WIDTH = 200.0
LEAST_TOP = 90.0
"""The camera shows at least this much (mm)."""

APPLE = 14.0
"""Its width (mm), unless it would then be under 40 points. A piece that touches it is about 6 mm from its middle."""

DASHES = 12

WATER = "#8fd8dc"
RIPPLE = "#e2f7f7"
"""Pale, so that a hint shows against it."""

SIGNS = {Kind.TAKE_OUT: "basket", Kind.LEAVE: "sleep", Kind.SHIFT: "arrow-right"}


def extent(game: PuzzleGame) -> Floats:
    """The corners [point, xyz] of a box round all that the puzzle needs, with room to carry a piece over it."""
    puzzle = game.puzzle
    expect = puzzle.scenario.expect
    points = [np.zeros((1, 3))] if not any(puzzle.stages) else []
    points += [placed.corners for stage in puzzle.stages for placed in stage]
    points += [np.array([(spot.x + side * APPLE, 0, spot.z) for side in (-1, 1)]) for spot in expect.reaches]
    if puzzle.to_take_out:
        points.append(np.add(game.basket, [(side * BASKET_WIDTH / 2, 0, BASKET_HEIGHT) for side in (-1, 1)]))
    everything = np.vstack(points)
    left, front, _ = everything.min(axis=0).tolist()
    right, back, top = everything.max(axis=0).tolist()
    spare = max(0, LEAST_WIDTH - (right - left)) / 2
    reach = max(puzzle.start_of(id).piece.reach for id in (*puzzle.given, *puzzle.to_take_out))
    top = max([LEAST_TOP, top + reach, *(min(z, 2 * top) + APPLE for z, _ in lines(expect))])
    return np.array([(x, y, z) for x in (left - spare, right + spare) for y in (front, back) for z in (0, top)])


def lines(expect: Expect) -> list[tuple[float, str]]:
    """The height (mm) and the colour of the line to reach, and of the one to stay under."""
    bounds = expect.height
    both = [(bounds.min, GOLD), (bounds.max, RED)] if bounds else []
    return [(z, colour) for z, colour in both if z is not None and 0 < z < FURTHEST]


def draw_marks(canvas: Canvas, game: PuzzleGame, left: float, right: float) -> None:
    """Lines run between those two x (mm)."""
    expect = game.puzzle.scenario.expect
    if expect.off_table:
        canvas.table_model = _pond()
    for z, colour in lines(expect):
        _draw_line(canvas, z, colour, left, right)
    if game.puzzle.to_take_out:
        size = _points(canvas, BASKET_WIDTH)
        x, y = canvas.on_screen(game.basket)
        canvas.icon("basket", x, y - 0.28 * size, size)
    for index, spot in enumerate(expect.reaches):
        _draw_apple(canvas, game, spot, is_reached=spot_key(index) not in game.verdict.missed)
    if game.phase is Phase.BUILDING:
        _draw_signs(canvas, game)


def _points(canvas: Canvas, length: float) -> int:
    """On the screen, for a length in the middle of the table. In steps, or zooming would paint it in every frame."""
    points = math.dist(canvas.on_screen((0, 0, 0)), canvas.on_screen((length, 0, 0)))
    return 8 * max(1, round(min(points, canvas.height) / 8))


def _draw_line(canvas: Canvas, z: float, colour: str, left: float, right: float) -> None:
    first, *dashes = (canvas.on_screen((x, 0, z)) for x in np.linspace(left, right, DASHES + 1).tolist())
    for x, y in dashes:
        canvas.card(x, y, 28, 8, colour, radius=3, shadow=1)
    draw_badge(canvas, "⬆" if colour == GOLD else "⬇", *first, colour, INK if colour == GOLD else PAPER)


def _draw_apple(canvas: Canvas, game: PuzzleGame, spot: Spot, *, is_reached: bool) -> None:
    x, y = canvas.on_screen((spot.x, 0, spot.z))
    size = max(40, _points(canvas, APPLE))
    canvas.icon("apple", x, y, size)
    corner = (x + 0.5 * size + 10, y - 0.5 * size - 10)
    if is_reached:
        draw_badge(canvas, "✓", *corner, GREEN, size=30)
    elif spot.piece:
        canvas.card(*corner, 50, 50, radius=25, shadow=2)
        canvas.portrait(game.puzzle.start_of(spot.piece).piece, *corner, 38)


def _draw_signs(canvas: Canvas, game: PuzzleGame) -> None:
    signs = {step.nudge: "finger" for step in game.puzzle.trial if isinstance(step, Nudge)}
    signs |= {id: SIGNS[part.kind] for part in game.parts if part.kind in SIGNS for id in part.ids}
    for id, icon in signs.items():
        if id not in game.shown or id == game.hand.holding:
            continue
        placed = game.shown.placed(id)
        # Over a piece in a pile, it would seem to be on the next one up.
        x, y = canvas.on_screen(placed.pose.position) if icon == "basket" else above(canvas, placed)
        canvas.card(x, y, 40, 40, radius=20, rim=BLUE, shadow=2)
        canvas.icon(icon, x, y, 24, BLUE)


@cache
def _pond() -> Model:
    skin = Image.new("RGB", (1536, 1152), WATER)
    pen = ImageDraw.Draw(skin)
    for row, y in enumerate(range(0, skin.height, 56)):
        for x in range(45 * (row % 3), skin.width, 135):
            for crest in (0, 22):
                pen.arc((x + crest, y, x + crest + 22, y + 22), 10, 170, RIPPLE, 4)
    return room.table(skin.reduce(2))
