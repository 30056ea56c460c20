import pytest

from sim import Command, Pose, TeeterError
from sim.games.free_play import Sandbox
from sim.physics.moves import finish
from sim.stack.layout import Placed
from tests.games.duel.scripted import BRICKS

A, B, C, D = BRICKS


def rested(*layout):
    sandbox = Sandbox(layout)
    wait(sandbox, 1)
    assert sandbox.at_rest
    return sandbox


def wait(sandbox, seconds):
    for _ in range(60 * seconds):
        sandbox.tick(Command())


def test_a_hint_is_for_the_held_animal_or_else_for_one_not_yet_used():
    sandbox = rested(Placed("a", A, Pose(x=50, z=6)))
    hint = finish(sandbox.hint(BRICKS))
    assert hint.piece == B
    assert hint.bottom == pytest.approx(12, abs=0.1)
    assert abs(hint.pose.x - 50) < 15
    sandbox.tick(Command(sandbox.add(D)))
    assert finish(sandbox.hint(BRICKS)).piece == D


def test_a_hint_says_why_there_is_none():
    with pytest.raises(TeeterError, match="flat side"):
        finish(rested(Placed("a", A, Pose(z=10, lean=90))).hint(BRICKS))
    with pytest.raises(TeeterError, match="face you"):
        finish(rested(Placed("a", A, Pose(z=6, yaw=45))).hint(BRICKS))


def test_a_steep_tilt_slides_a_brick_off_and_undo_brings_it_back():
    sandbox = rested(Placed("a", A, Pose(z=6)))
    sandbox.tilt(99)  # As far as it goes, 30°. Friction holds up to 24°.
    wait(sandbox, 7)
    assert sandbox.scene().layout == ()
    sandbox.undo()
    (placed,) = sandbox.scene().layout
    assert placed.pose.position == pytest.approx((0, 0, 6), abs=0.1)
    assert sandbox.world.table.tilt == (0, 0)
