"""The cards over a duel, live or recorded: names, the order wanted, the ruling and the standings."""

from sim.games.duel.report import COINS_TO_WIN, DuelReport, Outcome
from sim.pieces.piece import Piece
from sim.referee.roll import ANY, Roll
from sim.window.render.colours import BLANK, FAINT, GOLD, GREEN, MATS, PAPER, RED
from sim.window.ui.canvas import Canvas
from sim.window.ui.marks import MOST_VIOLATIONS


def draw_names(canvas: Canvas, outcome: Outcome, seats: tuple[int, int]) -> None:
    y = 42
    wins = outcome.wins
    for seat, x, mat in zip(seats, (150, canvas.width - 150), MATS, strict=True):
        canvas.card(x, y, 270, 56, radius=28, rim=mat)
        canvas.text(outcome.players[seat], x - 50, y, 21, bold=True, room=140)
        if outcome.kind == "match":
            _draw_coins(canvas, wins[seat], x + 42, y)
        else:
            canvas.text(f"{wins[seat]} won", x + 75, y, 18, FAINT)


def _draw_coins(canvas: Canvas, coins: int, left: float, y: float) -> None:
    for number in range(COINS_TO_WIN):
        x = left + 32 * number
        won = number < coins
        canvas.card(x, y, 28, 28, GOLD if won else BLANK, radius=14, shadow=0)
        if won:
            canvas.text("★", x, y - 1, 20, PAPER)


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


def draw_ruling(canvas: Canvas, report: DuelReport, outcome: Outcome, bottom: float) -> None:
    verdict, colour = _verdict(report)
    lines = [violation.message for violation in report.violations[:MOST_VIOLATIONS]]
    lines.append(_prize(report, outcome))
    x = canvas.width / 2
    height = 62 + 24 * len(lines)
    top = bottom - height
    canvas.card(x, bottom - height / 2, 640, height, radius=24)
    canvas.text(verdict, x, top + 30, 26, colour, bold=True)
    for number, line in enumerate(lines):
        is_last = number == len(lines) - 1
        canvas.text(line, x, top + 63 + 24 * number, 17, bold=is_last, room=610)


def _verdict(report: DuelReport) -> tuple[str, str]:
    """Its words, and their colour."""
    if report.void == "both":
        return "Both called at once!", FAINT
    if report.void:
        return "Time is up!", FAINT
    if report.legal:
        return "✓ The tower is legal!", GREEN
    return "✗ The tower is not legal", RED


def _prize(report: DuelReport, outcome: Outcome) -> str:
    if report.coin_to is None:
        return "This duel does not count."
    winner = outcome.players[report.coin_to]
    return f"{winner} gets the coin." if outcome.kind == "match" else f"{winner} wins this duel."


def draw_standings(canvas: Canvas, outcome: Outcome, title: str, top: float) -> float:
    """Gives the y of the card's lower edge."""
    x = canvas.width / 2
    height = 90 + 36 * len(outcome.players)
    canvas.card(x, top + height / 2, 520, height, radius=26, shadow=8)
    canvas.text(title, x, top + 42, 30, GREEN, bold=True, room=480)
    wins = outcome.wins
    best_first = sorted(range(len(wins)), key=lambda seat: -wins[seat])
    for rank, seat in enumerate(best_first):
        y = top + 94 + 36 * rank
        canvas.text(outcome.players[seat], x - 130, y, 21, bold=True, room=200)
        canvas.text(f"{wins[seat]} won", x + 20, y, 19, FAINT)
        canvas.text("★" * wins[seat], x + 155, y, 22, "#d99a1c", room=180)
    return top + height


def who_wins(outcome: Outcome) -> str:
    names = [outcome.players[seat] for seat in outcome.winners]
    if not names:
        return "Nobody wins"
    verb = "wins" if len(names) == 1 else "win"
    return f"{' and '.join(names)} {verb}!"
