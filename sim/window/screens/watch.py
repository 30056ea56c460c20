"""Watching a reel, with pause and scrubbing."""

from functools import partial

from sim.physics.settings import TICK
from sim.window.app import App, Screen
from sim.window.reels import Reel, ScenarioReel
from sim.window.render.art import BLUE, FAINT, GREEN
from sim.window.render.picture import Picture
from sim.window.screens.free_play import FreePlay
from sim.window.sound import Ears

AHEAD = 8
"""Ticks of a scenario that are simulated in each frame, until it is whole."""

BAR_LEFT, BAR_RIGHT, BAR_UP = 350.0, 270.0, 46.0
"""The scrubbing bar's distances from the window's edges (points)."""


class Watch(Screen):
    def __init__(self, app: App, reel: Reel) -> None:
        super().__init__(app)
        self.reel, self.seconds, self.playing, self._scrubbing, self._ears = reel, 0.0, True, False, Ears()

    def update(self, seconds: float) -> None:
        self.reel.develop(AHEAD)
        if self._scrubbing:
            share = (self.app.pointer[0] - BAR_LEFT) / (self.app.camera.size[0] - BAR_LEFT - BAR_RIGHT)
            self._seek(share * self.reel.seconds - self.seconds)
        elif self.playing:
            before, self.seconds = self.seconds, min(self.seconds + seconds, self.reel.seconds)
            for tick in range(int(before / TICK), int(self.seconds / TICK)):
                if volume := self._ears.listen(self.reel.layout(tick * TICK)):
                    self.app.sound("clack", volume)
        self.reel.frame(self.app.camera, self.seconds, seconds)

    def _seek(self, by: float) -> None:
        self.seconds, self._ears = min(max(self.seconds + by, 0), self.reel.seconds), Ears()

    def _toggle(self) -> None:
        ended = self.seconds >= self.reel.seconds
        self.seconds, self.playing = 0 if ended else self.seconds, ended or not self.playing

    def press(self, button: str) -> bool:
        self._scrubbing = abs(self.app.pointer[1] - self.app.camera.size[1] + BAR_UP) < 30
        return self._scrubbing

    def release(self, button: str) -> None:
        self._scrubbing = False

    def draw(self, picture: Picture) -> None:
        reel, y, length = self.reel, picture.height - BAR_UP, picture.width - BAR_LEFT - BAR_RIGHT
        reel.draw(picture, self.seconds, y - 36)
        picture.card(picture.width / 2, y, picture.width - 24, 72, radius=26)
        label = "Again" if self.seconds >= reel.seconds else "Pause" if self.playing else "Play"
        picture.button(label, 84, y, self._toggle, width=110, colour=BLUE, key="space", size=18)
        step = 1 if self.playing else TICK
        for label, x, way, key in (("◀", 190, -1, "left"), ("▶", 274, 1, "right")):
            picture.button(label, x, y, partial(self._seek, way * step), width=74, key=key, size=18)
        picture.card(BAR_LEFT + length / 2, y, length, 10, "#dccfb8", shadow=0)
        picture.card(BAR_LEFT + length * self.seconds / (reel.seconds or 1), y, 26, 26, BLUE, shadow=2)
        picture.text(f"{self.seconds:.1f} s", picture.width - 215, y, 17, FAINT, room=80)
        if isinstance(reel, ScenarioReel) and (result := reel.result):
            layout = tuple(placed for placed in result.scene.layout if placed.id not in result.scene.lost)
            build_on = partial(FreePlay, self.app, layout, reel.scenario.material)
            picture.button(
                "Build on",
                picture.width - 94,
                y,
                lambda: self.app.show(build_on()),
                width=130,
                colour=GREEN,
                key="b",
                size=18,
            )
        else:
            picture.button("Menu", picture.width - 94, y, self.app.go_home, width=130, size=18)
