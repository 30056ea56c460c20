"""The mouse alone, with one button and no wheel; and one mouse between two people."""

import cmath
import math

import pytest

from sim.window.games.duel.table import READY
from tests.window.stage import Stage


def drag(stage, label, *way):
    """A knob, through these points."""
    knob = stage.find(label)
    stage.point(knob.x, knob.y)
    stage.mouse("left", True)
    for point in way:
        stage.wait(0.1)
        stage.point(*point)
    stage.wait(0.1)
    stage.mouse("left", False)
    stage.wait(0.7)


def hovering(stage):
    """The tiger waits in the air, with its handle."""
    stage.clicks("Free play", "tiger")
    stage.wait(1.5)  # For the camera to arrive.
    stage.point(*stage.app.camera.on_screen((20, 0, 130)))
    stage.click()
    stage.wait(1.5)
    return stage.pose("tiger")


def test_the_handle_turns_and_flips_in_place_and_puts_down(stage):
    before = hovering(stage)
    assert before.x == pytest.approx(20, abs=2)
    stage.click("Turn")
    stage.wait(0.5)
    assert stage.pose("tiger").angle == pytest.approx(45, abs=0.5)

    x, y = stage.app.camera.on_screen(before.position)
    knob = stage.find("Turn")
    arm = complex(knob.x - x, knob.y - y)
    way = [complex(x, y) + arm * cmath.rect(1, math.radians(turn)) for turn in (20, 45)]
    drag(stage, "Turn", *((at.real, at.imag) for at in way))
    assert stage.pose("tiger").angle == pytest.approx(0, abs=2), "It follows the knob round."

    stage.click("Flip")
    stage.wait(0.8)
    assert stage.pose("tiger").position == pytest.approx(before.position, abs=0.5)
    stage.click("Put down")
    stage.wait(2)
    after = stage.pose("tiger")
    assert (stage.person.holding, abs(after.yaw), after.x) == (
        None,
        pytest.approx(180, abs=1),
        pytest.approx(before.x, abs=1),
    )


def test_in_3d_the_handle_leaves_the_plane_and_finds_it_again():
    stage = Stage()
    hovering(stage)
    stage.clicks("Pause the game", "View", "In 3D")
    for label in ("Depth", "Tumble"):
        knob = stage.find(label)
        drag(stage, label, (knob.x + 40, knob.y - 40))
    pose = stage.pose("tiger")
    assert min(pose.y, abs(pose.yaw), abs(pose.lean)) > 20
    stage.click("Upright")
    stage.wait(0.6)
    assert stage.pose("tiger")[3:] == pytest.approx((0, 0, 0), abs=1)


def test_a_key_leaves_the_handle_and_the_buttons_where_they_are():
    stage = Stage()
    hovering(stage)
    before = stage.labels
    stage.tap("q")
    assert stage.labels == before
    assert "Turn" in before


def test_a_drag_that_is_over_within_one_frame_still_arrives():
    stage = Stage()
    hovering(stage)
    stage.click("Put down")
    stage.wait(2)
    stage.point(*stage.app.camera.on_screen(stage.pose("tiger").position))
    stage.mouse("left", True)
    stage.point(*stage.app.camera.on_screen((-50, 0, 50)))
    stage.mouse("left", False)
    stage.wait(2.5)
    assert (stage.person.holding, stage.pose("tiger").x) == (None, pytest.approx(-50, abs=2))


def test_the_camera_the_overlay_and_leaving_need_no_key():
    stage = Stage()
    stage.click("Free play")
    for label in ("Pause the game", "View", "Zoom in", "Zoom in", "Zoom out", "Contacts"):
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
    stage.click()
    return stage.app.screen.duel.caller


def lift_and_drop(stage, side):
    stage.grab("goose", stage.app.screen.controls.people[side])
    stage.mouse("left", False)
    stage.wait(0.3)
    stage.clicks(*{"Put down"} & set(stage.labels))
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
    two.tap("backspace", "backspace")
    assert two.app.screen.duel.caller == 1


def test_the_focus_cannot_reach_a_stop_button(two):
    two.tap("tab", "tab", "enter", "tab", "space")
    assert two.app.screen.duel.caller is None
