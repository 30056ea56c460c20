"""Watching jungle races, from a record or a scenario."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from sim.race.driver import Driver
from sim.race.story import ending, seat_names, tell
from sim.window import jungle
from sim.window.jungle import Step
from sim.window.reels.reel import VERDICT_TIME
from sim.window.render.camera import Camera
from sim.window.ui.canvas import Canvas

READING_TIME = 0.5
"""What a racer has done is shown this long (s)."""

MOST_RACES = 20
"""Of one record: an hour or two."""


class _Clip(NamedTuple):
    """One action, and the moment of the reel at which it begins."""

    step: Step
    begun_at: float
    names: Sequence[str]
    dice: Sequence[int]
    """The plain dice of the latest roll, used or not."""
    red_die: int


class RaceReel:
    def __init__(self, games: Sequence[Driver]) -> None:
        self._clips: list[_Clip] = []
        self.seconds = 0.0
        for game in games[:MOST_RACES]:
            self._add(game)

    def _add(self, game: Driver) -> None:
        names = seat_names(game.players)
        steps = [Step(game.start, None, game.start)]
        steps += [Step(before, action, after) for before, action, after in game.history()]
        rolled = game.start
        for step in steps:
            if step.rolled:
                rolled = step.after
            self._clips.append(_Clip(step, self.seconds, names, rolled.dice, rolled.to_use))
            self.seconds += step.seconds + (VERDICT_TIME if step.after.over else READING_TIME)

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        jungle.aim_camera(camera)

    def clack_volume(self, start: float, end: float) -> float:
        return 0

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        begun = bisect_right(self._clips, moment, key=lambda clip: clip.begun_at)
        clip = self._clips[begun - 1]
        step = clip.step
        seconds = moment - clip.begun_at
        state = step.after if seconds >= step.seconds else step.before
        jungle.draw_board(canvas, step, seconds)
        jungle.draw_players(canvas, state, clip.names, bottom=bottom)
        if step.after.to_use:
            tumbling = step.seconds - seconds if step.rolled else 0
            jungle.draw_dice(canvas, jungle.unused(clip.dice, step.after), clip.red_die, tumbling)
        words = ending(state, clip.names) if state.over else tell(step.before, step.action, step.after)
        if words:
            canvas.notice(words, canvas.width / 2, 34, 17, bold=True, room=canvas.width - 540)
