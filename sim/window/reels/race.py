"""Watching jungle races, from a record or a scenario."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from sim.draw.camera import Camera
from sim.race.driver import Driver
from sim.race.rules import Roll
from sim.race.story import ending, seat_names
from sim.window.reels.reel import VERDICT_TIME
from sim.window.render.jungle import scene
from sim.window.render.jungle.animation import Animation
from sim.window.ui.canvas import Canvas
from sim.window.ui.race_cards import MOST_NEWS, News, draw_cards, draw_news, news_of
from sim.window.ui.race_dice import Tray, draw_dice

READING_TIME = 0.5
"""What a racer has done is shown this long (s)."""

MOST_RACES = 20
"""Of one record: an hour or two."""


class _Clip(NamedTuple):
    """One action, and the moment of the reel at which it begins."""

    animation: Animation
    begun_at: float
    names: Sequence[str]
    tray: Tray
    """With the latest roll."""
    earlier_news: list[News]


class RaceReel:
    def __init__(self, games: Sequence[Driver]) -> None:
        self._clips: list[_Clip] = []
        self.seconds = 0.0
        for game in games[:MOST_RACES]:
            self._add(game)

    def _add(self, game: Driver) -> None:
        names = seat_names(game.players)
        animations = [Animation(game.start, None, game.start)]
        animations += [Animation(before, action, after) for before, action, after in game.history()]
        tray = Tray()
        news: list[News] = []
        for animation in animations:
            if isinstance(animation.action, Roll):
                tray = Tray(animation.action)
            self._clips.append(_Clip(animation, self.seconds, names, tray, news))
            news = [*news, *news_of(animation)][-MOST_NEWS:]
            self.seconds += animation.seconds + (VERDICT_TIME if animation.after.over else READING_TIME)

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        scene.aim_camera(camera)

    def clack_volume(self, start: float, end: float) -> float:
        return 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        begun = bisect_right(self._clips, moment, key=lambda clip: clip.begun_at)
        clip = self._clips[begun - 1]
        animation = clip.animation
        seconds = moment - clip.begun_at
        state = animation.state_at(seconds)
        scene.draw_scene(canvas, animation, seconds)
        draw_cards(canvas, state, clip.names, keys={}, bottom=bottom)
        if animation.after.to_use:
            draw_dice(canvas, clip.tray, animation.after, animation.tumbling(seconds))
        news = clip.earlier_news + ([] if animation.tumbling(seconds) else news_of(animation))
        if state.over:
            news.append(News(state.mover if state.winner is None else state.winner, ending(state, clip.names)))
        draw_news(canvas, news)
