"""The camera and the cards of taking turns, and watching a record of it."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from sim.draw.camera import Camera
from sim.draw.colours import BLUE, FAINT, GLOW, GOLD, INK
from sim.games.duel.side import LEFT
from sim.games.turns.report import Report, TurnsRecord, layout_at
from sim.pieces.piece import Piece
from sim.stack.layout import Layout
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import FLOURISH, WINNER, draw_crash, draw_flourish, height_in_words
from sim.window.ui.players import NAMES_ROW, SEATS, Mood, draw_player, face_centre, level_of

Levels = Sequence[str | None]
"""For each seat, a bot's level, or None for a person."""

HEAP = 4.6
"""At the end, the camera shows so far to each side, in reaches of a middling animal. Strays do not count."""


def aim_at_end(camera: Camera, layout: Layout, reach: float, seconds: float) -> None:
    """At the whole pile, or at the heap that is left of it, between the banner and the card."""
    near = [placed for placed in layout if placed.pose.z > 0 and math.hypot(*placed.pose[:2]) < HEAP * reach]
    points = np.vstack([[(-HEAP * reach, 0, 0), (HEAP * reach, 0, 0)], *(placed.corners for placed in near)])
    camera.glide_to_show(points, seconds, header=0.21, footer=280 / camera.size[1])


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


def draw_score(canvas: Canvas, placed: int, height: float, bottom: float) -> None:
    x = 112
    y = bottom - 38
    canvas.card(x, y, 200, 60, radius=22, shadow=3)
    canvas.badge(str(placed), x - 66, y, BLUE, size=48)
    canvas.text(height_in_words(height), x + 26, y, 26, bold=True, room=126)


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
    """A cheer for the winners or the pile, each animal that stayed, and all players, with a star for each winner."""
    cheer = "To the top!" if game.to_come else game.who_wins or ("What a pile!" if game.placed else "Whoops!")
    draw_flourish(canvas, "All of them!" if game.team and cheer == game.who_wins else cheer, since, WINNER)
    x = canvas.width / 2
    top = bottom - 176
    width = min(880, canvas.width - 16)
    canvas.card(x, top + 86, width, 172, GLOW, radius=28, rim=GOLD)
    size = min(84, 0.4 * width / len(levels))
    for seat, level in enumerate(levels):
        has_won = seat in game.winners
        left = x - width / 2 + 14 + size * (seat + 0.5)
        draw_player(canvas, left, top + 56, size - 6, seat, level, Mood.GLAD if has_won else Mood.CONTENT)
        if has_won and not game.team:
            canvas.icon("star", left + size / 3, top + 28, 0.43 * size)
    room = width - 50 - size * len(levels)
    words_x = x + width / 2 - 20 - room / 2
    animals = f"{game.placed} animal{'s' * (game.placed != 1)}"
    canvas.text(f"{animals}, {height_in_words(game.height)} high", words_x, top + 38, 28, INK, bold=True, room=room)
    canvas.text(remark, words_x, top + 76, 21, BLUE, bold=True, room=room)
    stayed = [move.animal for move in game.moves if move.result == "stays"]
    step = min(62, (width - 50) / max(1, len(stayed)))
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
            camera.glide_to_pile(pile, reach, seconds, held)

    def clack_volume(self, start: float, end: float) -> float:
        """Of the world's events, a record keeps only when the pile fell. So that is all there is to hear."""
        game, played = self._game_at(end)
        return 1 if game.fell and played - (end - start) < game.moves[-1].seconds <= played else 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        game, played = self._game_at(moment)
        canvas.backdrop = "jungle"
        canvas.pieces(layout_at(game, self._pieces, played))
        levels = [level_of(name) for name in game.players]
        if played >= game.seconds:
            draw_end(canvas, game, levels, self._pieces, since=played - game.seconds, bottom=bottom - 6)
            return
        so_far = game.until(played)
        draw_turn(canvas, so_far, levels, Mood.STARTLED if so_far.fell else Mood.CONTENT)
        draw_next(canvas, so_far, levels, self._pieces)
        draw_score(canvas, so_far.placed, so_far.height, bottom - 6)
        if so_far.fell:
            draw_crash(canvas)
