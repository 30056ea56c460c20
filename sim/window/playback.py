"""Playing something back: what any playback offers, that of a scenario, and saving one as a picture or a film."""

import io
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from PIL import Image

from sim.draw.camera import ANGLED, STRAIGHT, Camera
from sim.draw.colours import GREEN, RED
from sim.draw.context import off_screen
from sim.draw.picture import table_matrix
from sim.errors import TeeterError, needs
from sim.files.writing import encoded, require_writable, write_atomically
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.cutout import THICKNESS
from sim.pieces.piece import all_flat
from sim.scenario.runner import Ending, play
from sim.scenario.scenario import Scenario
from sim.stack.layout import Event, Layout, Placed
from sim.stack.motion import TableState
from sim.window.sound import impact_volume
from sim.window.ui.canvas import Canvas, fit_page
from sim.window.ui.marks import MOST_VIOLATIONS, approval, draw_contacts, draw_judged

VERDICT_TIME = 2.5
"""How a recorded game ended is shown this long (s) before the next begins."""


class Playback(Protocol):
    """A moment is a time from its start, in seconds."""

    @property
    def seconds(self) -> float:
        """Its length."""

    def aim_camera(self, camera: Camera, moment: float, seconds: float) -> None:
        """Let the camera glide for so many seconds towards what there is to see at that moment."""

    def draw(self, canvas: Canvas, moment: float, bottom: float) -> None:
        """With no card lower on the page than `bottom`."""

    def clack_volume(self, start: float, end: float) -> float:
        """Of the loudest clack after one moment and up to another, or 0 if there is none."""


# A stacking scenario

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


class ScenarioPlayback:
    """It is simulated a little at a time, so that watching can begin at once."""

    def __init__(self, scenario: Scenario, *, judged: bool = True) -> None:
        """Unless it is `judged`, it is only shown."""
        self._is_judged = judged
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
        ending = self.ending if moment >= self.seconds and self._is_judged else None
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


# Saving, with no window

SIZES = {".png": (1280, 720), ".gif": (640, 360), ".mp4": (1280, 720)}
"""Unless another is asked for."""

GIF_RATE = 20
VIDEO_RATE = 30
"""Frames a second."""

MOST_FRAMES = 300
"""A longer playback is sped up to fit."""

LAST_FRAME = 2000
"""A GIF rests this long before it starts again (ms)."""


def export(playback: Playback, path: Path, size: tuple[int, int] | None = None, at: float | None = None) -> None:
    """A PNG of one moment, or a GIF or an MP4 up to it. By default that is the end."""
    suffix = path.suffix.lower()
    if suffix not in SIZES:
        raise TeeterError(f"{path}: cannot save under this name. End it in .png, .gif or .mp4.")
    size = size or SIZES[suffix]
    require_writable(path)
    if isinstance(playback, ScenarioPlayback):
        playback.simulate()
    end = playback.seconds if at is None else min(at, playback.seconds)
    camera = Camera()
    scale = fit_page(camera, *size)

    def photograph(moment: float) -> Image.Image:
        playback.aim_camera(camera, moment, 1 / (GIF_RATE if suffix == ".gif" else VIDEO_RATE))
        canvas = Canvas(camera, scale)
        playback.draw(canvas, moment, canvas.height - 10)
        with off_screen() as renderer:
            return renderer.photograph(canvas, size)

    film = _gif if suffix == ".gif" else _mp4
    write_atomically(path, encoded(photograph(end), "png") if suffix == ".png" else film(photograph, end))


def _mp4(photograph: Callable[[float], Image.Image], end: float) -> bytes:
    """In real time, however long that is."""
    with needs("video", "an MP4"):
        import av

    data = io.BytesIO()
    with av.open(data, "w", format="mp4") as file:
        stream = file.add_stream("libx264", VIDEO_RATE, pix_fmt="yuv420p")
        stream.width, stream.height = (side - side % 2 for side in photograph(0).size)  # H.264 needs even sides.
        for frame in range(math.ceil((end + LAST_FRAME / 1000) * VIDEO_RATE)):
            logging.getLogger(__name__).info("Filming: %.0f of %.0f s", min(end, frame / VIDEO_RATE), end)
            image = photograph(min(end, frame / VIDEO_RATE))
            file.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.asarray(image)[: stream.height, : stream.width], "rgb24"))
            )
        file.mux(stream.encode())
    return data.getvalue()


def _gif(photograph: Callable[[float], Image.Image], end: float) -> bytes:
    # One palette for all frames keeps the colours from flickering, and the file small.
    # The end alone would not do: a ball may have rolled away, and what is at fault is red by then.
    samples = np.vstack([np.asarray(photograph(moment)) for moment in (end, 0, end / 2)])
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.FASTOCTREE)
    count = min(MOST_FRAMES, math.ceil(end * GIF_RATE) + 2)
    moments = np.linspace(0, end, count)
    frames = [photograph(moment).quantize(palette=palette, dither=Image.Dither.NONE) for moment in moments]
    durations = [1000 // GIF_RATE] * (count - 1) + [LAST_FRAME]
    return encoded(frames[0], "gif", save_all=True, append_images=frames[1:], loop=0, duration=durations)
