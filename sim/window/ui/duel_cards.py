"""The cards over a duel, live or recorded: names, faces, the order wanted and the ruling."""

from sim.draw.palette import BLANK, FAINT, GLOW, GOLD, GREEN, INK, MATS, PAPER, RED
from sim.games.duel.report import COINS_TO_WIN, DuelReport, Outcome
from sim.pieces.piece import Piece
from sim.referee.roll import ANY, Roll
from sim.window.ui.canvas import Canvas
from sim.window.ui.computer import NAMES_ROW, from_edge
from sim.window.ui.flourish import draw_coin
from sim.window.ui.marks import MOST_VIOLATIONS


def draw_names(canvas: Canvas, outcome: Outcome, seats: tuple[int, int]) -> None:
    wins = outcome.wins
    for side, seat in enumerate(seats):
        x = from_edge(canvas.width, side, 150)
        canvas.card(x, NAMES_ROW, 276, 56, radius=28, rim=MATS[side])
        canvas.text(outcome.players[seat], x - 56, NAMES_ROW, 21, bold=True, room=134)
        if outcome.kind == "match":
            _draw_coins(canvas, side, wins[seat])
        else:
            draw_coin(canvas, *coin_slot(canvas, side, 0))
            canvas.text(f"× {wins[seat]}", x + 86, NAMES_ROW, 21, bold=True)


def _draw_coins(canvas: Canvas, side: int, coins: int) -> None:
    for number in range(COINS_TO_WIN):
        x, y = coin_slot(canvas, side, number)
        if number < coins:
            draw_coin(canvas, x, y)
        else:
            canvas.card(x, y, 28, 28, BLANK, radius=14, shadow=0)


def coin_slot(canvas: Canvas, side: int, number: int) -> tuple[float, float]:
    return from_edge(canvas.width, side, 150) + 36 + 35 * number, NAMES_ROW


def draw_order(canvas: Canvas, roll: Roll, pieces: tuple[Piece, ...]) -> None:
    """The tower wanted, in pictures: two of them if a double leaves the choice."""
    named = {piece.name: piece for piece in pieces}
    top = named.get(roll.top)
    bottom = named.get(roll.bottom)
    x = canvas.width / 2
    is_double = top is not None and top is bottom
    canvas.card(x, 132, 200 if is_double else 108, 236, radius=22)
    if is_double:
        _draw_tower(canvas, x - 54, top=top, bottom=None)
        _draw_tower(canvas, x + 54, top=None, bottom=bottom)
        canvas.text("or", x, 129, 16, FAINT, bold=True)
    else:
        _draw_tower(canvas, x, top=top, bottom=bottom)


def _draw_tower(canvas: Canvas, x: float, *, top: Piece | None, bottom: Piece | None) -> None:
    _draw_storey(canvas, top, x, y=58, size=68)
    _draw_storey(canvas, None, x, y=112, size=30)
    _draw_storey(canvas, None, x, y=146, size=30)
    _draw_storey(canvas, bottom, x, y=198, size=68)
    canvas.card(x, 236, 76, 7, "#b98a5c", shadow=0)


def _draw_storey(canvas: Canvas, piece: Piece | None, x: float, *, y: float, size: float) -> None:
    """An animal, or a question mark where any will do."""
    if piece:
        canvas.portrait(piece, x, y, size)
    else:
        canvas.card(x, y, size * 0.6 + 26, size * 0.7 + 8, BLANK, radius=12, shadow=0)
        canvas.text(ANY, x, y, round(size * 0.4 + 8), FAINT, bold=True)


def draw_ruling(canvas: Canvas, outcome: Outcome, bottom: float, *, cheered: bool, remark: str = "") -> None:
    """Of the last duel. A coin that is `cheered` gets a golden card. The `remark` follows the verdict."""
    report = outcome.duels[-1]
    verdict, colour = _verdict(report)
    faults = [violation.message for violation in report.violations[:MOST_VIOLATIONS]]
    x = canvas.width / 2
    height = 88 + 22 * len(faults)
    top = bottom - height
    canvas.card(x, bottom - height / 2, 620, height, GLOW if cheered else PAPER, radius=24, rim=GOLD if cheered else "")
    canvas.text(_prize(report, outcome, cheered), x, top + 29, 28 if cheered else 22, INK, bold=True, room=580)
    canvas.text(f"{verdict}  {remark}".strip(), x, top + 63, 19, colour, bold=True, room=590)
    for number, fault in enumerate(faults):
        canvas.text(fault, x, top + 88 + 22 * number, 16, room=590)


def _verdict(report: DuelReport) -> tuple[str, str]:
    """Its words, and their colour."""
    if report.void == "both":
        return "Both called at once!", FAINT
    if report.void:
        return "Time is up!", FAINT
    if report.legal:
        return "✓ The tower is legal!", GREEN
    return "✗ The tower is not legal", RED


def _prize(report: DuelReport, outcome: Outcome, cheered: bool) -> str:
    if report.coin_to is None:
        return "This duel does not count."
    words = f"{outcome.players[report.coin_to]} gets the coin"
    return f"★ {words}! ★" if cheered else f"{words}."
