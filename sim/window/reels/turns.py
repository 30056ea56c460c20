"""Watching a record of taking turns. Nothing is simulated: the record holds every pose."""

from bisect import bisect_right
from itertools import accumulate

from sim.draw.camera import Camera
from sim.games.turns.record import TurnsRecord, layout_at
from sim.games.turns.report import Report
from sim.window.render.robots import Mood
from sim.window.ui import turns_cards
from sim.window.ui.canvas import Canvas
from sim.window.ui.computer import level_of
from sim.window.ui.flourish import FLOURISH, draw_crash


class TurnsReel:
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
        reach = turns_cards.middling_reach(game, self._pieces)
        if played >= game.seconds:
            turns_cards.aim_at_end(camera, layout, reach, seconds)
        else:
            pile = tuple(placed for placed in layout if placed.id not in so_far.to_come)
            held = next((placed for placed in layout if placed.id in so_far.to_come), None)
            turns_cards.aim_at_pile(camera, pile, reach, seconds, held)

    def clack_volume(self, start: float, end: float) -> float:
        """Of the world's events, a record keeps only when the pile fell. So that is all there is to hear."""
        game, played = self._game_at(end)
        return 1 if game.fell and played - (end - start) < game.moves[-1].seconds <= played else 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        game, played = self._game_at(moment)
        canvas.pieces(layout_at(game, self._pieces, played))
        levels = [level_of(name) for name in game.players]
        if played >= game.seconds:
            turns_cards.draw_end(canvas, game, levels, self._pieces, since=played - game.seconds, bottom=bottom - 6)
            return
        so_far = game.until(played)
        turns_cards.draw_turn(canvas, so_far, levels, Mood.STARTLED if so_far.fell else Mood.CONTENT)
        turns_cards.draw_next(canvas, so_far, levels, self._pieces)
        turns_cards.draw_score(canvas, so_far, bottom - 6)
        if so_far.fell:
            draw_crash(canvas)
