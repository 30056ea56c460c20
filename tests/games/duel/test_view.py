"""What a bot sees is true, and is all that our own bots need."""

import numpy as np
import pytest
from shapely import LinearRing

import sim
from benchmarks.fixtures.shapes import cut
from sim.games.duel.bot import LEVELS, DuelBot
from sim.games.duel.duel import Duel, Terms
from sim.games.duel.side import four_pieces
from sim.stack.material import Material
from tests.games.duel.scripted import BRICKS, duel_of, hold, put, scripted, waits

# Three squares of 12 mm, whose centres average (10, 10).
ELL = {"outline": [[0, 0], [0, 24], [12, 24], [12, 12], [24, 12], [24, 0]], "thickness": 9}
FRAME = {
    "outline": [[0, 0], [30, 0], [30, 20], [0, 20]],
    "holes": [[[10, 5], [20, 5], [20, 15], [10, 15]]],
    "thickness": 11,
}


def view_of(pieces, **terms):
    players = [scripted(waits)(), scripted(waits)()]
    return Duel(players, (0, 1), Terms(pieces, **terms), np.random.default_rng(0)).views[0]


def test_shapes_are_as_drawn_and_count_from_the_centre_of_mass():
    view = view_of((cut("ell", ELL), cut("frame", FRAME), *BRICKS[:2]), material=Material(friction=0.3))
    assert sorted(view.outlines["ell"]) == sorted((x - 10, z - 10) for x, z in ELL["outline"])
    assert all(LinearRing(outline).is_ccw for outline in view.outlines.values())
    (hole,) = view.holes["frame"]
    assert sorted(hole) == [(-5, -5), (-5, 5), (5, -5), (5, 5)]
    assert not LinearRing(hole).is_ccw
    assert view.holes["ell"] == ()
    assert view.thicknesses == {"ell": 9, "frame": 11, "a": 20, "b": 20}
    assert view.friction == 0.3


def test_outlines_and_poses_put_each_animal_on_the_table_at_a_home():
    view = view_of(four_pieces(None))
    for animal, pose in view.poses.items():
        turn = np.radians(pose.angle)
        lowest = min(pose.z + x * np.sin(turn) + z * np.cos(turn) for x, z in view.outlines[animal])
        assert lowest == pytest.approx(0, abs=1e-6)
    assert np.allclose([(pose.x, pose.y) for pose in view.poses.values()], view.homes)


def test_a_bot_cannot_change_the_game_through_what_it_is_given():
    view = view_of(BRICKS)
    for name in ("outlines", "holes", "thicknesses", "poses", "rival_poses"):
        getattr(view, name).clear()
        assert sorted(getattr(view, name)) == list("abcd")


def test_clearance_and_touches_show_a_brick_over_another_and_then_on_it():
    def stacks(view):
        yield from put(view, "a")
        yield from hold("b", view.poses["b"]._replace(z=70), 0.25)
        yield from hold("b", sim.Pose(x=view.spot, z=70), 1)
        assert view.clearance("B") == pytest.approx(70 - 6 - 12, abs=0.1)
        assert not any("b" in (touch.first, touch.second) for touch in view.touches())
        with pytest.raises(sim.TeeterError, match="no animal 'zebra'"):
            view.clearance("zebra")
        yield from put(view, "b")
        yield sim.Command(stop=True)

    duel = duel_of(stacks)
    assert duel.finish().caller == 0
    heights = {(touch.first, touch.second): touch.point[2] for touch in duel.views[0].touches()}
    expected = {("table", "a"): 0, ("a", "b"): 12, ("table", "c"): 0, ("table", "d"): 0}
    assert heights == pytest.approx(expected, abs=0.1)


def test_our_bots_need_only_what_is_public():
    class PublicOnly:
        def __init__(self, view):
            self.view = view

        def __getattr__(self, name):
            assert not name.startswith("_")
            return getattr(self.view, name)

    def plays(view):
        bot = DuelBot(LEVELS["hard"], BRICKS)
        while True:
            yield bot.command(PublicOnly(view))

    assert duel_of(plays).finish().legal
