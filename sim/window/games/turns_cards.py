"""The camera and the cards of taking turns, and watching a record of it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from sim.draw.camera import Camera
from sim.draw.colours import BLUE, FAINT, GLOW, GOLD, INK, WHITE
from sim.games.duel.side import LEFT
from sim.games.turns.report import Report, TurnsRecord, layout_at
from sim.pieces.piece import Piece
from sim.stack.layout import Layout, Placed, height
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import FLOURISH, draw_crash, draw_flourish
from sim.window.ui.players import NAMES_ROW, SEATS, Mood, draw_player, face_centre, level_of

Levels = Sequence[str | None]
"""For each seat, a bot's level, or None for a person."""

ROOM_ABOVE = 2.5
BESIDE = 2.3
TALLEST = 9.0
"""In reaches of a middling animal: the camera shows so much over the pile and to each side, and so much in all.
With a taller pile it climbs, and leaves the base behind."""

ASIDE = 2.0
"""Beside the animal in hand, in its reaches: room for the face of its player."""

HEADER = 0.08
FOOTER = 0.14
END_FOOTER = 0.42
"""Shares of the picture's height that are kept clear."""


def aim_at_pile(camera: Camera, pile: Layout, reach: float, seconds: float, held: Placed | None = None) -> None:
    """The base comes first in the pile. An animal that is `held` is kept in view too."""
    half_width = pile[0].piece.reach + BESIDE * reach
    top = height(pile) + ROOM_ABOVE * reach
    bottom = max(0, top - TALLEST * reach)
    points = [(x, 0.0, z) for x in (-half_width, half_width) for z in (bottom, top)]
    if held:
        x, _, z = held.pose.position
        far = abs(x) + ASIDE * held.piece.reach
        points += [(side * far, 0.0, max(0, z + side * held.piece.reach)) for side in (-1, 1)]
    camera.glide_to_show(np.array(points), seconds, HEADER, FOOTER)


def aim_at_end(camera: Camera, layout: Layout, reach: float, seconds: float) -> None:
    """At the whole pile, or at the heap that is left of it, between the banner and the card."""
    half_width = 2 * BESIDE * reach
    corners = [placed.corners for placed in layout if placed.pose.z > 0]
    points = np.vstack([[(-half_width, 0, 0), (half_width, 0, 0)], *corners])
    camera.glide_to_show(points, seconds, header=0.16, footer=END_FOOTER)


def middling_reach(game: Report, pieces: Mapping[str, Piece]) -> float:
    return float(np.median([pieces[name].reach for name in game.animals.values()]))


def draw_turn(canvas: Canvas, game: Report, levels: Levels, mood: Mood = Mood.CONTENT) -> None:
    """Whose it is, at the left, where a robot's arm begins."""
    seat = game.seat
    x, y = face_centre(canvas.width, LEFT)
    _, shirt = SEATS[seat]
    canvas.card(x, NAMES_ROW, 200, 56, radius=28, rim=shirt)
    canvas.text(game.players[seat], x, NAMES_ROW, 22, bold=True, room=170)
    draw_player(canvas, x, y, 128, seat, levels[seat], mood)


def draw_next(canvas: Canvas, game: Report, levels: Levels, pieces: Mapping[str, Piece]) -> None:
    """The animal after this one, with who gets it. The other players queue below."""
    to_come = game.to_come
    if len(to_come) < 2:
        return
    count = len(game.players)
    seat, *queue = [(game.seat + ahead) % count for ahead in range(1, max(2, count))]
    _, shirt = SEATS[seat]
    x = canvas.width - 112
    canvas.card(x, 72, 200, 116, radius=24, rim=shirt)
    canvas.text("Next", x - 52, 34, 17, FAINT, bold=True)
    draw_player(canvas, x - 52, 82, 66, seat, levels[seat])
    canvas.portrait(pieces[game.animals[to_come[1]]], x + 40, 72, 92)
    for place, waiting in enumerate(queue):
        draw_player(canvas, x - 68 + 52 * place, 160, 48, waiting, levels[waiting])


def draw_score(canvas: Canvas, game: Report, bottom: float, best: float | None = None) -> None:
    x = 112
    y = bottom - 34
    canvas.card(x, y, 200, 60, radius=22, shadow=3)
    canvas.card(x - 66, y, 46, 46, BLUE, radius=23, shadow=0)
    canvas.text(str(game.placed), x - 66, y, 24, WHITE, bold=True, room=40)
    canvas.text(f"{game.height:.0f} mm", x + 26, y if best is None else y - 10, 24, bold=True, room=126)
    if best is not None:
        canvas.text(f"★ {best:.0f} mm", x + 26, y + 15, 15, FAINT, bold=True, room=126)


def draw_end(
    canvas: Canvas,
    game: Report,
    levels: Levels,
    pieces: Mapping[str, Piece],
    *,
    since: float,
    bottom: float,
    remark: str = "",
) -> None:
    """A cheer for the pile, whoever won: each animal that stayed, and all players, with a star for each winner."""
    cheer = "What a pile!" if game.placed else "Whoops!"
    draw_flourish(canvas, cheer if game.fell else "The whole herd!", since, y=60)
    x = canvas.width / 2
    top = bottom - 176
    canvas.card(x, top + 86, 880, 172, GLOW, radius=28, rim=GOLD)
    left = x - 380
    for seat, level in enumerate(levels):
        has_won = seat in game.winners
        draw_player(canvas, left + 84 * seat, top + 56, 78, seat, level, Mood.GLAD if has_won else Mood.CONTENT)
        if has_won:
            canvas.icon("star", left + 84 * seat + 28, top + 28, 36)
    room = 800 - 84 * len(levels)
    words_x = x + 420 - room / 2
    canvas.text(game.score, words_x, top + 38, 28, INK, bold=True, room=room)
    canvas.text(f"{game.who_wins}  {remark}".strip(), words_x, top + 76, 21, BLUE, bold=True, room=room)
    stayed = [move.animal for move in game.moves if move.result == "stays"]
    step = min(62, 830 / max(1, len(stayed)))
    for place, id in enumerate(stayed):
        canvas.portrait(
            pieces[game.animals[id]], x + step * (place - (len(stayed) - 1) / 2), top + 132, max(step, 30) - 2
        )


# A record holds every pose, so nothing is simulated.


class TurnsPlayback:
    def __init__(self, record: TurnsRecord) -> None:
        self._pieces = record.by_name()
        self._games = record.games
        *self._starts, self.seconds = accumulate((game.seconds + FLOURISH for game in self._games), initial=0.0)

    def _game_at(self, moment: float) -> tuple[Report, float]:
        """And how long it has gone on (s)."""
        number = bisect_right(self._starts, moment) - 1
        return self._games[number], moment - self._starts[number]

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        game, played = self._game_at(moment)
        so_far = game.until(played)
        layout = layout_at(game, self._pieces, played)
        reach = middling_reach(game, self._pieces)
        if played >= game.seconds:
            aim_at_end(camera, layout, reach, seconds)
        else:
            pile = tuple(placed for placed in layout if placed.id not in so_far.to_come)
            held = next((placed for placed in layout if placed.id in so_far.to_come), None)
            aim_at_pile(camera, pile, reach, seconds, held)

    def clack_volume(self, start: float, end: float) -> float:
        """Of the world's events, a record keeps only when the pile fell. So that is all there is to hear."""
        game, played = self._game_at(end)
        return 1 if game.fell and played - (end - start) < game.moves[-1].seconds <= played else 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        game, played = self._game_at(moment)
        canvas.pieces(layout_at(game, self._pieces, played))
        levels = [level_of(name) for name in game.players]
        if played >= game.seconds:
            draw_end(canvas, game, levels, self._pieces, since=played - game.seconds, bottom=bottom - 6)
            return
        so_far = game.until(played)
        draw_turn(canvas, so_far, levels, Mood.STARTLED if so_far.fell else Mood.CONTENT)
        draw_next(canvas, so_far, levels, self._pieces)
        draw_score(canvas, so_far, bottom - 6)
        if so_far.fell:
            draw_crash(canvas)
