"""The first lesson, played by doing only what it shows."""

import re

import pytest

from sim.games.lesson import Phase
from sim.referee.rules import judge
from sim.window.games.lesson import DICE_TIME, Step
from sim.window.input.actions import Action
from sim.window.menus.main import MainMenu
from tests.window.stage import Stage

KEYS = {
    Action.TAKE: "space",
    Action.STOP: "b",
    Action.UP: "w",
    Action.LEFT: "a",
    Action.DOWN: "s",
    Action.RIGHT: "d",
    Action.ANTICLOCKWISE: "q",
    Action.CLOCKWISE: "e",
    Action.FLIP: "f",
}


def drag_the_next_animal(stage):
    """With one button, and no wheel. Gives the knobs that the finger has tapped."""
    target = stage.app.screen.lesson.target
    tapped = []
    while knob := tapped_knob(stage):
        tapped.append(knob)
        stage.click(knob)
        stage.wait(0.7)
    stage.grab(target.id)
    stage.drag_to(target.pose.x + 10, target.pose.z + 30)
    stage.mouse("left", False)
    stage.wait(2.5)
    return tapped


def tapped_knob(stage):
    picture = stage.app.picture()
    (finger,) = [sprite for sprite in picture.sprites if sprite.arguments[0] == "finger"]
    tip = (finger.x / stage.app.scale - 14, finger.y / stage.app.scale - 42)
    return next((each.label for each in picture.buttons if each.covers(*tip) and each.label in ("Turn", "Flip")), None)


@pytest.mark.slow
def test_with_the_mouse_it_ends_in_a_legal_tower_with_one_animal_on_its_tail_and_one_on_its_back(stage):
    stage.click("Learn")
    lesson = stage.app.screen.lesson
    stage.wait(DICE_TIME)
    for done, taps in enumerate([[], ["Turn"] * 2, [], ["Flip", *["Turn"] * 4]]):
        assert lesson.done == done
        assert not re.search("[a-z]{4}", stage.words), "No words."
        assert drag_the_next_animal(stage) == taps
    stage.click("STOP!")
    stage.wait(2.2)
    assert lesson.phase is Phase.WON
    assert judge(lesson.world.scene()).legal
    assert abs(stage.pose("squirrel").angle) == pytest.approx(90, abs=20)
    assert abs(stage.pose("goose").angle) == pytest.approx(180, abs=20)
    assert stage.app.preferences.lesson_seen
    stage.click("Again")
    assert stage.app.screen.lesson.done == 0


def test_pressing_the_key_that_is_shown_gets_to_the_end():
    stage = Stage()
    stage.click("Learn")
    screen = stage.app.screen
    for _ in range(400):
        if screen.cue:
            stage.tap(KEYS[screen.cue.action], seconds=0.15)
        elif screen.has_hands:
            stage.wait(0.2)
    assert screen.lesson.phase is Phase.WON


def test_an_animal_that_is_put_elsewhere_does_not_count_and_skip_leaves():
    stage = Stage()
    stage.click("Learn")
    stage.wait(DICE_TIME + 1)
    stage.grab("tiger")
    stage.drag_to(90, 40)
    stage.mouse("left", False)
    stage.wait(3)
    assert stage.app.screen.lesson.done == 0
    assert stage.app.screen.cue.step is Step.TAKE
    stage.click("Skip")
    assert isinstance(stage.app.screen, MainMenu)
    assert stage.app.preferences.lesson_seen
