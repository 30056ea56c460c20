"""Players who sit close together, as they do in the window."""

import math
from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from benchmarks.fixtures.shapes import block, cut
from sim import Command
from sim.games.duel.side import HALF, LEFT, MIDDLE_MARGIN, RIGHT, Side
from sim.play.record import between, landings
from sim.referee.roll import Roll
from sim.stack.pose import Pose
from tests.games.duel.scripted import builds, duel_of, hold, idle


@pytest.mark.parametrize(("width", "height"), [(6, 6), (12, 100), (60, 40), (127, 30), (135, 30)])
@pytest.mark.parametrize("number", [LEFT, RIGHT])
def test_animals_of_any_size_wait_apart_within_reach_and_clear_of_the_tower(width, height, number):
    side = Side(number, [cut(name, block(width, height)) for name in "abcd"], Roll("?", "?"), close=True)
    layout = side.world.layout()
    side.world.close()
    plans = [shapely.MultiPoint(placed.corners[:, :2]).convex_hull for placed in layout]
    tower = shapely.box(side.spot - width / 2, -7, side.spot + width / 2, 7)
    assert not any(first.intersects(second) for first, second in combinations([tower, *plans], 2))
    assert all(round(abs(placed.pose.x), 6) >= MIDDLE_MARGIN for placed in layout)
    assert all(abs(placed.corners[:, 0]).max() <= HALF for placed in layout)


def test_a_tower_is_built_and_judged_as_ever():
    duel = duel_of(builds, close=True)
    assert duel.sides[LEFT].spot > -HALF / 4
    assert duel.finish().legal


@pytest.mark.parametrize(("velocity", "slides_on"), [((720, 0, 0), False), ((600, 360, 0), True)])
def test_an_animal_that_slides_over_the_middle_is_fetched_and_passes_through_none(velocity, slides_on):
    xs = []

    def pushes(view):
        left, right = duel.sides
        left.world.nudge("b", velocity)
        for command in idle(1.5):
            xs.append(view.poses["b"].x)
            assert set(right.world.overlaps(replace(left.world.placed("b"), id=""))) <= {"table"}
            yield command
        yield Command(stop=True)

    duel = duel_of(pushes, close=True)
    duel.finish()
    assert (sum(x > 0 for x in xs) > 2, xs[-1] < 0, len(duel.sides[LEFT].vanished)) == (slides_on, True, 1)


def test_a_track_tells_a_fall_from_a_hand_that_goes_down():
    def drops(view):
        for z in (200, 20, 106):
            yield from hold("a", Pose(view.spot, 0, z), 1)
        yield from idle(1)
        yield Command(stop=True)

    tracks = duel_of(drops, tracked=True).finish().tracks[LEFT]
    assert landings(tracks["a"])[0] == pytest.approx(3 + math.sqrt(2 * 100 / 9810), abs=0.03)
    assert landings(tracks["b"]) == []


def test_a_pose_between_two_turns_the_short_way_round():
    half_way = between(Pose(0, 0, 10, angle=170), Pose(20, 0, 30, angle=-150), 0.5)
    assert half_way == pytest.approx(Pose(10, 0, 20, angle=-170))
