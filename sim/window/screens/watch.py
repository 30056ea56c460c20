"""Watching a reel, with pause and scrubbing."""

from functools import partial

from sim.draw.palette import BLUE, FAINT, GREEN
from sim.numbers import clamp
from sim.physics.settings import TICK
from sim.scenario.runner import Ending
from sim.window.app import App, Screen
from sim.window.reels.reel import Reel
from sim.window.reels.scenario import ScenarioReel
from sim.window.screens.free_play import FreePlayScreen
from sim.window.ui.canvas import Canvas

AHEAD = 8
"""Ticks of a scenario that are simulated in each frame, until it is whole."""

SKIP = 1.0
"""While it plays, the arrows skip this far (s)."""

BAR_LEFT = 394.0
BAR_RIGHT = 270.0
BAR_UP = 46.0
"""The scrubbing bar's distances from the window's edges (points)."""

BAR_REACH = 30.0
"""A press this far above or below the bar (points) takes hold of it."""


class WatchScreen(Screen):
    has_camera = True

    def __init__(self, app: App, reel: Reel, came_from: Screen | None = None) -> None:
        super().__init__(app)
        self.came_from = came_from
        self.reel = reel
        self.moment = 0.0
        """Seconds into the reel."""
        self.playing = True
        self._scrubbing = False

    @property
    def _ended(self) -> bool:
        return self.moment >= self.reel.seconds

    def update(self, seconds: float) -> None:
        if isinstance(self.reel, ScenarioReel):
            self.reel.simulate(AHEAD)
        if self._scrubbing:
            x, _ = self.app.devices.pointer
            width, _ = self.app.camera.size
            share = (x - BAR_LEFT) / (width - BAR_LEFT - BAR_RIGHT)
            self._seek(share * self.reel.seconds)
        elif self.playing:
            before = self.moment
            self._skip(seconds)
            self.app.sound("clack", self.reel.clack_volume(before, self.moment))

    def aim_camera(self, seconds: float) -> None:
        self.reel.aim_camera(self.app.camera, self.moment, seconds)

    def _seek(self, moment: float) -> None:
        self.moment = clamp(moment, 0, self.reel.seconds)

    def _skip(self, seconds: float) -> None:
        self._seek(self.moment + seconds)

    def _play_or_pause(self) -> None:
        if self._ended:
            self.moment = 0
            self.playing = True
        else:
            self.playing = not self.playing

    def _build_on(self, ending: Ending) -> None:
        layout = tuple(placed for placed in ending.scene.layout if placed.id not in ending.scene.lost)
        self.app.show(FreePlayScreen(self.app, layout, ending.scenario.material))

    def back(self) -> None:
        self.app.go_back()

    def press(self, button: str) -> bool:
        _, y = self.app.devices.pointer
        _, height = self.app.camera.size
        self._scrubbing = abs(y - (height - BAR_UP)) < BAR_REACH
        return self._scrubbing

    def release(self, button: str) -> None:
        self._scrubbing = False

    def draw(self, canvas: Canvas) -> None:
        y = canvas.height - BAR_UP
        self.reel.draw(canvas, self.moment, bottom=y - 36)
        if isinstance(self.reel, ScenarioReel):
            canvas.notice(self.reel.name, canvas.width / 2, 38, 24, bold=True)
        canvas.card(canvas.width / 2, y, canvas.width - 24, 72, radius=26)
        self._draw_transport(canvas, y)
        self._draw_bar(canvas, y)
        canvas.button("Back", 62, y, self.back, width=74, icon="back")
        if isinstance(self.reel, ScenarioReel) and self.reel.ending:
            build_on = partial(self._build_on, self.reel.ending)
            x = canvas.width - 100
            canvas.button("Build on", x, y, build_on, width=150, colour=GREEN, key="b", size=18, icon="finger")

    def _draw_transport(self, canvas: Canvas, y: float) -> None:
        label = "Pause" if self.playing else "Play"
        if self._ended:
            label = "Again"
        canvas.button(label, 158, y, self._play_or_pause, width=90, colour=BLUE, key="space", icon=label.lower())
        step = SKIP if self.playing else TICK
        canvas.button("◀", 246, y, partial(self._skip, -step), width=74, key="left", size=18)
        canvas.button("▶", 326, y, partial(self._skip, step), width=74, key="right", size=18)

    def _draw_bar(self, canvas: Canvas, y: float) -> None:
        length = canvas.width - BAR_LEFT - BAR_RIGHT
        played = length * self.moment / self.reel.seconds if self.reel.seconds else 0
        canvas.card(BAR_LEFT + length / 2, y, length, 10, "#dccfb8", shadow=0)
        canvas.card(BAR_LEFT + played, y, 26, 26, BLUE, shadow=2)
        canvas.text(f"{self.moment:.1f} s", canvas.width - 215, y, 17, FAINT, room=80)
