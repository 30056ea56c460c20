"""The cards over a duel, live or recorded: names, the order wanted, the ruling and the score."""

from collections.abc import Sequence

from sim.draw.colours import BLANK, FAINT, GLOW, GOLD, GREEN, INK, MATS, PAPER, RED
from sim.games.duel.report import COINS_TO_WIN, DuelReport, Outcome
from sim.numbers import clamp
from sim.pieces.piece import Piece
from sim.referee.roll import ANY, Roll
from sim.window.ui.canvas import Canvas, from_edge
from sim.window.ui.cheering import draw_coin
from sim.window.ui.marks import MOST_VIOLATIONS
from sim.window.ui.players import NAMES_ROW

TAKING_TURNS = 0.8
"""On the card of the dice, an animal that is only an example is shown this long (s)."""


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


def draw_order(canvas: Canvas, roll: Roll, pieces: tuple[Piece, ...], x: float | None = None) -> None:
    """The tower wanted, in pictures: two of them if a double leaves the choice."""
    is_double = roll.top == roll.bottom != ANY
    width = 208 if is_double else 112
    x = clamp(canvas.width / 2 if x is None else x, width / 2 + 12, canvas.width - width / 2 - 12)
    top = 14 + 66 * (canvas.is_narrow or x != canvas.width / 2)
    canvas.card(x, top + 122, width, 244, radius=22)
    if is_double:
        _draw_tower(canvas, x - 54, top, Roll(ANY, roll.top), pieces)
        _draw_tower(canvas, x + 54, top, Roll(roll.bottom, ANY), pieces)
        canvas.text("or", x, top + 115, 16, FAINT, bold=True)
    else:
        _draw_tower(canvas, x, top, roll, pieces)


def _draw_tower(canvas: Canvas, x: float, top: float, roll: Roll, pieces: tuple[Piece, ...]) -> None:
    """Where any will do, those that might stand there take turns."""
    named = {piece.name: piece for piece in pieces}
    free = [piece for piece in pieces if piece.name not in (roll.top, roll.bottom)]
    turn = 0 if canvas.calm else int(canvas.time / TAKING_TURNS)
    for storey, (name, down) in enumerate(zip((roll.top, ANY, ANY, roll.bottom), (42, 98, 138, 194), strict=True)):
        y = top + down
        if name in named:
            canvas.portrait(named[name], x, y, 68)
            continue
        height = 36 if 0 < storey < 3 else 62
        canvas.card(x, y, 88, height, BLANK, radius=12, shadow=0)
        canvas.portrait(free[(turn + storey) % len(free)], x - 20, y, min(height - 4, 42))
        canvas.text("any", x + 21, y, 16, FAINT, bold=True)
    canvas.card(x, top + 232, 76, 7, "#b98a5c", shadow=0)


def draw_ruling(canvas: Canvas, outcome: Outcome, bottom: float, *, cheered: bool, remark: str = "") -> None:
    """Of the last duel. A coin that is `cheered` gets a golden card. The `remark` follows the verdict."""
    report = outcome.duels[-1]
    verdict, colour = _verdict(report)
    faults = [violation.message for violation in report.violations[:MOST_VIOLATIONS]]
    x = canvas.width / 2
    height = 88 + 22 * len(faults)
    top = bottom - height
    canvas.card(
        x,
        bottom - height / 2,
        min(620, canvas.width - 16),
        height,
        GLOW if cheered else PAPER,
        radius=24,
        rim=GOLD if cheered else "",
    )
    canvas.text(_prize(report, outcome, cheered), x, top + 29, 28 if cheered else 22, INK, bold=True, room=560)
    canvas.text(f"{verdict}  {remark}".strip(), x, top + 63, 19, colour, bold=True, room=560)
    for number, fault in enumerate(faults):
        canvas.text(fault, x, top + 88 + 22 * number, 16, room=560)


def _verdict(report: DuelReport) -> tuple[str, str]:
    """Its words, and their colour."""
    if report.void == "both":
        return "Both called at once!", FAINT
    if report.void:
        return "Time is up!", FAINT
    if report.legal:
        return "A good tower!", GREEN
    return "Not quite right", RED


def _prize(report: DuelReport, outcome: Outcome, cheered: bool) -> str:
    if report.coin_to is None:
        return "This duel does not count."
    words = f"{outcome.players[report.coin_to]} gets the coin"
    return f"{words}!" if cheered else f"{words}."


# The standings of a tournament, and how a match or a tournament ended

WIDTH = 520

COLUMNS = (-132, 132)
"""Of a match's two players, from the middle (points)."""

TOP = 184
"""The final score begins here, below the app's notices."""


def draw_standings(canvas: Canvas, outcome: Outcome, title: str, top: float) -> float:
    """Gives the y of the card's lower edge."""
    x = canvas.width / 2
    height = 90 + 36 * len(outcome.players)
    canvas.card(x, top + height / 2, WIDTH, height, radius=26, shadow=8)
    canvas.text(title, x, top + 42, 26, GREEN, bold=True, room=WIDTH - 40)
    wins = outcome.wins
    best_first = sorted(range(len(wins)), key=lambda seat: -wins[seat])
    for rank, seat in enumerate(best_first):
        y = top + 94 + 36 * rank
        canvas.text(outcome.players[seat], x - 130, y, 21, bold=True, room=200)
        canvas.text(f"{wins[seat]} won", x + 20, y, 19, FAINT)
        for coin in range(wins[seat]):
            draw_coin(canvas, x + 84 + min(26, 150 / wins[seat]) * coin, y, 26)
    return top + height


def draw_match(canvas: Canvas, outcome: Outcome, times: Sequence[float], best: str) -> None:
    """The score, and a line for each coin: whose it is, and how it was won. There is a time for every duel."""
    x = canvas.width / 2
    decided = [(duel, seconds) for duel, seconds in zip(outcome.duels, times, strict=True) if not duel.void]
    height = 100 + 40 * len(decided) + (40 if best else 0)
    canvas.card(x, TOP + height / 2, 400, height, radius=26, shadow=8)
    left, right = outcome.wins
    canvas.text(f"{left} : {right}", x, TOP + 46, 40, bold=True)
    for name, across in zip(outcome.players, COLUMNS, strict=True):
        canvas.text(name, x + across, TOP + 48, 20, bold=True, room=120)
    for row, (duel, seconds) in enumerate(decided):
        y = TOP + 106 + 40 * row
        for seat, across in enumerate(COLUMNS):
            if seat == duel.coin_to:
                draw_coin(canvas, x + across, y)
            else:
                canvas.card(x + across, y, 28, 28, BLANK, radius=14, shadow=0)
        if duel.legal:
            canvas.text(f"{seconds:.1f} s", x, y, 21, GREEN, bold=True)
        else:
            canvas.text(f"{outcome.players[duel.caller or 0]} stopped too soon", x, y, 17, RED, room=215)
    if best:
        canvas.text(best, x, TOP + height - 30, 19, bold=True, room=310)
