from itertools import zip_longest

import sim
from benchmarks.fixtures.shapes import block
from sim.physics.engine import MOST_SHAPES
from sim.physics.world import World
from sim.scenario.runner import play
from sim.scenario.scenario import load

CRASH = {"step": [{"place": "tiger"}, {"place": "octopus", "angle": 40, "yaw": 20, "drop": 80}]}


def test_worlds_side_by_side_do_not_disturb_each_other():
    scenarios = [load(CRASH), load("first-tower"), load(CRASH | {"material": {"friction": 0.1}})]
    worlds = [World(scenario.material) for scenario in scenarios]
    list(zip_longest(*map(play, scenarios, worlds)))
    ends = [{placed.id: placed.pose for placed in world.layout()} for world in worlds]
    assert ends[:2] == [sim.run(CRASH).poses, sim.run("first-tower").poses]
    assert ends[2] != ends[0]


def test_an_engine_that_has_seen_many_shapes_gives_the_same_result():
    first = sim.run(CRASH).poses
    for width in range(MOST_SHAPES + 2):
        sim.run({"pieces": {"b": block(10 + width, 10)}, "step": [{"place": "b"}]})
    assert sim.run(CRASH).poses == first


def test_a_piece_can_fall_off_the_table():
    result = sim.run({"step": [{"place": "goose", "x": 340}, {"nudge": "goose", "speed": 1000}, {"nudge": "goose"}]})
    assert "The goose fell off the table." in [violation.message for violation in result.violations]
    assert result.poses["goose"].z < 0
    assert (result.at_rest, result.height, result.contacts) == (True, 0, ())


def test_a_piece_can_topple_forwards():
    result = sim.run({"step": [{"place": "goose"}, {"tilt": 20, "towards": "front"}, {"tilt": 0}]})
    assert [violation.rule for violation in result.violations] == ["narrow_side", "standing"]
    assert result.poses["goose"].y < -20


def test_settling_gives_up_and_says_so():
    steps = [{"place": "b"}, {"nudge": "b", "speed": 20}]
    result = sim.run({"pieces": {"b": block(40, 10)}, "material": {"friction": 0}, "patience": 3, "step": steps})
    assert not result.at_rest
    assert [violation.rule for violation in result.violations] == ["standing"]
    assert 59 < result.moved["b"] < 61


def test_what_stood_on_a_removed_piece_has_fallen():
    steps = [{"place": "b"}, {"place": "b", "id": "c"}, {"remove": "b"}]
    result = sim.run({"pieces": {"b": block(40, 10)}, "step": steps})
    assert [(violation.rule, violation.pieces) for violation in result.violations] == [("standing", ("c",))]


def test_pieces_touch_under_a_tenth_of_a_millimetre():
    def contacts(gap):
        start = [{"piece": "b", "z": 5}, {"piece": "b", "id": "c", "x": 40 + gap, "z": 5}]
        return sim.run({"pieces": {"b": block(40, 10)}, "start": start}).contacts

    assert ("b", "c") in contacts(0.08)
    assert ("b", "c") not in contacts(0.12)
