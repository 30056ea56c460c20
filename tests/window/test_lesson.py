"""The first lesson, played by doing only what it shows."""

import re

import pytest

from sim.games.lesson import Phase
from sim.referee.rules import judge
from sim.window.games.lesson import Step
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
}


def drag_the_next_animal(stage):
    screen = stage.app.screen
    target = screen.lesson.target
    stage.grab(target.id)
    stage.drag_to(target.pose.x + 10, target.pose.z + 30)
    for _ in range(12):
        if screen.cue.step is Step.TURN:
            stage.wheel(2 if screen.cue.action is Action.ANTICLOCKWISE else -2)
            stage.wait(0.1)
    stage.mouse("left", False)
    stage.wait(2.5)


@pytest.mark.slow
def test_with_the_mouse_it_ends_in_a_legal_tower_with_one_animal_on_its_tail_and_one_on_its_back(stage):
    stage.click("Learn")
    lesson = stage.app.screen.lesson
    for done in range(4):
        assert lesson.done == done
        assert not re.search("[a-z]{3}", stage.words), "No words."
        drag_the_next_animal(stage)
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
    stage.wait(0.5)
    stage.grab("tiger")
    stage.drag_to(90, 40)
    stage.mouse("left", False)
    stage.wait(3)
    assert stage.app.screen.lesson.done == 0
    assert stage.app.screen.cue.step is Step.TAKE
    stage.click("Skip")
    assert isinstance(stage.app.screen, MainMenu)
    assert stage.app.preferences.lesson_seen
