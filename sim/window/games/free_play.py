"""Free play."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.colours import BLUE, GREEN, PAPER
from sim.errors import TeeterError, folded
from sim.files.writing import free_path
from sim.games.free_play import FreePlay
from sim.games.puzzles.collection import puzzle_of
from sim.pieces.piece import Piece, all_flat
from sim.referee.rules import Ruling
from sim.scenario import write
from sim.stack.layout import Layout, height, loose
from sim.stack.material import Material
from sim.window.app import App
from sim.window.input.actions import LETTERS, Action, Intent, Shortcut
from sim.window.play import PlayScreen
from sim.window.ui.advice import Tray
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import HeightRecord, best_height_name, draw_crash
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import approval

STOPPED = 0.0
SLOW = 0.2
REAL_TIME = 1.0
"""Paces."""

TILT_STEP = 2.0
"""Degrees for each push of a tilt button."""

WIDTH = 8.0
ROOM_ABOVE = 2.4
"""The camera shows at least so many reaches of the largest piece: across, and over the pile to bring one in."""

CRASH = 2.0
"""A crash is greeted for this long (s)."""


class Tool(NamedTuple):
    label: str
    icon: str
    key: Shortcut
    use: Callable[[], object]
    is_on: bool = False


class FreePlayScreen(PlayScreen):
    most_ticks = 3  # There may be too many animals for this machine.

    def __init__(self, app: App, layout: Layout = (), material: Material | None = None) -> None:
        self.game = FreePlay(layout, material, app.options.whole_set)
        super().__init__(app, self.game)
        self._tray = Tray(_on_offer(app.options.whole_set, layout))
        self._has_solids = not all_flat((*self._tray.pieces, *(placed.piece for placed in layout)))
        self._reach = max(piece.reach for piece in _on_offer(app.options.pieces, layout))
        self._record = HeightRecord(app.memory, best_height_name(app.options.whole_set))
        self._may_set_records = not layout
        """Not on top of what was given."""
        self._since_crash = math.inf
        self._pace = REAL_TIME
        self.ruling: Ruling | None = None
        """While all is at rest."""
        self.seat_person()

    @property
    def worth_keeping(self) -> bool:
        return bool(self.game.world.ids)

    @property
    def pace(self) -> float:
        return self._pace

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._record.update(seconds)
        self._since_crash += seconds

    def play(self) -> None:
        super().play()
        game = self.game
        if any(event.kind == "fall" for event in game.events):
            self._since_crash = 0
        if not game.at_rest:
            self.ruling = None
        elif self.ruling is None:
            self.ruling = game.ruling()
            self._measure()

    def _measure(self) -> None:
        stacked = self.game.stacked_height()
        if stacked and self._may_set_records and self._record.is_beaten_by(stacked):
            self.app.sound("fanfare")

    def frame(self, camera: Camera, seconds: float) -> None:
        camera.stand(ANGLED if self._has_solids else STRAIGHT)
        layout = self.game.world.layout()
        pile = height([placed for placed in layout if placed.id != self.person.holding])
        top = max(pile, 2 * self._reach) + ROOM_ABOVE * self._reach
        camera.glide_to_fit(layout, seconds, width=WIDTH * self._reach, top=top)

    # What the buttons do

    def _tools(self) -> list[Tool]:
        assistant = self.person.assistant
        return [
            Tool("Undo", "undo", "u", self.undo),
            Tool("Pause", "snowflake", "p", partial(self._toggle_pace, STOPPED), is_on=self._pace == STOPPED),
            Tool("Slow", "snail", "i", partial(self._toggle_pace, SLOW), is_on=self._pace == SLOW),
            Tool("Tilt left", "tilt-left", "r", partial(self.game.tilt, -TILT_STEP)),
            Tool("Tilt right", "tilt-right", "t", partial(self.game.tilt, TILT_STEP)),
            Tool("Shake", "shake", "b", self.game.shake),
            Tool("Hint", "bulb", Intent(LETTERS, Action.HINT), assistant.toggle_hints, assistant.wants_hints),
            Tool("Clear", "broom", "n", self._clear),
            Tool("Save", "save", "v", self._save),
            Tool("Make a puzzle", "puzzle", "g", self._save_as_puzzle),
        ]

    def _add(self, piece: Piece) -> None:
        if self.person.busy:
            raise TeeterError("Put this animal down first.")
        if self._pace == STOPPED:
            self._pace = REAL_TIME
        self.controls.hand_over(self.person, self.game.add(piece))

    def _clear(self) -> None:
        self.game.clear()
        self.seat_person()

    def _toggle_pace(self, pace: float) -> None:
        self._pace = REAL_TIME if self._pace == pace else pace

    def _require_still(self) -> None:
        if not (self.game.at_rest and self.game.world.ids):
            raise TeeterError("Build something, let go, and wait until it is still.")

    def _save_as_puzzle(self) -> None:
        self._require_still()
        path = free_path(Path("puzzle.toml"))
        write.save(puzzle_of(self.game, path.stem), path)
        self.app.tell(f"Saved as {path}. Find it under Puzzles, or give it to a friend.")

    def _save(self) -> None:
        game = self.game
        self._require_still()
        path = free_path(Path("tower.toml"))
        scenario = write.scenario(path.stem, game.world.layout(), game.material)
        if game.is_pile:
            scenario["rules"] = [str(rule) for rule in game.rules]
        steps = [{"tilt": game.tilt_wanted}] if game.tilt_wanted else []
        write.save(scenario | {"step": steps}, path)
        self.app.tell(f"Saved as {path}. Find it under Watch.")

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        world = self.game.world
        self.draw_table(canvas, violations=self.ruling.violations if self.ruling and self.app.shows_overlay else ())
        self._draw_status(canvas)
        self._tray.draw(canvas, self._add, self._suggested, world.time)
        self._draw_tools(canvas)
        draw_legend(canvas, self.controls, self.person, canvas.width / 2, has_buttons=True)
        if self._may_set_records:
            self._record.draw(canvas, -WIDTH * self._reach / 3, WIDTH * self._reach / 3)

    @property
    def _suggested(self) -> Piece | None:
        """From the tray."""
        world = self.game.world
        hint = self.person.assistant.hint
        if hint:
            return None if hint.target.id in world else hint.target.piece
        return None if world.ids else self._tray.pieces[0]

    def _draw_status(self, canvas: Canvas) -> None:
        """There are no rules to break here, so the referee speaks only in the overlay."""
        world = self.game.world
        x = canvas.width / 2
        if not world.ids:
            what = "a piece" if self._has_solids else "an animal"
            canvas.notice(f"Choose {what} on the left", x, 56, 22, bold=True)
        elif self._since_crash < CRASH:
            draw_crash(canvas)
        elif self.ruling and self.game.at_rest and not self._record.is_cheering:
            self._draw_ruling(canvas, self.ruling)
        if self.game.tilt_wanted:
            sideways, _ = world.table.tilt
            canvas.notice(f"Tilt {abs(sideways):.0f}°", canvas.width - 80, 120, 20, bold=True)

    def _draw_ruling(self, canvas: Canvas, ruling: Ruling) -> None:
        layout = self.game.world.layout()
        x = canvas.width / 2
        if ruling.legal:
            canvas.notice(approval(layout, self.game.rules), x, 56, 22, GREEN, bold=True)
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
    solids = [placed.piece for placed in loose(layout) if not placed.piece.is_flat]
    by_name: dict[str, Piece] = {}
    for piece in (*solids, *pieces):
        by_name.setdefault(folded(piece.name), piece)
    return list(by_name.values())
