import pytest

from sim import Command, Pose
from sim.games.free_play import FreePlay
from sim.stack.layout import Placed
from tests.games.duel.scripted import BRICKS

A, B, C, D = BRICKS


def rested(*layout):
    sandbox = FreePlay(layout)
    wait(sandbox, 1)
    assert sandbox.at_rest
    return sandbox


def wait(sandbox, seconds):
    for _ in range(60 * seconds):
        sandbox.tick(Command())


def test_a_steep_tilt_slides_a_brick_off_and_undo_brings_it_back():
    sandbox = rested(Placed("a", A, Pose(z=6)))
    sandbox.tilt(99)  # As far as it goes, 30°. Friction holds up to 24°.
    wait(sandbox, 7)
    assert sandbox.scene().layout == ()
    sandbox.undo()
    (placed,) = sandbox.scene().layout
    assert placed.pose.position == pytest.approx((0, 0, 6), abs=0.1)
    assert sandbox.world.table.tilt == (0, 0)
