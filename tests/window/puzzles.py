"""Playing puzzles in the window with the mouse, as a child who follows the hints would."""

import numpy as np

from sim.games.puzzles.collection import entry
from sim.games.puzzles.game import Phase
from sim.games.puzzles.puzzle import open_puzzle
from sim.physics.moves import finish
from sim.play.hints import Press
from sim.window.games.puzzles.gallery import puzzle_screen

BUTTONS = {Press.UNDO: "Undo", Press.AGAIN: "Again"}


def show(stage, path):
    stage.app.show(puzzle_screen(stage.app, entry(path), finish(open_puzzle(path))))
    stage.wait(0.4)
    return stage.app.screen


def wait_until(stage, is_so, seconds=40):
    for _ in range(30 * seconds):
        if is_so():
            return
        stage.run_frame()
    raise AssertionError(f"It never came: {stage.words}")


def carry_to(stage, x, z):
    """What the mouse has, and then put it down. It goes by the same point, whatever the piece's depth."""
    person = stage.person
    for _ in range(3):
        if not person.holding:
            return  # It is in the basket.
        pose = stage.pose(person.holding)
        if person.pointer_offset is None:
            stage.grab(person.holding)
        stage.point(*stage.app.camera.on_screen(np.array([x, pose.y, z]) - person.pointer_offset * (1, 0, 1)))
        stage.wait(0.4 + np.hypot(x - pose.x, z - pose.z) / 200)
    stage.click()
    wait_until(stage, lambda: not person.busy)
    stage.wait(0.1)


def place(stage, name, x, z):
    stage.click(name)
    carry_to(stage, x, z)
    wait_until(stage, lambda: stage.app.screen.game.at_rest)


def follow_hints(stage, most=12, error=0):
    """Until it is won. Gives the hints that were followed; the mouse misses each target by `error` (mm)."""
    screen = stage.app.screen
    followed = []
    while not stage.person.assistant.wants_hints or stage.person.assistant.only_shows:
        stage.click("Hint")
    while True:
        wait_until(stage, lambda: screen.person.assistant.advice or screen.game.phase is Phase.WON)
        if screen.game.phase is Phase.WON:
            return followed
        assert len(followed) < most, f"The hints go on and on: {followed}"
        if isinstance(go_back := screen.person.assistant.advice, Press):
            followed.append(BUTTONS[go_back])
            stage.click(BUTTONS[go_back])
            continue
        target = screen.person.assistant.hint.target
        followed.append(target.id)
        if target.id in stage.person.world:
            stage.grab(target.id)
            stage.mouse("left", False)
        else:
            stage.click(target.piece.name)
        carry_to(stage, target.pose.x + error, target.pose.z + 6)
