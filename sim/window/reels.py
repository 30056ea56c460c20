"""Things to watch. A reel can draw any moment of itself."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

from sim.duel.duel import INSPECTION
from sim.duel.film import pose_at
from sim.duel.record import Record, is_record, read_record
from sim.duel.report import DuelReport, Outcome
from sim.errors import TeeterError
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.scenario.result import Result
from sim.scenario.runner import play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, Placed, height
from sim.window import board
from sim.window.art import GREEN, RED
from sim.window.camera import Camera
from sim.window.marks import draw_contacts, draw_judged
from sim.window.picture import Picture, tilted

DESCENT = [(ticks / 4) ** 2 for ticks in range(30, 0, -1)]
"""Heights (mm) of a piece that is being placed, tick by tick."""

RULING = 2.5
"""A recorded duel's ruling is shown this long (s)."""


class ScenarioReel:
    """It is simulated a little at a time, so that watching can begin at once."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self._world = scenario, World(scenario.material)
        self._ticks = self._play()
        self._frames = [(scenario.start, tilted((0, 0), (0, 0)))]
        self.result: Result | None = None
        self.develop(1)

    @property
    def seconds(self) -> float:
        return (len(self._frames) - 1) * TICK

    def develop(self, ticks: int | None) -> None:
        """Simulate this much more, or all."""
        for _ in islice(self._ticks, ticks):
            layout, table = self._world.layout(), tilted(self._world.tilt, self._world.shift)
            # A place step takes no simulated time. Show the piece on its way down.
            for lift in DESCENT if len(layout) > len(self._frames[-1][0]) else ():
                *others, new = layout
                self._frames.append(((*others, replace(new, pose=new.pose._replace(z=new.pose.z + lift))), table))
            self._frames.append((layout, table))

    def _play(self) -> Iterator[None]:
        self.result = yield from play(self.scenario, self._world)

    def layout(self, seconds: float) -> Layout:
        return self._frames[round(seconds / TICK)][0]

    def frame(self, camera: Camera, seconds: float, elapsed: float) -> None:
        camera.show_all((*self.layout(seconds), *self._frames[-1][0]), elapsed)

    def draw(self, picture: Picture, seconds: float, bottom: float) -> None:
        layout, picture.table = self._frames[round(seconds / TICK)]
        result = self.result if seconds >= self.seconds else None
        picture.notice(self.scenario.name, picture.width / 2, 38, 24, bold=True)
        draw_judged(picture, layout, result.violations if result else ())
        if result and result.poses:
            draw_contacts(picture, result._scene.touches)
            lines = [f"✗ {violation.message}" for violation in result.violations[:3]]
            for number, line in enumerate(reversed(lines or [f"✓ A legal tower, {height(layout):.0f} mm high"])):
                picture.notice(
                    line, picture.width / 2, bottom - 26 - 42 * number, 19, RED if lines else GREEN, bold=True
                )


class RecordReel:
    def __init__(self, record: Record) -> None:
        self._pieces = tuple(record.cut())
        self._duels = [
            (outcome.model_copy(update={"duels": outcome.duels[:number]}), duel)
            for outcome in record.outcomes
            for number, duel in enumerate(outcome.duels)
        ]
        lengths = (board.TUMBLE + duel.seconds + INSPECTION * (not duel.void) + RULING for _, duel in self._duels)
        *self._starts, self.seconds = accumulate(lengths, initial=0.0)

    def develop(self, ticks: int | None) -> None:
        """A record is whole from the start."""

    def _moment(self, seconds: float) -> tuple[Outcome, DuelReport, float, list[Layout]]:
        """The score so far, the duel, the time in it, and both sides' animals."""
        number = bisect_right(self._starts, seconds) - 1
        (outcome, duel), time = self._duels[number], seconds - self._starts[number] - board.TUMBLE
        sides = [
            tuple(Placed(p.name, p, pose_at(tracks[p.name], time)) for p in self._pieces) for tracks in duel.tracks
        ]
        return outcome, duel, time, sides

    def layout(self, seconds: float) -> Layout:
        return tuple(
            Placed(f"{n} {p.id}", p.piece, p.pose) for n, side in enumerate(self._moment(seconds)[3]) for p in side
        )

    def frame(self, camera: Camera, seconds: float, elapsed: float) -> None:
        board.frame(camera, self._moment(seconds)[3], elapsed)

    def draw(self, picture: Picture, seconds: float, bottom: float) -> None:
        outcome, duel, time, sides = self._moment(seconds)
        since_ruling = time - duel.seconds - INSPECTION * (not duel.void)
        outcome = outcome.after(duel) if since_ruling >= 0 else outcome
        for seat, layout in zip(duel.seats, sides, strict=True):
            draw_judged(picture, layout, duel.violations if since_ruling >= 0 and seat == duel.caller else ())
        board.draw_dice(picture, duel.roll, self._pieces, time + board.TUMBLE)
        board.draw_mats_and_coins(
            picture, outcome, since_ruling / board.COIN_FLIGHT if since_ruling >= 0 and not duel.void else 1
        )
        board.draw_names(picture, outcome, duel.seats)
        if time >= 0:
            board.draw_order(picture, duel.roll, self._pieces)
        if since_ruling >= 0:
            draw_contacts(picture, duel.touches)
            board.draw_ruling(picture, duel, outcome, bottom - 10)
        elif time >= duel.seconds and duel.caller is not None:
            picture.notice(f"{outcome.players[duel.caller]}: Stop!", picture.width / 2, bottom - 40, 28, RED, bold=True)


Reel = ScenarioReel | RecordReel


def open_reel(name: str) -> Reel:
    """A record, a scenario file or a bundled scenario."""
    if not (is_record(Path(name)) or name.lower().endswith(".teeter")):
        return ScenarioReel(load(name))
    record = read_record(Path(name))
    if not any(outcome.duels for outcome in record.outcomes):
        raise TeeterError(f"{name}: this record holds no duel. Record a new game.")
    return RecordReel(record)
