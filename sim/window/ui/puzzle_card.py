"""A puzzle's goal as a row of pictures, each ticked once it is met; and its stars."""

from collections.abc import Sequence

from sim.draw.palette import BLANK, BLUE, FAINT, GOLD, GREEN, ORANGE, RED, WHITE
from sim.games.puzzles.game import MOST_STARS, Phase, PuzzleGame
from sim.games.puzzles.goal import Kind, Part
from sim.pieces.models import TABLE_WOOD
from sim.pieces.piece import Piece
from sim.scenario.format import Nudge, Shake, Step, Tilt
from sim.stack.layout import TABLE
from sim.window.ui.canvas import Canvas
from sim.window.ui.marks import draw_badge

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
    slot = min(SLOT, (canvas.width - CORNERS) / count)
    canvas.card(canvas.width / 2, ROW, slot * count + 16, 92, radius=22, shadow=3)
    xs = [canvas.width / 2 + slot * (number - (count - 1) / 2) for number in range(count)]
    size = min(58, 0.8 * slot)
    for part, x in zip(game.parts, xs, strict=False):
        _draw_part(canvas, game, part, x, ROW - 10, size)
        _draw_words(canvas, part.kind.value, x, slot)
        corner = (x + 0.55 * size, ROW - 26)
        if game.verdict.meets(part):
            draw_badge(canvas, "✓", *corner, GREEN, size=28)
        elif game.has_failed:
            draw_badge(canvas, "✕", *corner, ORANGE, size=28)
        elif len(part.keys) > 1 and part.kind in (Kind.USE, Kind.TAKE_OUT, Kind.REACH):
            draw_badge(canvas, str(len(part.keys) - game.verdict.count(part)), *corner, BLUE, size=28)
    for number, (step, x) in enumerate(zip(trial, xs[len(game.parts) :], strict=True)):
        if game.phase is Phase.TRIAL and number == game.trials_done:
            canvas.card(x, ROW, slot - 4, 84, GOLD, shadow=0)
        icon, words = trial_picture(step)
        canvas.icon(icon, x, ROW - 10, size)
        _draw_words(canvas, words, x, slot)
        if game.phase is Phase.WON:
            draw_badge(canvas, "✓", x + 0.55 * size, ROW - 26, GREEN, size=28)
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
        ("undo", "No undo", not game.used_undo),
    )
    slot = 1.3 * size
    canvas.card(x, y, 3 * slot + 16, 1.5 * size + 30, radius=22, shadow=3)
    for number, (icon, words, is_earned) in enumerate(rule):
        left = x + slot * (number - 1)
        _draw_star(canvas, left, y - 0.25 * size - 8, size, is_earned=is_earned)
        canvas.icon(icon, left, y + 0.48 * size - 8, 0.42 * size, GREEN if is_won and not number else FAINT)
        if number:
            canvas.text("╱", left, y + 0.48 * size - 8, round(0.42 * size), RED, bold=True)
        canvas.text(words, left, y + 0.75 * size + 2, round(max(11, size / 4.5)), FAINT)


def _draw_star(canvas: Canvas, x: float, y: float, size: float, *, is_earned: bool) -> None:
    if is_earned:
        canvas.icon("star", x, y, size)
    else:
        canvas.text("★", x, y, round(1.1 * size), BLANK)
