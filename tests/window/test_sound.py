"""What is heard, in play and in playbacks."""

import io
import math
import wave

import numpy as np
import pytest

from sim.games.registry import load_record
from sim.physics.settings import TICK
from sim.scenario.scenario import load
from sim.window import sound
from sim.window.games.duel.playback import DuelPlayback
from sim.window.games.duel.table import READY
from sim.window.menus.album import WatchScreen
from sim.window.playback import ScenarioPlayback
from tests.cli.test_duel import SAMPLE
from tests.window.stage import Stage


def clacks(stage):
    return [volume for name, volume in stage.app.sounds if name == "clack"]


def dropped_cube(height):
    cube = {"outline": [[0, 0], [20, 0], [20, 20], [0, 20]], "thickness": 20}
    return load({"pieces": {"cube": cube}, "step": [{"place": "cube", "drop": height}]})


@pytest.mark.parametrize("name", sound.SOUNDS)
def test_sounds_are_loud_enough_and_fade(name):
    with wave.open(io.BytesIO(sound.wav(name))) as file:
        samples = abs(np.frombuffer(file.readframes(file.getnframes()), "<i2"))
    assert samples.max() > 20_000 > 10 * samples[-100:].max()


@pytest.mark.parametrize("height", [5, 20])
def test_a_watched_drop_is_as_loud_as_its_speed(height):
    stage = Stage()
    stage.app.show(WatchScreen(stage.app, ScenarioPlayback(dropped_cube(height))))
    stage.wait(2)
    speed = math.sqrt(2 * 9810 * height)
    assert clacks(stage)[0] == pytest.approx(math.sqrt(speed / sound.LOUDEST), rel=0.05)


def test_skipping_over_a_drop_is_silent():
    stage = Stage()
    playback = ScenarioPlayback(dropped_cube(20))
    playback.simulate()
    stage.app.show(WatchScreen(stage.app, playback))
    stage.wait(0.1)
    stage.tap("right")
    stage.wait(1)
    assert clacks(stage) == []


def test_a_duel_is_silent_while_a_hand_stops_short_and_clacks_as_an_animal_falls_over():
    stage = Stage()
    stage.click("Two players")
    stage.click("Start")
    stage.wait(READY + 0.1)
    stage.app.sounds.clear()
    stage.grab("goose")
    stage.drag_to(-180, 150)
    stage.drag_to(-180, 60)
    assert clacks(stage) == []
    stage.person.world.nudge("tiger", (0, -500, 0))
    stage.wait(1)
    assert clacks(stage)


def test_a_recorded_duel_clacks_once_for_each_collapse():
    record = load_record(SAMPLE)
    outcome = record.outcomes[0]
    duel = outcome.duels[0].model_copy(update={"collapses": ((1.0, 0), (3.5, 1))})
    playback = DuelPlayback(record.model_copy(update={"outcomes": (outcome.model_copy(update={"duels": (duel,)}),)}))
    ticks = range(round(playback.seconds / TICK))
    heard = [tick * TICK for tick in ticks if playback.clack_volume(tick * TICK, (tick + 1) * TICK)]
    assert heard == pytest.approx([READY + 1.0, READY + 3.5], abs=1.5 * TICK)
