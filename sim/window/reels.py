"""Things to watch. A reel can draw any moment of itself."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice, starmap
from pathlib import Path

from sim.errors import TeeterError, at
from sim.files.catalogue import kind_of, locate
from sim.files.records import is_record, read_record
from sim.games.duel.duel import INSPECTION
from sim.games.duel.record import DuelRecord
from sim.games.duel.report import DuelReport, Outcome
from sim.games.duel.tracks import pose_at
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.race.driver import Driver
from sim.race.record import RaceRecord
from sim.race.runner import play_scenario
from sim.race.story import ending, seat_names, tell
from sim.scenario.runner import Ending, play
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import Layout, Placed, height
from sim.window import jungle
from sim.window.jungle import Step
from sim.window.render.art import GREEN, RED
from sim.window.render.camera import Camera
from sim.window.render.picture import Picture, tilted
from sim.window.ui import board
from sim.window.ui.marks import draw_contacts, draw_judged

DESCENT = [(ticks / 4) ** 2 for ticks in range(30, 0, -1)]
"""Heights (mm) of a piece that is being placed, tick by tick."""

RULING = 2.5
"""A recorded duel's ruling is shown this long (s)."""

READING = 0.5
"""And what a racer has done, this long (s)."""

MOST_RACES = 20
"""Of one record: an hour or two."""


class ScenarioReel:
    """It is simulated a little at a time, so that watching can begin at once."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self._world = scenario, World(scenario.material)
        self._ticks = self._play()
        self._frames = [(scenario.start, tilted((0, 0), (0, 0)))]
        self.result: Ending | None = None
        self.develop(1)

    @property
    def seconds(self) -> float:
        return (len(self._frames) - 1) * TICK

    def develop(self, ticks: int | None) -> None:
        """Simulate this much more, or all."""
        for _ in islice(self._ticks, ticks):
            layout, table = self._world.layout(), tilted(self._world.table.tilt, self._world.table.shift)
            # A place step takes no simulated time. Show the piece on its way down.
            for lift in DESCENT if len(layout) > len(self._frames[-1][0]) else ():
                *others, new = layout
                self._frames.append(((*others, replace(new, pose=new.pose._replace(z=new.pose.z + lift))), table))
            self._frames.append((layout, table))

    def _play(self) -> Iterator[object]:
        self.result = yield from play(self.scenario, self._world)

    def layout(self, seconds: float) -> Layout:
        return self._frames[round(seconds / TICK)][0]

    def frame(self, camera: Camera, seconds: float, elapsed: float) -> None:
        camera.show_all((*self.layout(seconds), *self._frames[-1][0]), elapsed)

    def draw(self, picture: Picture, seconds: float, bottom: float) -> None:
        layout, picture.table = self._frames[round(seconds / TICK)]
        result = self.result if seconds >= self.seconds else None
        picture.notice(self.scenario.name, picture.width / 2, 38, 24, bold=True)
        draw_judged(picture, layout, result.ruling.violations if result else ())
        if result and result.scene.layout:
            draw_contacts(picture, result.scene.touches)
            lines = [f"✗ {violation.message}" for violation in result.ruling.violations[:3]]
            for number, line in enumerate(reversed(lines or [f"✓ A legal tower, {height(layout):.0f} mm high"])):
                picture.notice(
                    line, picture.width / 2, bottom - 26 - 42 * number, 19, RED if lines else GREEN, bold=True
                )


class RecordReel:
    def __init__(self, record: DuelRecord) -> None:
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


class RaceReel:
    def __init__(self, games: Sequence[Driver]) -> None:
        self._steps: list[tuple[Driver, Step, list[int]]] = []
        for game in games[:MOST_RACES]:
            roll: list[int] = []
            for step in (Step(game.start, None, game.start), *starmap(Step, game.history())):
                roll = [*step.after.dice, step.after.to_use] if step.rolled else roll
                self._steps.append((game, step, roll))
        pauses = (step.seconds + (RULING if step.after.over else READING) for _, step, _ in self._steps)
        *self._starts, self.seconds = accumulate(pauses, initial=0.0)

    def develop(self, ticks: int | None) -> None:
        """A race is whole from the start."""

    def layout(self, seconds: float) -> Layout:
        return ()

    def frame(self, camera: Camera, seconds: float, elapsed: float) -> None:
        jungle.frame(camera)

    def draw(self, picture: Picture, seconds: float, bottom: float) -> None:
        number = bisect_right(self._starts, seconds) - 1
        (game, step, roll), time = self._steps[number], seconds - self._starts[number]
        state = step.after if time >= step.seconds else step.before
        jungle.draw_board(picture, step, time)
        names = seat_names(game.players)
        jungle.draw_players(picture, state, names, bottom=bottom)
        if step.after.to_use:
            tumbling = (step.seconds - time) * step.rolled
            jungle.draw_dice(picture, jungle.unused(roll[:3], step.after), roll[3], tumbling)
        if words := ending(state, names) if state.over else tell(*step):
            picture.notice(words, picture.width / 2, 34, 17, bold=True, room=picture.width - 540)


Reel = ScenarioReel | RecordReel | RaceReel


def open_reel(name: str) -> Reel:
    """A record, a scenario file or a bundled scenario."""
    if not is_record(Path(name)):
        return RaceReel([play_scenario(name).game]) if kind_of(locate(name)) == "race" else ScenarioReel(load(name))
    table = read_record(Path(name))
    with at(name):
        if table["teeter"] == "race record":
            return RaceReel(RaceRecord.read(table).replay())
        record = DuelRecord.read(table)
        if not any(outcome.duels for outcome in record.outcomes):
            raise TeeterError("this record holds no duel. Record a new game.")
    return RecordReel(record)
