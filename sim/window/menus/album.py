"""The album: choosing a game or a tower by its picture, and watching it or any scenario."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import assert_never

from PIL import Image, ImageDraw

from sim.draw.colours import BLUE, FAINT, GREEN, PAPER
from sim.draw.painter import ANGLED, FRONT, shade
from sim.draw.sprites import portrait
from sim.errors import TeeterError, at
from sim.files.catalogue import kind_of, locate
from sim.files.records import is_record
from sim.files.writing import encoded
from sim.games.duel.report import DuelRecord
from sim.games.puzzles.collection import is_puzzle
from sim.games.registry import Mode, Record, load_record
from sim.games.turns.report import TurnsRecord, last_pile
from sim.numbers import clamp
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.animals import animal
from sim.pieces.piece import all_flat
from sim.play.record import pose_at
from sim.race.record import RaceRecord
from sim.race.rules import COLOURS, State
from sim.race.scenario import play_scenario
from sim.scenario.runner import Ending, play
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.window.album import newest_first, title_of
from sim.window.app import App, Screen
from sim.window.dialogs import Gallery, Thumbnail
from sim.window.games.duel.playback import DuelPlayback
from sim.window.games.free_play import FreePlayScreen
from sim.window.games.race.board import GRASS, SHIRTS, SQUARE, cut_out, square_centre
from sim.window.games.race.cards import RacePlayback
from sim.window.games.turns.cards import TurnsPlayback
from sim.window.playback import Playback, ScenarioPlayback
from sim.window.ui.canvas import Canvas
from sim.window.ui.cheering import height_in_words
from sim.window.ui.widgets import Answer, Question, Tool


def open_playback(name: str, *, judged: bool = True) -> Playback:
    """A record, a scenario file or a bundled scenario."""
    if is_record(Path(name)):
        record = load_record(Path(name))
        with at(name):
            return _playback_of(record)
    if kind_of(locate(name)) == "race":
        return RacePlayback([play_scenario(name).game])
    return ScenarioPlayback(load(name), judged=judged)


def _playback_of(record: Record) -> Playback:
    match record:
        case DuelRecord():
            return DuelPlayback(record)
        case RaceRecord():
            return RacePlayback(record.replay())
        case TurnsRecord():
            return TurnsPlayback(record)
        case _:
            assert_never(record)


# Watching, with pause and scrubbing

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

    def __init__(
        self, app: App, playback: Playback, came_from: Screen | None = None, tools: Sequence[Tool] = ()
    ) -> None:
        super().__init__(app)
        self._tools = tools
        self.came_from = came_from
        self.playback = playback
        self.moment = 0.0
        """Seconds into the playback."""
        self.playing = True
        self._scrubbing = False

    @property
    def _ended(self) -> bool:
        return self.moment >= self.playback.seconds

    def update(self, seconds: float) -> None:
        if isinstance(self.playback, ScenarioPlayback):
            self.playback.simulate(AHEAD)
        if self._scrubbing:
            x, _ = self.app.devices.pointer
            width, _ = self.app.camera.size
            share = (x - BAR_LEFT) / (width - BAR_LEFT - BAR_RIGHT)
            self._seek(share * self.playback.seconds)
        elif self.playing:
            before = self.moment
            self._skip(seconds)
            self.app.sound("clack", self.playback.clack_volume(before, self.moment))

    def aim_camera(self, seconds: float) -> None:
        self.playback.aim_camera(self.app.camera, self.moment, seconds)

    def _seek(self, moment: float) -> None:
        self.moment = clamp(moment, 0, self.playback.seconds)

    def _skip(self, seconds: float) -> None:
        self._seek(self.moment + seconds)

    def _play_or_pause(self) -> None:
        if self._ended:
            self.moment = 0
            self.playing = True
        else:
            self.playing = not self.playing

    def _build_on(self, ending: Ending) -> None:
        def build_on() -> None:
            self.app.show(FreePlayScreen(self.app, ending.scene.present, ending.scenario.material))

        if Mode.FREE_PLAY in self.app.album.unfinished():
            words = "Clear away your other build?"
            self.app.pause(Question(words, Answer("No, keep it", "album"), Answer("Yes, build on", "broom", build_on)))
        else:
            build_on()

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
        self.playback.draw(canvas, self.moment, bottom=y - 36)
        if isinstance(self.playback, ScenarioPlayback):
            canvas.notice(self.playback.name, canvas.width / 2, 38, 24, bold=True)
        canvas.card(canvas.width / 2, y, canvas.width - 24, 72, radius=26)
        self._draw_transport(canvas, y)
        self._draw_bar(canvas, y)
        canvas.button("Back", 62, y, self.back, width=74, icon="arrow-left")
        if isinstance(self.playback, ScenarioPlayback) and self.playback.ending:
            build_on = partial(self._build_on, self.playback.ending)
            x = canvas.width - 100
            canvas.button("Build on", x, y, build_on, width=150, colour=GREEN, key="b", size=18, icon="play")
        for number, tool in enumerate(self._tools):
            canvas.tile(tool.label, 58, 300 + 100 * number, tool.use, width=92, height=92, icon=tool.icon)

    def _draw_transport(self, canvas: Canvas, y: float) -> None:
        label = "Pause" if self.playing else "Play"
        if self._ended:
            label = "Again"
        canvas.button(label, 158, y, self._play_or_pause, width=90, colour=BLUE, key="space", icon=label.lower())
        step = SKIP if self.playing else TICK
        canvas.button("Earlier", 246, y, partial(self._skip, -step), width=74, key="left", icon="arrow-left")
        canvas.button("Later", 326, y, partial(self._skip, step), width=74, key="right", icon="arrow-right")

    def _draw_bar(self, canvas: Canvas, y: float) -> None:
        length = canvas.width - BAR_LEFT - BAR_RIGHT
        played = length * self.moment / self.playback.seconds if self.playback.seconds else 0
        canvas.card(BAR_LEFT + length / 2, y, length, 10, "#dccfb8", shadow=0)
        canvas.card(BAR_LEFT + played, y, 26, 26, BLUE, shadow=2)
        canvas.text(f"{self.moment:.1f} s", canvas.width - 215, y, 17, FAINT, room=80)


# Small pictures of how each ends

SIZE = (540, 450)
"""In pixels. It is shrunk to fit."""

LONGEST_WORK = 3.0
"""A scenario is shown as far as it has got in this much of the processor's time (s), for others are waiting."""


def thumbnail(path: Path) -> Thumbnail:
    """Of how it ends."""
    try:
        if not is_record(path):
            return _of_race(play_scenario(path).game.state) if kind_of(path) == "race" else _of_scenario(path)
        match record := load_record(path):
            case DuelRecord():
                return _of_duels(record)
            case RaceRecord():
                return _of_race(record.games[0].replay().state)
            case TurnsRecord():
                game = record.games[0]
                return Thumbnail(_paint_layout(last_pile(game, record.by_name())), height_in_words(game.height))
            case _:
                assert_never(record)
    except TeeterError:
        return Thumbnail(is_faulty=True)


def _of_scenario(path: Path) -> Thumbnail:
    scenario = load(path)
    if not scenario.steps:
        return Thumbnail(_paint_layout(scenario.start))
    with World(scenario.material) as world:
        deadline = time.process_time() + LONGEST_WORK
        for _ in play(scenario, world):
            if time.process_time() > deadline:
                break
        return Thumbnail(_paint_layout(tuple(world.placed(id) for id in world.ids)))


def _of_duels(record: DuelRecord) -> Thumbnail:
    """The side that called Stop in the first game's last duel."""
    if not (record.outcomes and record.outcomes[0].duels):
        return Thumbnail()
    outcome = record.outcomes[0]
    duel = outcome.duels[-1]
    tracks = duel.tracks[duel.seats.index(duel.caller) if duel.caller in duel.seats else 0]
    layout = tuple(Placed(piece.name, piece, pose_at(tracks[piece.name], duel.seconds)) for piece in record.cut())
    winners = " & ".join(outcome.players[seat] for seat in outcome.winners)
    score = ":".join(map(str, sorted(outcome.wins, reverse=True)))
    return Thumbnail(_paint_layout(layout), f"{winners} {score}".strip())


def _of_race(state: State) -> Thumbnail:
    image = Image.new("RGBA", SIZE)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, *SIZE), 50, GRASS)

    def place(square: int) -> tuple[int, int]:
        centre = 1.1 * square_centre(square, state.squares)
        return round(image.width / 2 + centre.real), round(image.height / 2 - centre.imag)

    rims = dict(zip(state.homes, SHIRTS, strict=False))
    for square in range(state.squares):
        pen.circle(place(square), min(32, 600 / state.squares), SQUARE, rims.get(square), 10)
    figures = [(cut_out("monkey", seat), square) for seat, team in enumerate(state.monkeys) for square in team]
    if state.tiger is not None:
        figures.append((animal("tiger"), state.tiger))
    for piece, square in figures:
        x, y = place(square)
        image.alpha_composite(portrait(piece, 120), (x - 60, y - 64))
    if state.winner is None:
        return Thumbnail(_png(image))
    image.alpha_composite(portrait(cut_out("monkey", state.winner), 220), (160, 115))
    return Thumbnail(_png(image), f"{COLOURS[state.winner]} wins")


def _paint_layout(layout: Layout) -> bytes:
    """What has fallen off the table is left out."""
    layout = tuple(placed for placed in layout if placed.pose.z >= 0)
    if not layout:
        return b""
    view = ANGLED if not all_flat(placed.piece for placed in layout) else FRONT
    shaded = shade(layout, view, SIZE[0] - 20, line_width=3).image
    shaded.thumbnail(SIZE)
    image = Image.new("RGBA", SIZE)
    image.paste(shaded, ((image.width - shaded.width) // 2, (image.height - shaded.height) // 2))
    return _png(image)


def _png(image: Image.Image) -> bytes:
    return encoded(image, "png", compress_level=1)


# The album, and then what is in the working folder


class AlbumMenu(Gallery):
    title = "Album"
    icon = "album"
    colour = BLUE

    def __init__(self, app: App) -> None:
        self._kept = app.album.entries()
        found: list[Path] = []
        with suppress(OSError):
            found = newest_first(filter(_may_be_watched, Path().iterdir()))
        paths = [*self._kept, *(path for path in found if path.absolute() not in self._kept)]
        super().__init__(app, thumbnail, paths)

    def _watch(self, path: Path) -> None:
        tools = [Tool("Share", "share", partial(self._export, path))]
        if path in self._kept:
            tools.append(Tool("Delete", "bin", partial(self._ask_to_delete, path, "Take it out of your album?")))
        try:
            playback = open_playback(str(path), judged=False)
        except TeeterError:
            if path in self._kept:
                self._ask_to_delete(path, "It will not open. Delete it?")
            raise
        self.app.show(WatchScreen(self.app, playback, self, tools))

    def _ask_to_delete(self, path: Path, words: str) -> None:
        delete = Answer("Delete", "bin", partial(self._delete, path))
        self.app.pause(Question(words, Answer("No, keep it", "album"), delete))

    def _export(self, path: Path) -> None:
        picture = self.thumbnails.get(path) or thumbnail(path)
        self.app.tell(f"Give this file to a friend: {self.app.album.export(path, picture.png)}")

    def _delete(self, path: Path) -> None:
        self.app.album.delete(path)
        self.app.show(AlbumMenu(self.app))

    def draw_buttons(self, canvas: Canvas, x: float, top: float) -> None:
        super().draw_buttons(canvas, x, top)
        if not self.pages[0]:
            canvas.icon("album", x, top + 180, 160, PAPER)
            canvas.notice("Your towers and games will be kept here.", x, top + 310, 24, bold=True)

    def draw_file(self, canvas: Canvas, path: Path, x: float, y: float) -> None:
        label, colour = (title_of(path), BLUE) if path in self._kept else (path.name, PAPER)
        canvas.tile(label, x, y, partial(self._watch, path), width=210, height=236, colour=colour)
        canvas.card(x, y - 20, 190, 174, radius=16, shadow=0)
        self.draw_thumbnail(canvas, path, x, y - 33, 164, "play")
        with suppress(OSError):
            day = date.fromtimestamp(path.stat().st_mtime)
            when = "Today" if day == date.today() else f"{day.day} {day:%b %Y}"
            caption = self.thumbnails.get(path, Thumbnail()).caption
            canvas.text(f"{caption} · {when}" if caption else when, x, y + 51, 15, bold=True, room=180)


def _may_be_watched(path: Path) -> bool:
    if path.name.startswith(".") or path.name == "pyproject.toml" or not os.path.isfile(path) or is_puzzle(path):  # noqa: PTH113
        return False
    suffix = path.suffix.lower()
    return suffix == ".teeter" or (suffix == ".toml" and kind_of(path) in ("scenario", "race"))
