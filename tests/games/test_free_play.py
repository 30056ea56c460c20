import pytest

from sim import Command, Pose
from sim.games.free_play import FreePlay
from sim.stack.layout import Placed
from tests.games.duel.scripted import BRICKS

A, B, C, D = BRICKS


def rested(*layout):
    game = FreePlay(layout)
    wait(game, 1)
    assert game.at_rest
    return game


def wait(game, seconds):
    for _ in range(60 * seconds):
        game.tick(Command())


def test_a_steep_tilt_slides_a_brick_off_and_undo_brings_it_back():
    game = rested(Placed("a", A, Pose(z=6)))
    game.tilt(99)  # As far as it goes, 30°. Friction holds up to 24°.
    wait(game, 7)
    assert game.scene().layout == ()
    game.undo()
    (placed,) = game.scene().layout
    assert placed.pose.position == pytest.approx((0, 0, 6), abs=0.1)
    assert game.world.table.tilt == (0, 0)
