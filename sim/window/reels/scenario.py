"""Watching a stacking scenario."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.palette import GREEN, RED
from sim.draw.picture import table_matrix
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.cutout import THICKNESS
from sim.pieces.piece import all_flat
from sim.scenario.runner import Ending, play
from sim.scenario.scenario import Scenario
from sim.stack.events import Event
from sim.stack.layout import Layout, Placed
from sim.stack.motion import TableState
from sim.window.sound import impact_volume
from sim.window.ui.canvas import Canvas
from sim.window.ui.contacts import draw_contacts
from sim.window.ui.marks import MOST_VIOLATIONS, approval, draw_judged

DESCENT = [(ticks / 4) ** 2 for ticks in range(30, 0, -1)]
"""Heights (mm) of a piece that is being placed, tick by tick."""

CROSSWISE = 30.0
BEHIND = THICKNESS
"""A piece that is turned (degrees) or set back (mm) by more than this is meant to be out of the plane."""


class _Snapshot(NamedTuple):
    """What there is to see and to hear in one tick."""

    layout: Layout
    table: TableState
    has_depth: bool
    clack_volume: float = 0
    lift: float = 0
    """Of the last piece, which is on its way down (mm)."""

    @property
    def shown(self) -> Layout:
        return (
            self.layout
            if not self.lift
            else (*self.layout[:-1], self.layout[-1].moved(z=self.layout[-1].pose.z + self.lift))
        )


class ScenarioReel:
    """It is simulated a little at a time, so that watching can begin at once."""

    def __init__(self, scenario: Scenario) -> None:
        self.name = scenario.name
        self._as_put_down = list(scenario.start)
        self._world = World(scenario.material)
        self._ticks = self._play(scenario)
        self._snapshots = [_Snapshot(scenario.start, TableState(), _has_depth(scenario.start))]
        self.ending: Ending | None = None
        """Once all has been simulated."""
        self.simulate(1)

    def _play(self, scenario: Scenario) -> Iterator[list[Event]]:
        self.ending = yield from play(scenario, self._world)

    def simulate(self, ticks: int | None = None) -> None:
        """This much more, or else all that is left."""
        for events in islice(self._ticks, ticks):
            layout = self._world.layout()
            table = self._world.table
            latest = self._snapshots[-1]
            has_depth = latest.has_depth
            if len(layout) > len(latest.layout):
                self._as_put_down.append(layout[-1])
                has_depth = _has_depth(self._as_put_down)
                # A place step takes no simulated time, so show the new piece on its way down.
                self._snapshots += [_Snapshot(layout, table, has_depth, lift=lift) for lift in DESCENT]
            self._snapshots.append(_Snapshot(layout, table, has_depth, impact_volume(events)))

    @property
    def seconds(self) -> float:
        return (len(self._snapshots) - 1) * TICK

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        """At what is there now. It must not give away what is to come."""
        now = self._snapshots[_tick_at(moment)]
        if self._snapshots[0].has_depth:
            camera.stand(ANGLED)
        else:
            camera.turn_to(ANGLED if now.has_depth else STRAIGHT, seconds)
        camera.glide_to_fit(now.layout, seconds)

    def clack_volume(self, start: float, end: float) -> float:
        passed = self._snapshots[_tick_at(start) + 1 : _tick_at(end) + 1]
        return max((snapshot.clack_volume for snapshot in passed), default=0)

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        snapshot = self._snapshots[_tick_at(moment)]
        ending = self.ending if moment >= self.seconds else None
        canvas.table_matrix = table_matrix(snapshot.table)
        draw_judged(canvas, snapshot.shown, ending.ruling.violations if ending else ())
        if ending and ending.scene.layout:
            if not canvas.has_solids:  # Most of a pile's contacts are hidden, and their marks would hide it.
                draw_contacts(canvas, ending.scene.touches, snapshot.layout, ending.ruling.violations)
            _draw_ruling(canvas, ending, snapshot.layout, bottom)


def _has_depth(as_put_down: Sequence[Placed]) -> bool:
    """Whether there are solids, or pieces set crosswise or one behind another."""
    crosswise = any(abs(math.remainder(placed.pose.yaw, 180)) > CROSSWISE for placed in as_put_down)
    depths = [placed.pose.y for placed in as_put_down] or [0]
    return not all_flat(placed.piece for placed in as_put_down) or crosswise or max(depths) - min(depths) > BEHIND


def _tick_at(moment: float) -> int:
    return round(moment / TICK)


def _draw_ruling(canvas: Canvas, ending: Ending, layout: Layout, bottom: float) -> None:
    x = canvas.width / 2
    y = bottom - 26
    if ending.ruling.legal:
        canvas.notice(approval(layout, ending.scenario.rules), x, y, 19, GREEN, bold=True)
    for row, violation in enumerate(reversed(ending.ruling.violations[:MOST_VIOLATIONS])):
        canvas.notice(f"✗ {violation.message}", x, y - 42 * row, 19, RED, bold=True)
