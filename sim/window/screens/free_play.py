"""Free play."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sim.errors import TeeterError, folded
from sim.games.assists.hint import Goal
from sim.games.free_play import Sandbox
from sim.games.puzzles.making import puzzle_of
from sim.pieces.piece import Piece
from sim.pieces.solid import Solid, any_solid
from sim.referee.rules import Ruling
from sim.scenario import write
from sim.stack.layout import Layout, height, loose
from sim.stack.material import Material
from sim.window.app import App, Screen
from sim.window.input.actions import ARROWS, LETTERS, Action, Intent, Shortcut
from sim.window.input.assistant import Assistant
from sim.window.input.controls import Controls
from sim.window.preferences import Assists
from sim.window.render.camera import ANGLED, STRAIGHT
from sim.window.render.colours import BLUE, GREEN, PAPER
from sim.window.render.picture import table_matrix
from sim.window.screens.saving import free_path
from sim.window.sound import impact_volume
from sim.window.ui.advice import draw_advice
from sim.window.ui.canvas import Canvas
from sim.window.ui.height_record import HeightRecord, best_height_name
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import Overlay, approval, draw_world
from sim.window.ui.tray import Tray

STOPPED = 0.0
SLOW = 0.2
REAL_TIME = 1.0
"""Paces."""

TILT_STEP = 2.0
"""Degrees for each push of a tilt button."""

WIDTH = 8.0
HEADROOM = 2.4
"""The camera shows at least so many reaches of the largest piece: across, and over the pile to bring one in."""

CRASH = 2.0
"""A crash is greeted for this long (s)."""


class Tool(NamedTuple):
    label: str
    icon: str
    key: Shortcut
    use: Callable[[], object]
    is_on: bool = False


class FreePlayScreen(Screen):
    most_ticks = 3  # There may be too many animals for this machine.

    def __init__(self, app: App, layout: Layout = (), material: Material | None = None) -> None:
        super().__init__(app)
        self.sandbox = Sandbox(layout, material)
        self._tray = Tray(_on_offer(app.options.whole_set, layout))
        self._has_solids = any_solid((*self._tray.pieces, *(placed.piece for placed in layout)))
        self._reach = max(piece.reach for piece in _on_offer(app.options.pieces, layout))
        self._record = HeightRecord(app.memory, best_height_name(app.options.whole_set))
        self._may_set_records = not layout
        """Not on top of what was given."""
        self._since_crash = math.inf
        self._overlay = Overlay()
        self._pace = REAL_TIME
        self._enter_world()

    def _enter_world(self) -> None:
        """Whenever the sandbox has made a new one."""
        self.controls = Controls(self.app.devices, self.app.camera)
        self.person = self.controls.join(LETTERS, ARROWS)
        self.person.world = self.sandbox.world
        assists = Assists(ghost=self.app.preferences.left.assists.ghost)
        self.assistant = Assistant(self.person, Goal(self.app.options.whole_set), assists)
        self.ruling: Ruling | None = None
        """While all is at rest."""

    @property
    def has_hands(self) -> bool:
        return True

    @property
    def worth_keeping(self) -> bool:
        return bool(self.sandbox.world.ids)

    @property
    def pace(self) -> float:
        return self._pace

    def update(self, seconds: float) -> None:
        self._record.update(seconds)
        self._since_crash += seconds

    def tick(self) -> None:
        sandbox = self.sandbox
        sandbox.tick(self.person.steer(sandbox.hand.touching))
        self.app.sound("clack", impact_volume(sandbox.events))
        self.app.attempt(self.assistant.tick)
        if any(event.kind == "fall" for event in sandbox.events):
            self._since_crash = 0
        if not sandbox.at_rest:
            self.ruling = None
        elif self.ruling is None:
            self.ruling = sandbox.ruling()
            self._measure()

    def _measure(self) -> None:
        stacked = self.sandbox.stacked_height()
        if stacked and self._may_set_records and self._record.is_beaten_by(stacked):
            self.app.sound("fanfare")

    def aim_camera(self, seconds: float) -> None:
        self.app.camera.stand(ANGLED if self._has_solids else STRAIGHT)
        self.controls.picker.table_matrix = table_matrix(self.sandbox.world.table)
        if not self.controls.with_mouse:
            layout = self.sandbox.world.layout()
            pile = height([placed for placed in layout if placed.id != self.person.holding])
            top = max(pile, 2 * self._reach) + HEADROOM * self._reach
            self.app.camera.glide_to_fit(layout, seconds, width=WIDTH * self._reach, top=top)

    # Input

    def press(self, button: str) -> bool:
        return self.controls.press(button)

    def release(self, button: str) -> None:
        self.controls.release(button)

    def scroll(self, notches: float) -> bool:
        return self.controls.scroll(notches)

    def act(self, intent: Intent) -> bool:
        return self.controls.act(intent)

    # What the buttons do

    def _tools(self) -> list[Tool]:
        return [
            Tool("Undo", "undo", "u", self._undo),
            Tool("Pause", "snowflake", "p", partial(self._toggle_pace, STOPPED), is_on=self._pace == STOPPED),
            Tool("Slow", "snail", "i", partial(self._toggle_pace, SLOW), is_on=self._pace == SLOW),
            Tool("Tilt left", "tilt-left", "r", partial(self.sandbox.tilt, -TILT_STEP)),
            Tool("Tilt right", "tilt-right", "t", partial(self.sandbox.tilt, TILT_STEP)),
            Tool("Shake", "shake", "b", self.sandbox.shake),
            Tool("Hint", "bulb", Intent(LETTERS, Action.HINT), self.person.toggle_hints, self.person.wants_hints),
            Tool("Clear", "broom", "n", self._clear),
            Tool("Save", "save", "v", self._save),
            Tool("Make a puzzle", "puzzle", "g", self._save_as_puzzle),
        ]

    def _add(self, piece: Piece) -> None:
        if self.person.busy:
            raise TeeterError("Put this animal down first.")
        if self._pace == STOPPED:
            self._pace = REAL_TIME
        self.controls.hand_over(self.person, self.sandbox.add(piece))

    def _undo(self) -> None:
        self.sandbox.undo()
        self._enter_world()

    def _clear(self) -> None:
        self.sandbox.clear()
        self._enter_world()

    def _toggle_pace(self, pace: float) -> None:
        self._pace = REAL_TIME if self._pace == pace else pace

    def _require_still(self) -> None:
        if not (self.ruling and self.sandbox.world.ids):
            raise TeeterError("Build something, let go, and wait until it is still.")

    def _save_as_puzzle(self) -> None:
        self._require_still()
        path = free_path("puzzle", ".toml")
        write.save(puzzle_of(self.sandbox, path.stem), path)
        self.app.tell(f"Saved as {path}. Find it under Puzzles, or give it to a friend.")

    def _save(self) -> None:
        sandbox = self.sandbox
        self._require_still()
        path = free_path("tower", ".toml")
        scenario = write.scenario(path.stem, sandbox.world.layout(), sandbox.material)
        if sandbox.is_pile:
            scenario["rules"] = [str(rule) for rule in sandbox.rules]
        steps = [{"tilt": sandbox.tilt_wanted}] if sandbox.tilt_wanted else []
        write.save(scenario | {"step": steps}, path)
        self.app.tell(f"Saved as {path}. Find it under Watch.")

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        world = self.sandbox.world
        canvas.table_matrix = self.controls.picker.table_matrix
        violations = self.ruling.violations if self.ruling and self.app.shows_overlay else ()
        draw_world(canvas, world, self.controls, violations)
        draw_advice(canvas, self.assistant)
        if self.app.shows_overlay:
            self._overlay.draw(canvas, world, self.sandbox.hand.holding)
        self._draw_status(canvas)
        self._tray.draw(canvas, self._add, self._suggested, world.time)
        self._draw_tools(canvas)
        draw_legend(canvas, self.controls, self.person, canvas.width / 2, has_buttons=True)
        if self._may_set_records:
            self._record.draw(canvas, -WIDTH * self._reach / 3, WIDTH * self._reach / 3)

    @property
    def _suggested(self) -> Piece | None:
        """From the tray."""
        world = self.sandbox.world
        hint = self.assistant.hint
        if hint:
            return None if hint.target.id in world else hint.target.piece
        return None if world.ids else self._tray.pieces[0]

    def _draw_status(self, canvas: Canvas) -> None:
        """There are no rules to break here, so the referee speaks only in the overlay."""
        world = self.sandbox.world
        x = canvas.width / 2
        if not world.ids:
            what = "a piece" if self._has_solids else "an animal"
            canvas.notice(f"Choose {what} on the left", x, 56, 22, bold=True)
        elif self._since_crash < CRASH:
            canvas.notice("Crash! Wheee!", x, 56, 30, BLUE, bold=True)
        elif self.ruling and not self._record.is_cheering:
            self._draw_ruling(canvas, self.ruling)
        if self.sandbox.tilt_wanted:
            sideways, _ = world.table.tilt
            canvas.notice(f"Tilt {abs(sideways):.0f}°", canvas.width - 80, 120, 20, bold=True)

    def _draw_ruling(self, canvas: Canvas, ruling: Ruling) -> None:
        layout = self.sandbox.world.layout()
        x = canvas.width / 2
        if ruling.legal:
            canvas.notice(approval(layout, self.sandbox.rules), x, 56, 22, GREEN, bold=True)
        elif self.app.shows_overlay:
            canvas.notice(ruling.violations[0].message, x, 56, 18, bold=True)
        else:
            canvas.notice(f"{height(loose(layout)):.0f} mm high", x, 56, 22, bold=True)

    def _draw_tools(self, canvas: Canvas) -> None:
        tools = self._tools()
        y = canvas.height - 102
        for number, tool in enumerate(tools):
            x = canvas.width / 2 + 80 * (number - (len(tools) - 1) / 2)
            if canvas.focus == len(canvas.buttons):
                canvas.notice(tool.label, x, y - 58, 16, bold=True)
            colour = BLUE if tool.is_on else PAPER
            canvas.button(tool.label, x, y, tool.use, width=72, height=68, colour=colour, key=tool.key, icon=tool.icon)


def _on_offer(pieces: tuple[Piece, ...], layout: Layout) -> list[Piece]:
    """More of the solids that are there to build on, and then the player's set. No two share a name."""
    solids = [placed.piece for placed in loose(layout) if isinstance(placed.piece, Solid)]
    by_name: dict[str, Piece] = {}
    for piece in (*solids, *pieces):
        by_name.setdefault(folded(piece.name), piece)
    return list(by_name.values())
