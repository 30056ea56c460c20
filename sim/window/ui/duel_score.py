"""The standings of a tournament, and how a match or a tournament ended."""

from collections.abc import Sequence

from sim.draw.palette import BLANK, FAINT, GREEN, RED
from sim.games.duel.report import Outcome
from sim.window.ui.canvas import Canvas
from sim.window.ui.flourish import draw_coin

WIDTH = 520

COLUMNS = (-132, 132)
"""Of a match's two players, from the middle (points)."""

TOP = 184
"""The final score begins here, below the app's notices."""


def who_wins(outcome: Outcome) -> str:
    names = [outcome.players[seat] for seat in outcome.winners]
    if not names:
        return "Nobody wins"
    verb = "wins" if len(names) == 1 else "win"
    return f"{' and '.join(names)} {verb}!"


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
        canvas.text("★" * wins[seat], x + 155, y, 22, "#d99a1c", room=180)
    return top + height


def draw_match(canvas: Canvas, outcome: Outcome, times: Sequence[float], best: str) -> None:
    """The score, and a line for each coin: whose it is, and how it was won. There is a time for every duel."""
    x = canvas.width / 2
    decided = [(duel, seconds) for duel, seconds in zip(outcome.duels, times, strict=True) if not duel.void]
    height = 100 + 40 * len(decided) + (40 if best else 0)
    canvas.card(x, TOP + height / 2, 400, height, radius=26, shadow=8)
    left, right = outcome.wins
    canvas.text(f"{left} : {right}", x, TOP + 46, 48, bold=True)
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
            canvas.text(f"✓ {seconds:.1f} s", x, y, 21, GREEN, bold=True)
        else:
            canvas.text(f"✗ {outcome.players[duel.caller or 0]}, {seconds:.1f} s", x, y, 17, RED, room=215)
    if best:
        canvas.text(best, x, TOP + height - 30, 19, bold=True, room=310)
