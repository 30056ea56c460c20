"""Showing a puzzle's goal."""

import math
from collections.abc import Sequence

import numpy as np

from sim.draw import room
from sim.draw.colours import BLANK, BLUE, FAINT, GOLD, GREEN, INK, ORANGE, PAPER, RED, WHITE
from sim.games.puzzles.game import BASKET_HEIGHT, BASKET_WIDTH, MOST_STARS, Phase, PuzzleGame
from sim.games.puzzles.puzzle import Kind, Part, spot_key
from sim.pieces.models import TABLE_WOOD
from sim.pieces.piece import Floats, Piece
from sim.scenario.format import FURTHEST, Expect, Nudge, Shake, Spot, Step, Tilt
from sim.stack.layout import TABLE
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import draw_line
from sim.window.ui.marks import above

# As a row of pictures, each ticked once it is met. And its stars.

ROW = 52
SLOT = 108
"""The middle of the card, and the most room for one part (points)."""

WORDY = 80
"""A part with less room (points) goes without its words."""

CORNERS = 400
"""Kept free beside the card, for the name and the stars together (points)."""

SIDE_CARD = 130
SIDE_ROOM = 420
"""The width and the greatest height of the card that shows an order or contacts (points)."""

ICONS = {
    Kind.STAND: "tower",
    Kind.ONE_TOWER: "tower",
    Kind.TOPPLE: "tumble",
    Kind.BREAK: "tumble",
    Kind.STILL: "pause",
    Kind.REACH: "apple",
    Kind.TOUCH: "contacts",
}
"""The other kinds are shown with a piece."""


def draw_goal(canvas: Canvas, game: PuzzleGame) -> None:
    trial = game.puzzle.trial
    count = len(game.parts) + len(trial)
    slot = min(SLOT, (canvas.width - (32 if canvas.is_narrow else CORNERS)) / count)
    canvas.card(canvas.width / 2, ROW, slot * count + 16, 92, radius=22, shadow=3)
    xs = [canvas.width / 2 + slot * (number - (count - 1) / 2) for number in range(count)]
    size = min(58, 0.8 * slot)
    for part, x in zip(game.parts, xs, strict=False):
        _draw_part(canvas, game, part, x, ROW - 10, size)
        _draw_words(canvas, part.kind.value, x, slot)
        corner = (x + 0.55 * size, ROW - 26)
        if game.verdict.meets(part):
            canvas.badge("tick", *corner, GREEN, size=28)
        elif game.has_failed:
            canvas.badge("cross", *corner, ORANGE, size=28)
        elif len(part.keys) > 1 and part.kind in (Kind.USE, Kind.TAKE_OUT, Kind.REACH):
            canvas.badge(str(len(part.keys) - game.verdict.count(part)), *corner, BLUE, size=28)
    for number, (step, x) in enumerate(zip(trial, xs[len(game.parts) :], strict=True)):
        if game.phase is Phase.TRIAL and number == game.trials_done:
            canvas.card(x, ROW, slot - 4, 84, GOLD, shadow=0)
        icon, words = trial_picture(step)
        canvas.icon(icon, x, ROW - 10, size)
        _draw_words(canvas, words, x, slot)
        if game.phase is Phase.WON:
            canvas.badge("tick", x + 0.55 * size, ROW - 26, GREEN, size=28)
    _draw_side_card(canvas, game)


def _draw_words(canvas: Canvas, words: str, x: float, slot: float) -> None:
    if slot >= WORDY:
        canvas.text(words, x, ROW + 32, round(13 * min(1, slot / SLOT)), FAINT, room=slot - 2)


def trial_picture(step: Step) -> tuple[str, str]:
    """An icon, and words."""
    if isinstance(step, Tilt):
        to_the_left = (step.towards == "left") == (step.tilt > 0)
        return "tilt-left" if to_the_left else "tilt-right", f"A tilt of {abs(step.tilt):g}°"
    if isinstance(step, Shake):
        return "shake", "A shake"
    return ("finger", "A flick") if isinstance(step, Nudge) else ("clock", "A wait")


def _draw_part(canvas: Canvas, game: PuzzleGame, part: Part, x: float, y: float, size: float) -> None:
    if part.kind in ICONS:
        canvas.icon(ICONS[part.kind], x, y, size)
        return
    ids = part.ids or (*game.puzzle.given, *game.puzzle.to_take_out)
    pieces = [game.puzzle.start_of(id).piece for id in ids]
    first = pieces[0]
    match part.kind:
        case Kind.USE:
            for piece, (across, down) in zip(pieces, _huddle(len(pieces)), strict=False):
                canvas.portrait(piece, x + across * size, y + down * size, size * (0.62 if pieces[1:] else 0.9))
        case Kind.TAKE_OUT:
            canvas.portrait(first, x, y - 0.16 * size, 0.7 * size)
            canvas.icon("basket", x, y + 0.22 * size, 0.85 * size)
        case Kind.DRY | Kind.WET:
            canvas.icon("water", x, y, size)
            canvas.portrait(first, x, y + size * (-0.2 if part.kind is Kind.DRY else 0.15), 0.62 * size)
        case Kind.LEAVE | Kind.SHIFT | Kind.ON_EDGE:
            icon = {Kind.LEAVE: "sleep", Kind.SHIFT: "arrow-right", Kind.ON_EDGE: "upright"}[part.kind]
            canvas.portrait(first, x - 0.15 * size, y + 0.08 * size, 0.8 * size)
            canvas.icon(icon, x + 0.45 * size, y + 0.22 * size, 0.42 * size, BLUE)
        case Kind.ORDER:
            canvas.portrait(first, x, y + 0.25 * size, 0.55 * size)
            canvas.portrait(pieces[-1], x, y - 0.25 * size, 0.55 * size)
        case _:
            _draw_lines(canvas, part.kind, x, y, size)


def _huddle(count: int) -> list[tuple[float, float]]:
    """Places for the first few, as shares of the picture's size."""
    if count < 3:
        return [(0, 0)] if count == 1 else [(-0.3, 0.1), (0.3, 0.1)]
    return [(-0.32, 0.22), (0.32, 0.22), (0, -0.2)]


def _draw_lines(canvas: Canvas, kind: Kind, x: float, y: float, size: float) -> None:
    if kind is Kind.UNDER:
        canvas.icon("tower", x, y + 0.14 * size, 0.72 * size)
    else:
        canvas.icon("tower", x, y + 0.06 * size, 0.88 * size)
    lines = {Kind.UP_TO: [(-0.3, GOLD)], Kind.UNDER: [(-0.38, RED)], Kind.BETWEEN: [(-0.22, GOLD), (-0.46, RED)]}
    for down, colour in lines[kind]:
        for dash in (-1.5, -0.5, 0.5, 1.5):
            canvas.card(x + 0.28 * dash * size, y + down * size, 0.22 * size, 5, colour, radius=2, shadow=0)


def has_side_card(game: PuzzleGame) -> bool:
    return bool(_side_rows(game))


def _side_rows(game: PuzzleGame) -> list[Sequence[str]]:
    """From the top down: the tower that is asked for, or else the pairs that must touch."""
    expect = game.puzzle.scenario.expect
    tower = [(id,) for id in (*reversed(expect.order), TABLE)] if expect.order else []
    return [*tower, *(expect.contacts or ())]


def _draw_side_card(canvas: Canvas, game: PuzzleGame) -> None:
    rows = _side_rows(game)
    if not rows:
        return
    x = canvas.width - 60 - SIDE_CARD / 2
    top = 170
    row_height = min(62, SIDE_ROOM / len(rows))
    canvas.card(x, top + row_height * len(rows) / 2, SIDE_CARD, row_height * len(rows) + 16, radius=20, shadow=3)
    for number, ids in enumerate(rows):
        y = top + row_height * (number + 0.5)
        if len(ids) == 1:
            _draw_piece_or_table(canvas, _piece(game, ids[0]), x, y, row_height)
            continue
        for id, side in zip(ids, (-1, 1), strict=True):
            _draw_piece_or_table(canvas, _piece(game, id), x + 34 * side, y, min(48, row_height))
        canvas.card(x, y, 14, 14, GREEN, radius=7, rim=WHITE, shadow=0)


def _piece(game: PuzzleGame, id: str) -> Piece | None:
    """None for the table, and for what is part of it."""
    return None if id == TABLE or game.puzzle.start_of(id).fixed else game.puzzle.start_of(id).piece


def _draw_piece_or_table(canvas: Canvas, piece: Piece | None, x: float, y: float, size: float) -> None:
    if piece:
        canvas.portrait(piece, x, y, size)
        return
    canvas.card(x, y - 0.2 * size, size, 0.2 * size, TABLE_WOOD, radius=3, shadow=0)
    for side in (-1, 1):
        canvas.card(x + 0.33 * side * size, y, 0.13 * size, 0.5 * size, TABLE_WOOD, radius=2, shadow=0)


def draw_stars(canvas: Canvas, stars: int, x: float, y: float, size: float) -> None:
    for number in range(MOST_STARS):
        _draw_star(canvas, x + size * (number - 1), y, size, is_earned=number < stars)


def draw_star_rule(canvas: Canvas, game: PuzzleGame, x: float, y: float, size: float) -> None:
    """Each star over what it is for."""
    is_won = game.phase is Phase.WON
    rule = (
        ("tick", "Solve it", is_won),
        ("bulb", "No hint", not game.used_hint),
        ("tower", "Steady", game.is_steady),
    )
    slot = 1.3 * size
    canvas.card(x, y, 3 * slot + 16, 1.5 * size + 30, radius=22, shadow=3)
    for number, (icon, words, is_earned) in enumerate(rule):
        left = x + slot * (number - 1)
        _draw_star(canvas, left, y - 0.25 * size - 8, size, is_earned=is_earned)
        canvas.icon(icon, left, y + 0.48 * size - 8, 0.42 * size, GREEN if is_won and not number else FAINT)
        if icon == "bulb":
            canvas.icon("cross", left + 0.22 * size, y + 0.48 * size - 8, 0.26 * size, RED)
        canvas.text(words, left, y + 0.75 * size + 2, round(max(11, size / 4.5)), FAINT)


def _draw_star(canvas: Canvas, x: float, y: float, size: float, *, is_earned: bool) -> None:
    if is_earned:
        canvas.icon("star", x, y, size)
    else:
        canvas.icon("plain-star", x, y, size, BLANK)


# Where it is to be met: apples, lines, water, a basket, and signs over pieces

LEAST_WIDTH = 200.0
LEAST_TOP = 90.0
"""The camera shows at least this much (mm)."""

APPLE = 14.0
"""Its width (mm), unless it would then be under 40 points. A piece that touches it is about 6 mm from its middle."""


FLOW = 0.04
"""The river's speed, in lengths of its skin each second."""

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
        canvas.table_model = room.water()
        canvas.flow = 0 if canvas.calm else FLOW * canvas.time % 1
    for z, colour in lines(expect):
        draw_line(canvas, z, colour, left, right)
        sign, ink = ("arrow-up", INK) if colour == GOLD else ("arrow-down", PAPER)
        canvas.badge(sign, *canvas.on_screen((left, 0, z)), colour, ink)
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


def _draw_apple(canvas: Canvas, game: PuzzleGame, spot: Spot, *, is_reached: bool) -> None:
    x, y = canvas.on_screen((spot.x, 0, spot.z))
    size = max(40, _points(canvas, APPLE))
    canvas.icon("apple", x, y, size)
    corner = (x + 0.5 * size + 10, y - 0.5 * size - 10)
    if is_reached:
        canvas.badge("tick", *corner, GREEN, size=30)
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
