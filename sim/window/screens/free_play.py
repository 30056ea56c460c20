"""Free play."""

from collections.abc import Callable, Generator
from functools import partial

from sim.errors import TeeterError
from sim.games.free_play import Sandbox
from sim.physics.settings import TICK
from sim.pieces.piece import Piece
from sim.referee.rules import Ruling, judge
from sim.scenario import write
from sim.stack.layout import Layout, Placed, height
from sim.stack.material import Material
from sim.window.app import App, Screen, unused
from sim.window.input.controls import ARROWS, LETTERS, Controls
from sim.window.render.art import BLUE, GREEN, INK, PAPER, RED
from sim.window.render.picture import Picture, tilted
from sim.window.sound import Ears
from sim.window.ui.marks import Overlay, draw_world

SLOW = 0.2
"""Slow motion runs at this share of real time."""

TILT_STEP = 2.0
"""Degrees for each push of a tilt button."""

HINT = (0.2, 0.85, 0.4, 0.45)


class FreePlay(Screen):
    has_hands = True

    def __init__(self, app: App, layout: Layout = (), material: Material | None = None) -> None:
        super().__init__(app)
        self.sandbox, self._ears, self._overlay = Sandbox(layout, material), Ears(), Overlay()
        self.pace, self._owed = 1.0, 0.0
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.controls = Controls(self.app)
        self.person = self.controls.join(LETTERS, ARROWS)
        self.person.world = self.sandbox.world
        self.hint: Placed | None = None
        self._thinking: Generator[None, None, Placed] | None = None
        self.ruling: Ruling | None = None

    def update(self, seconds: float) -> None:
        sandbox = self.sandbox
        self._owed += seconds * self.pace
        # With too many animals for this machine, time slows down rather than the picture.
        for _ in range(min(int(self._owed / TICK), 3)):
            held = sandbox.hand.holding
            sandbox.tick(self.person.steer(sandbox.hand.touching))
            if volume := self._ears.listen(
                sandbox.world.layout(), None if sandbox.hand.touching else sandbox.hand.holding
            ):
                self.app.sound("clack", volume)
            self.hint = None if held and not sandbox.hand.holding else self.hint
            self.ruling = (self.ruling or judge(sandbox.scene())) if sandbox.at_rest else None
        self._owed %= TICK
        self.controls.table = tilted(sandbox.world.table.tilt, sandbox.world.table.shift)
        if not self.controls.with_mouse:
            layout = sandbox.world.layout()
            self.app.camera.show_all(layout, seconds, width=320, top=max(150, height(layout) + 55))
        if thinking := self._thinking:
            self._thinking = None
            try:
                next(thinking)
                self._thinking = thinking
            except StopIteration as end:
                self.hint = end.value

    def press(self, button: str) -> bool:
        return self.controls.press(button)

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.controls.scroll(notches)

    def key(self, name: str) -> bool:
        return self.controls.key(name)

    def _add(self, piece: Piece) -> None:
        if self.person.busy:
            raise TeeterError("Put this animal down first.")
        self.pace = self.pace or 1
        self.controls.hand_over(self.person, self.sandbox.add(piece))

    def _undo(self) -> None:
        self.sandbox.undo()
        self._start_afresh()

    def _clear(self) -> None:
        self.sandbox.clear()
        self._start_afresh()

    def _set_pace(self, pace: float) -> None:
        self.pace = 1 if self.pace == pace else pace

    def _think(self) -> None:
        self.hint, self._thinking = None, self.sandbox.hint(self.app.options.pieces)

    def _save(self) -> None:
        sandbox = self.sandbox
        if not (self.ruling and sandbox.world.ids):
            raise TeeterError("Build something, let go, and wait until it is still.")
        path = unused("tower", ".toml")
        scenario = write.scenario(path.stem, sandbox.world.layout(), sandbox.material)
        write.save(scenario | {"step": [{"tilt": sandbox.tilt_wanted}] if sandbox.tilt_wanted else []}, path)
        self.app.tell(f"Saved as {path}. Find it under Watch, or use: teeter run {path}")

    def draw(self, picture: Picture) -> None:
        sandbox, x, bottom = self.sandbox, picture.width / 2, picture.height
        picture.table = self.controls.table
        # Animals that merely stand about are no fault worth a cross.
        faults = (
            [v for v in self.ruling.violations if v.rule != "one_by_one" or self.app.overlay] if self.ruling else []
        )
        draw_world(picture, sandbox.world, self.controls, faults)
        if self.hint:
            picture.pieces([self.hint], HINT, 0.6)
            picture.notice(
                f"Try the {self.hint.piece.name} here",
                *picture.over((self.hint.pose.x, self.hint.pose.y, self.hint.top + 12)),
                15,
                GREEN,
                bold=True,
            )
        if self.app.overlay:
            self._overlay.draw(picture, sandbox.world, sandbox.hand.holding)
        if not sandbox.world.ids:
            picture.notice("Choose an animal on the left", x, 40, 22, bold=True)
        elif self.ruling and self.ruling.legal:
            picture.notice(
                f"✓ A legal tower, {height(sandbox.world.layout()):.0f} mm high", x, 40, 22, GREEN, bold=True
            )
        elif self.ruling:
            picture.notice(f"✗ {self.ruling.violations[0].message}", x, 40, 18, RED, bold=True)
        if sandbox.tilt_wanted:
            picture.notice(f"Tilt {abs(sandbox.world.table.tilt[0]):.0f}°", picture.width - 80, 100, 20, INK, bold=True)
        for number, piece in enumerate(self.app.options.pieces):
            picture.button(
                piece.name,
                62,
                140 + 108 * number,
                partial(self._add, piece),
                width=96,
                height=96,
                key=str(number + 1),
                face=piece,
            )
        tools: list[tuple[str, str, Callable[[], object], bool]] = [
            ("Undo", "u", self._undo, False),
            ("Pause", "p", partial(self._set_pace, 0), self.pace == 0),
            ("Slow", "i", partial(self._set_pace, SLOW), self.pace == SLOW),
            ("◀ Tilt", "r", partial(sandbox.tilt, -TILT_STEP), False),
            ("Tilt ▶", "t", partial(sandbox.tilt, TILT_STEP), False),
            ("Shake", "b", sandbox.shake, False),
            ("Hint", "h", self._think, bool(self._thinking)),
            ("Clear", "n", self._clear, False),
            ("Save", "v", self._save, False),
        ]
        for number, (label, key, action, on) in enumerate(tools):
            picture.button(
                label,
                x + 102 * (number - 4),
                bottom - 98,
                action,
                width=94,
                height=56,
                colour=BLUE if on else PAPER,
                key=key,
                size=17,
            )
        picture.notice(f"Drag an animal · wheel turns · right click flips · or: {LETTERS.legend}", x, bottom - 46, 13)
        picture.notice(
            "Shift with W S: depth, A D: yaw, Q E: lean · O contacts · M sound · Esc menu", x, bottom - 17, 13
        )
