"""Whole games. Each runs without OpenGL, and again in a real window under Xvfb."""

from pathlib import Path

import numpy as np
import pytest

import sim
from sim.files.records import read_record
from sim.games.duel.report import DuelRecord
from sim.window.games.duel.table import READY
from sim.window.ui.cheering import FLOURISH
from tests.window.stage import Stage
from tests.window.xvfb import RealStage


@pytest.mark.slow
def test_from_the_menu_to_a_coin(stage):
    stage.click("Play the computer")
    stage.click("Easy")
    stage.wait(READY)
    stage.build()
    stage.click("STOP!")
    stage.wait(2.2)
    assert "A good tower!" in stage.words
    assert stage.app.screen.outcome.wins == [1, 0]
    if isinstance(stage, RealStage):
        stage.wait(FLOURISH)
        photograph = np.asarray(stage.shell.renderer.photograph(stage.app.picture(), (800, 600)), int)
        x, y = np.multiply(
            stage.app.camera.on_screen(np.add(stage.pose("octopus").position, (0, -7, 16))), stage.app.scale
        )
        red, green, blue = photograph[round(y), round(x)]
        assert blue > red > green + 20, "The octopus is purple."


@pytest.mark.slow
def test_an_animal_laid_flat_is_ruled_out(stage):
    stage.clicks("Play the computer", "Easy")
    stage.wait(READY)
    stage.grab("octopus")
    stage.drag_to(-180, 70)
    stage.key("lshift", True)
    stage.wheel(12)
    stage.wait(0.5)
    stage.key("lshift", False)
    stage.mouse("left", False)
    stage.wait(0.8)
    stage.grab("goose")
    stage.drag_to(stage.pose("goose").x, 70)
    stage.drag_to(-180, 70)
    stage.mouse("left", False)
    stage.wait(0.8)
    stage.tap("b", "b")
    stage.wait(2.2)
    assert "The octopus lies on its flat side." in stage.words
    assert "cross" in [sprite.arguments[0] for sprite in stage.app.picture().sprites]
    assert stage.app.screen.outcome.wins == [0, 1]


@pytest.mark.slow
def test_two_people_hold_animals_at_once(stage):
    stage.click("Two players")
    stage.click("Start")
    stage.wait(READY)
    left, right = stage.app.screen.controls.people
    stage.grab("goose", left)
    stage.tap("right", "right", "right", "enter")
    stage.key("up", True)
    stage.drag_to(-100, 120)
    stage.wait(0.3)
    stage.key("up", False)
    assert [view.holding for view in stage.app.screen.duel.views] == ["goose", "goose"]
    assert stage.pose("goose", left)[:3] == pytest.approx((-100, 0, 120), abs=2)
    assert stage.pose("goose", right).z > 80
    stage.mouse("left", False)
    stage.wait(1)
    stage.tap("space", "j")
    stage.wait(0.6)
    assert [view.holding for view in stage.app.screen.duel.views] == ["tiger", "goose"]
    assert stage.pose("goose", right).yaw == pytest.approx(0, abs=1), "It waited facing the other way."


def test_save_and_reload(stage):
    stage.click("Free play")
    for key in "32":
        stage.tap(key, "space")
        stage.wait(1.2)
    built = {placed.id: placed.pose for placed in stage.person.world.layout()}
    result = sim.run(stage.saved())
    assert result.order == ("octopus", "goose")
    assert max(result.moved.values()) < 0.1
    stage.tap("escape")
    for label in ("Main menu", "Album", "Tower of 2"):
        stage.click(label)
    stage.wait(0.5)
    stage.clicks("Build on", "Yes, build on")
    for id, pose in built.items():
        assert stage.pose(id) == pytest.approx(pose, abs=0.1)
    stage.wait(0.4)
    stage.clicks("Tools", "Save")
    assert (len(stage.app.album.entries()), list(Path().iterdir())) == (2, [])


@pytest.mark.slow
def test_a_named_tournament_is_played_to_its_end_and_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stage = Stage()
    stage.clicks("Two players", "Tournament")
    stage.click("Player 1")
    stage.app.screen.type_text("Zoë <b>")
    stage.click("Done")
    stage.click("Start")
    for _ in range(6):
        stage.click("Roll the dice")
        stage.wait(READY)
        stage.tap("b", "b")
        stage.wait(2.1)
        stage.click("Next")
    assert "Player 3 wins!" in stage.words
    (outcome,) = DuelRecord.read(read_record(stage.saved())).outcomes
    assert (outcome.players[0], outcome.wins) == ("Zoë <b>", [1, 1, 4])


def test_the_window_can_be_resized(screen):
    stage = RealStage((1280, 720))
    stage.xdotool("windowsize", "--sync", stage.window_id, 700, 800)
    stage.wait(0.2)
    stage.click("Free play")
    assert stage.app.camera.size == pytest.approx((960, 960 * 800 / 700))
    assert "Choose an animal" in stage.words
    assert not stage.shell.renderer.antialias
    stage.shell.window.close()
