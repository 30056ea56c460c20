"""The mouse alone, with one button and no wheel; and one mouse between two people."""

import pytest

from sim.window.games.duel.table import READY
from tests.window.stage import Stage


def hold(stage, label, seconds):
    button = next(button for button in stage.app.buttons if button.label == label)
    stage.point(button.x, button.y)
    stage.mouse("left", True)
    stage.wait(seconds)
    stage.mouse("left", False)
    stage.wait(0.6)


def start_alone(stage):
    stage.click("Play the computer")
    stage.click(stage.app.buttons[0].label)
    stage.wait(READY)
    stage.grab("tiger")
    stage.drag_to(stage.app.screen.duel.sides[0].spot, 60)
    stage.mouse("left", False)
    stage.wait(1)
    return stage.pose("tiger")


@pytest.mark.slow
def test_the_legends_buttons_turn_flip_and_right_the_last_animal(stage):
    before = start_alone(stage)
    hold(stage, "Turn left", 0)
    assert 4 < stage.pose("tiger").angle - before.angle < 12
    hold(stage, "Turn right", 0.7)
    assert stage.pose("tiger").angle < -45
    hold(stage, "Upright", 0)
    hold(stage, "Flip", 0)
    stage.wait(0.4)
    stage.point(480, 300)
    stage.click()
    stage.wait(1)
    after = stage.pose("tiger")
    assert stage.person.holding is None
    assert abs(after.yaw - before.yaw) == pytest.approx(180, abs=1)
    assert after.position == pytest.approx(before.position, abs=1)


def test_the_second_row_leaves_the_plane():
    stage = Stage()
    start_alone(stage)
    stage.click("In 3D")
    for label in ("Further", "Yaw left", "Lean one way"):
        hold(stage, label, 0.3)
    pose = stage.pose("tiger")
    assert min(pose.y, abs(pose.yaw), abs(pose.lean)) > 10


def test_the_camera_the_overlay_and_leaving_need_no_key():
    stage = Stage()
    stage.click("Free play")
    for label in ("View", "Zoom in", "Zoom in", "Zoom out", "Contacts"):
        stage.click(label)
    assert stage.app.camera.zoom > 1
    assert stage.app.shows_overlay
    stage.click("First view")
    assert stage.app.camera.zoom == 1
    stage.click("tiger")
    stage.drag_to(0, 40)
    stage.click()
    stage.click("Pause the game")
    stage.click("Main menu")
    assert "Continue" in stage.words


@pytest.fixture
def two():
    stage = Stage()
    stage.click("Two players")
    stage.click("Start")
    stage.wait(READY)
    return stage


def click_stop(stage, side):
    stop = sorted((button.x, button.y) for button in stage.app.buttons if button.label == "STOP!")[side]
    stage.point(*stop)
    stage.click()
    return stage.app.screen.duel.caller


def lift_and_drop(stage, side):
    stage.grab("goose", stage.app.screen.controls.people[side])
    stage.click()
    stage.wait(1)


@pytest.mark.parametrize("side", [0, 1])
def test_the_mouse_calls_stop_only_for_whoever_has_it(two, side):
    assert click_stop(two, 1 - side) is None
    lift_and_drop(two, 1 - side)
    lift_and_drop(two, side)
    assert click_stop(two, 1 - side) is None
    assert "does not have the mouse" in two.words
    assert click_stop(two, side) == side


def test_the_mouse_cannot_go_over_to_one_who_plays_by_keys(two):
    two.tap("enter", "enter")
    two.wait(1)
    lift_and_drop(two, 1)
    assert click_stop(two, 1) is None
    two.tap("backspace")
    assert two.app.screen.duel.caller == 1


def test_the_focus_cannot_reach_a_stop_button(two):
    two.tap("tab", "tab", "enter", "tab", "space")
    assert two.app.screen.duel.caller is None
