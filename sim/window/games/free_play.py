"""Free play."""

import math
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.colours import BLUE, PAPER
from sim.errors import TeeterError
from sim.files.tables import Number, Table
from sim.games.free_play import FreePlay
from sim.games.puzzles.collection import puzzle_of
from sim.games.registry import Mode
from sim.pieces.piece import Piece, all_flat
from sim.pieces.sets import BUNDLED
from sim.referee.rules import Rule, Ruling, contact_graph, tower
from sim.scenario import write
from sim.stack.layout import Layout, height, loose
from sim.stack.material import Material
from sim.window.album import Unfinished, new_key
from sim.window.app import App
from sim.window.play import PlayScreen
from sim.window.preferences import Options
from sim.window.ui.advice import Tray, beside_tray, draw_hint_button
from sim.window.ui.canvas import Canvas, columns
from sim.window.ui.cheering import FLOURISH, HeightRecord, best_height_name, draw_crash, height_in_words
from sim.window.ui.legend import draw_legend
from sim.window.ui.marks import approval
from sim.window.ui.widgets import Tool
from sim.window.viewer import Viewer

STOPPED = 0.0
SLOW = 0.2
REAL_TIME = 1.0
"""Paces."""

TILT_STEP = 2.0
"""Degrees for each push of a tilt button."""

CRASH = 2.0
"""A crash is greeted for this long (s)."""

TOOL = 100
"""The side of a tile in the toolbox (points)."""


class _Build(Table):
    """What has become of the table since it was last cleared."""

    key: Annotated[str, Field(pattern="^[0-9a-f]{8}$")] = Field(default_factory=new_key)
    """Of its place in the album."""
    height: Number = 0
    """The greatest so far, at which the album has it (mm)."""
    may_set_records: bool = True
    """Not on top of what was given."""


class FreePlayScreen(PlayScreen):
    mode = Mode.FREE_PLAY

    def __init__(self, app: App, layout: Layout = (), material: Material | None = None) -> None:
        self.game = FreePlay(layout, material)
        super().__init__(app, self.game)
        self._sets = cycle(dict.fromkeys([*map(Path, BUNDLED), app.options.set_path]))
        self._set_path = app.options.set_path
        self._offer(app.options.whole_set)
        self._record = HeightRecord(app.memory, best_height_name(app.options.whole_set))
        self._build = _Build(may_set_records=not layout, height=math.ceil(height(layout)))
        self._since_crash = math.inf
        self._pace = REAL_TIME
        self._toolboxes: set[Viewer] = set()
        """Whose are open."""
        self._rests = 0
        """How often all has come to rest."""
        self.ruling: Ruling | None = None
        """While it is."""
        self.seat_person()

    @classmethod
    def taken_up(cls, app: App, saved: Unfinished) -> Self:
        screen = cls(app, saved.layout, saved.material)
        screen._build = _Build.read(saved.game)
        return screen

    @property
    def progress(self) -> object:
        return self._rests if self.game.world.ids else None

    def set_aside(self) -> Unfinished:
        layout = tuple(placed for placed in self.game.rested if placed.pose.z > 0)
        return Unfinished(self._build, (), layout, self.game.material)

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
            self._rests += 1
            self._measure()

    def _measure(self) -> None:
        stacked = round(self.game.stacked_height())
        if stacked > self._build.height and not self.game.tilt_wanted:
            self._build = self._build.replace(height=stacked)
            self._keep_tower(self._build.key)
        if stacked and self._build.may_set_records and self._record.is_beaten_by(stacked):
            self.app.sound("fanfare")
            self.feel("glad", self.game.world.ids, seconds=FLOURISH)

    def frame(self, camera: Camera, seconds: float) -> None:
        layout = self.game.world.layout()
        camera.turn_to(STRAIGHT if all_flat(placed.piece for placed in layout) else ANGLED, seconds)
        standing = [placed for placed in layout if placed.id != self.person.holding]
        camera.glide_to_pile(standing, self._reach, seconds, self.person.in_hand, footer=0.2)

    # What the buttons do

    def _tools(self) -> list[Tool]:
        """Only the host's write files."""
        tools = [
            Tool("Freeze", "snowflake", partial(self._toggle_pace, STOPPED), "p", is_on=self._pace == STOPPED),
            Tool("Slow", "snail", partial(self._toggle_pace, SLOW), "i", is_on=self._pace == SLOW),
            Tool("Tilt left", "tilt-left", partial(self.game.tilt, -TILT_STEP), "r"),
            Tool("Tilt right", "tilt-right", partial(self.game.tilt, TILT_STEP), "t"),
            Tool("Shake", "shake", self.game.shake, "b"),
            Tool("Other toys", "paw", self._offer_next_set, "y"),
            Tool("Clear", "broom", self._clear, "n"),
        ]
        files = [Tool("Save", "album", self._save, "v"), Tool("Make a puzzle", "puzzle", self._save_as_puzzle, "g")]
        return [*tools * bool(self.controls.people), *files * self.app.is_host]

    def key(self, name: str) -> bool:
        """A tool's key works while the toolbox is shut, too."""
        is_free = not self.app.devices.key_map.is_rebound(name)
        tool = next((tool for tool in self._tools() if tool.key == name and is_free), None)
        if tool:
            self.app.attempt(tool.use)
        return tool is not None

    def _offer(self, pieces: tuple[Piece, ...]) -> None:
        """And more of the solids that are there to build on."""
        solids = [placed.piece for placed in loose(self.game.world.layout()) if not placed.piece.is_flat]
        self.game.suggest(pieces)
        self._tray = Tray(list(dict.fromkeys([*self.game.goal.pieces, *solids])), a_page=4)
        self._reach = float(np.median([piece.reach for piece in self._tray.pieces]))

    def _offer_next_set(self) -> None:
        self._set_path = next(path for path in self._sets if path != self._set_path)
        self._offer(Options.of_set(self._set_path, 0).whole_set)

    def _add(self, piece: Piece) -> None:
        if self.person.busy:
            raise TeeterError("Put this animal down first.")
        if self._pace == STOPPED:
            self._pace = REAL_TIME
        self._toolboxes.discard(self.app.viewer)
        self.controls.hand_over(self.person, self.game.add(piece))

    def _clear(self) -> None:
        self.game.clear()
        self._build = _Build()
        self.seat_person()

    def _toggle_pace(self, pace: float) -> None:
        self._pace = REAL_TIME if self._pace == pace else pace

    @property
    def _shows_tools(self) -> bool:
        return self.app.viewer in self._toolboxes

    def _toggle_tools(self) -> None:
        self._toolboxes ^= {self.app.viewer}

    def _require_still(self) -> None:
        if not (self.game.at_rest and self.game.world.ids):
            raise TeeterError("Build something, let go, and wait until it is still.")

    @property
    def _stacked(self) -> int:
        scene = self.game.scene()
        return len(loose(tower(scene, contact_graph(scene))))

    def _save_as_puzzle(self) -> None:
        self._require_still()
        title = f"My puzzle of {self._stacked}"
        self.app.album.keep(title, ".toml", partial(write.save, puzzle_of(self.game, title)))
        self.app.tell("It is under Puzzles now. To give it to a friend, look in your album.")

    def _save(self) -> None:
        self._require_still()
        self._keep_tower(new_key())
        self.app.tell("It is in your album.")

    def _keep_tower(self, key: str) -> None:
        layout = self.game.world.layout()
        material = self.game.material
        title = f"Tower of {self._stacked}"
        steps = [{"tilt": self.game.tilt_wanted}] if self.game.tilt_wanted else []

        def save(path: Path) -> None:
            write.save(write.scenario(title, layout, material, rules={Rule.STANDING}) | {"step": steps}, path)

        self.app.album.keep(title, ".toml", save, key)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        self.draw_table(canvas, violations=self.ruling.violations if self.ruling and self.app.shows_overlay else ())
        self._draw_status(canvas)
        if self._build.may_set_records:
            self._record.draw(canvas, -3 * self._reach, 3 * self._reach)
        with canvas.for_players():
            self._draw_buttons(canvas)
        self.draw_handle(canvas)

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
        if not world.ids and self.controls.people:
            canvas.notice(f"Choose {'an animal' if all_flat(self._tray.pieces) else 'a toy'}", x, 48, 24, bold=True)
        elif self._since_crash < CRASH:
            draw_crash(canvas)
        elif world.ids and self.ruling and self.game.at_rest and not self._record.is_cheering:
            words = f"{height_in_words(height(loose(world.layout())))} high"
            if self.app.shows_overlay:
                faults = [violation.message for violation in self.ruling.violations]
                words = faults[0] if faults else approval(world.layout(), self.game.rules)
            canvas.notice(words, x, 48, 24, bold=True)
        if self.game.tilt_wanted:
            sideways, _ = world.table.tilt
            canvas.notice(f"Tilt {abs(sideways):.0f}°", canvas.width - 80, 120, 20, bold=True)

    def _draw_buttons(self, canvas: Canvas) -> None:
        tools = self._tools()
        button = partial(canvas.button, width=76, height=76)
        for person in self.controls.people:
            self._tray.draw(canvas, self._add, None if self._shows_tools else self._suggested)
            button("Undo", *beside_tray(canvas, 0), self.undo, key="u", icon="undo")
            draw_hint_button(canvas, person, *beside_tray(canvas, 1))
            if not self._shows_tools:
                draw_legend(canvas, self.controls, person, canvas.width / 2, has_buttons=True)
        if tools:
            colour = BLUE if self._shows_tools else PAPER
            button("Tools", *beside_tray(canvas, 1, 1), self._toggle_tools, colour=colour, icon="more")
        if self._shows_tools:
            self._draw_toolbox(canvas, tools)

    def _draw_toolbox(self, canvas: Canvas, tools: list[Tool]) -> None:
        a_row = min(len(tools), int(canvas.width // (TOOL + 4)))
        _, foot = beside_tray(canvas, 0)
        for number, tool in enumerate(tools):
            row, column = divmod(number, a_row)
            x = columns(canvas.width / 2, (TOOL + 4) * a_row, a_row)[column]
            y = foot - (TOOL + 4) * (row + 1)
            canvas.tile(
                tool.label, x, y, tool.use, width=TOOL, height=TOOL, colour=tool.colour, size=15, icon=tool.icon
            )
