import math
import tomllib
from itertools import islice

import numpy as np
import pytest
import shapely

import sim
from benchmarks.fixtures.shapes import LABELLED, block, labelled_scenario
from benchmarks.fixtures.towers import random_towers, stands_for, starting
from sim.files.catalogue import bundled
from sim.scenario.scenario import load
from sim.stack.material import Material
from sim.statics.balance import analyse
from sim.statics.plane import kinds_of, poses_of
from sim.statics.verdicts import verdicts


def atan(ratio):
    return pytest.approx(math.degrees(math.atan(ratio)), abs=0.01)


def scenario(*entries, friction=0.45):
    """From (table, x, z) or (table, x, z, more keys). The ids are a, b, c and so on."""
    ids = "abcdefgh"
    start = [{"piece": id, "x": x, "z": z, **dict(*more)} for id, (_, x, z, *more) in zip(ids, entries, strict=False)]
    pieces = {id: entry[0] for id, entry in zip(ids, entries, strict=False)}
    return {"pieces": pieces, "start": start, "material": {"friction": friction}}


def balance(*entries, **more):
    return sim.balance(scenario(*entries, **more))


def stand(layouts, friction):
    pieces, kind = kinds_of([placed for layout in layouts for placed in layout])
    poses = np.array([poses_of(layout) for layout in layouts])
    return verdicts(pieces, kind.reshape(len(layouts), -1), poses, friction).tolist()


def balanced(layout, friction):
    return analyse(layout, Material(friction=friction)).balanced


def test_labelled_towers_by_both_paths():
    layouts = [load(labelled_scenario(tower)).start for tower in LABELLED["towers"]]
    labels = [tower["label"] == "stands" for tower in LABELLED["towers"]]
    assert stand(layouts, 0.45) == labels
    assert [balanced(layout, 0.45) for layout in layouts] == labels


@pytest.mark.parametrize(
    ("size", "friction", "ratio", "fails", "towards"),
    [
        ((40, 10, 40), 0.3, 0.3, "slides", "right"),
        ((20, 80, 40), 0.45, 20 / 80, "tips", "right"),
        ((40, 80, 14), 0.45, 14 / 80, "tips", "front"),
        ((40, 10, 40), 0, 0, "slides", "right"),
    ],
)
def test_one_block(size, friction, ratio, fails, towards):
    answer = balance((block(*size), 0, size[1] / 2), friction=friction)
    assert (answer.balanced, answer.tilt_margin) == (True, atan(ratio))
    assert answer.weakest == ("table", "a", fails)
    assert answer.to_dict()["towards"] == towards


@pytest.mark.parametrize("turn", [{}, {"yaw": 180}, {"angle": 180}, {"lean": 180}])
def test_an_overhanging_block_is_the_weak_joint(turn):
    answer = balance((block(60, 10, 60), 0, 5), (block(20, 40, 30), -28, 30, turn))
    assert answer.margins == {"left": atan(2 / 20), "right": atan(0.45), "front": atan(0.45), "back": atan(0.45)}
    assert answer.weakest == ("a", "b", "tips")


@pytest.mark.parametrize(("inside", "holds"), [(0.1, True), (-0.1, False)])
def test_a_crumb_counts_as_much_as_a_boulder(inside, holds):
    answer = balance((block(300, 300, 300), 0, 150), (block(1, 1, 1), 150 - inside, 300.5))
    assert (answer.balanced, answer.weakest) == (holds, ("a", "b", "tips"))
    assert answer.tilt_margin == atan(max(0, inside) / 0.5)


def test_a_block_set_back_tips_backwards_or_does_not_balance():
    base = (block(60, 10, 20), 0, 5)
    assert balance(base, (block(40, 40, 20), 0, 30, {"y": 8})).margins["back"] == atan(2 / 20)
    assert not balance(base, (block(40, 40, 20), 0, 30, {"y": 11})).balanced


def test_a_block_on_a_slope_keeps_what_is_left_of_its_friction():
    slope = math.radians(15)
    wedge = {"outline": [[0, 0], [120, 0], [120, 120 * math.tan(slope)]], "thickness": 100}
    rise = 60 * math.tan(slope)
    on_slope = (60 - 2.5 * math.sin(slope), rise + 2.5 * math.cos(slope), {"angle": 15})
    answer = balance((wedge, 80, 2 * rise / 3), (block(30, 5, 30), *on_slope))
    assert answer.tilt_margin == pytest.approx(math.degrees(math.atan(0.45)) - 15, abs=0.01)
    assert answer.weakest == ("a", "b", "slides")


@pytest.mark.parametrize(("overhang", "holds"), [(39.9, True), (40.1, False)])
def test_three_blocks_overhang_by_one_length(overhang, holds):
    brick, out = block(40, 10), overhang - 40
    entries = [(block(100, 10), -50, 5), (brick, out, 15), (brick, out - 20, 25), (brick, out + 20, 25)]
    entries[3] = (brick, out + 19.99, 25)  # Just inside its own edge, so that only the whole can tip.
    assert balance(*entries).balanced == holds
    assert stand([load(scenario(*entries)).start], 0.45) == [holds]


@pytest.mark.parametrize(("angle", "holds"), [(41, True), (42.5, False)])
def test_a_ladder_needs_friction_at_both_ends(angle, holds):
    """A thin ladder slips once it is further from upright than 2 atan(friction): 41.6° here."""
    lean, friction = math.radians(angle), 0.38
    needle = {"outline": [[0, -100], [1, 0], [0, 100], [-1, 0]], "thickness": 50}
    ladder = (needle, -100 * math.sin(lean), 100 * math.cos(lean), {"angle": -angle})
    assert balance((block(200, 200, 200), 100, 100), ladder, friction=friction).balanced == holds


def test_a_bridge_shares_its_weight_between_its_piers():
    pier = block(10, 30)
    statics = balance((pier, -30, 15), (pier, 30, 15), (block(80, 10), 0, 35))
    on_table = sum(force.grams[2] for force in statics.forces if force.lower == "table")
    assert on_table == pytest.approx((2 * 300 + 800) * 20 * 710e-6)
    assert set(map(tuple, statics.to_dict()["contacts"])) == {("table", "a"), ("table", "b"), ("a", "c"), ("b", "c")}


def test_a_wall_tips_backwards_as_one():
    """Its bricks touch on all sides, so the program has many ways to hold them."""
    start = [
        {"piece": "brick", "id": f"{row} {column}", "x": 40 * column + 10 * (row % 2), "z": 15 * row + 7.5}
        for row in range(5)
        for column in range(4)
    ]
    answer = sim.balance({"pieces": {"brick": block(40, 15, 20)}, "start": start})
    assert answer.margins["back"] == atan(20 / 75)
    assert answer.margins["right"] == atan(0.45)


def test_the_lower_piece_is_the_one_that_bears_the_other():
    frame = block(60, 60, 40) | {"holes": [[[10, 10], [50, 10], [50, 50], [10, 50]]]}
    answer = balance((block(10, 35, 40), 0, 27.5), (frame, 0, 30))
    assert (answer.weakest, answer.tilt_margin) == (("b", "a", "tips"), atan(10 / 35))
    assert all(force.grams[2] > 0 for force in answer.forces)


def test_a_piece_on_one_corner_tips_there():
    spike = {"outline": [[0, 0], [18, 30], [6, 30]], "thickness": 20}
    assert balance((block(60, 10), 0, 5), (spike, 8, 30)).weakest == ("a", "b", "tips")


def test_a_block_between_walls_drops_unless_they_lean_on_it():
    wall, between = block(40, 60), (block(20, 10), 0, 55)
    slot = {"outline": [[-50, 0], [50, 0], [50, 60], [10, 60], [10, 10], [-10, 10], [-10, 60], [-50, 60]]}
    for entries in ([between, (wall, -30, 30), (wall, 30, 30)], [between, (slot, 0, 29)]):
        assert balance(*entries).weakest == (None, "a", "falls")
        assert stand([load(scenario(*entries)).start], 0.45) == [False]
    # The centre of each arm is past its foot, so it leans inwards.
    arm = {"outline": [[0, 0], [15, 0], [60, 54], [60, 60], [45, 60], [0, 6]], "thickness": 100}
    assert balance(between, (arm, -40, 30), (arm, 40, 30, {"yaw": 180})).balanced


def test_a_hook_may_hang_past_the_edge_of_the_table():
    hook = {"outline": [[0, 0], [70, 0], [70, -20], [80, -20], [80, 10], [0, 10]], "thickness": 20}
    assert balance((hook, 340, 2)).balanced
    with pytest.raises(sim.TeeterError, match="inside the table"):
        balance((hook, 330, 2))


def test_a_tower_that_rests_on_a_twist_is_not_called_unbalanced():
    """The twist brings the back of the base 1.3 mm further right, where the block overhangs by 0.6 mm on paper."""
    steps = [{"place": "a", "yaw": -1.9}, {"place": "b", "x": 30.6, "y": 40}]
    tower = {"pieces": {"a": block(60, 10, 100), "b": block(20, 5, 10)}, "step": steps}
    assert sim.run(tower).legal
    answer = sim.balance(tower)
    assert (answer.balanced, answer.weakest) == (True, ("a", "b", "tips"))
    twist = math.radians(1.9)
    room = 30 - (30.6 * math.cos(twist) - 40 * math.sin(twist))
    assert answer.least_tilt == pytest.approx(math.degrees(math.atan(room / 2.5)), abs=0.5)
    with sim.World(tower) as world:
        world.place("a", yaw=-1.9)
        world.place("b", x=30.6, y=40)
        assert world.settle()
        assert world.balance().balanced


def test_a_piece_in_the_air_or_past_the_table_rests_on_nothing():
    for x, z in ((0, 6), (500, 5)):
        answer = balance((block(40, 10), x, z))
        assert (answer.balanced, answer.tilt_margin, answer.weakest) == (False, 0, (None, "a", "falls"))


@pytest.mark.parametrize("more", [{"lean": 90}, {"yaw": 30}, {"y": 25}])
def test_a_piece_out_of_the_plane_and_in_the_air_rests_on_nothing(more):
    assert balance((block(40, 10), 0, 5), (block(10, 10), 100, 30, more)).weakest == (None, "b", "falls")


def test_pieces_inside_one_another_are_refused():
    with pytest.raises(sim.TeeterError, match="'b' is inside 'a'"):
        balance((block(40, 10), 0, 5), (block(40, 10), 0, 14))


def test_the_margin_is_where_the_simulated_tower_falls():
    tower = tomllib.loads(bundled()["first-tower"].read_text())
    for side, margin in sim.balance(tower).margins.items():
        for error in (-1, 1):
            result = sim.run(tower | {"step": [*tower["step"], {"tilt": margin + error, "towards": side}]})
            assert (max(result.moved.values()) > 0.5) == (error > 0), side


def test_the_fast_path_agrees_with_the_program():
    layouts = list(islice(random_towers(1, odd=True, any_top=True), 100))
    answers = stand(layouts, 0.45)
    assert answers == [balanced(layout, 0.45) for layout in layouts]
    assert 10 < sum(answers) < 90


@pytest.mark.slow
def test_physics_agrees_on_fresh_towers():
    """The benchmark `agreement` tries many more."""
    material = Material()
    steady = islice((layout for layout in random_towers(2) if analyse(layout, material).tilt_margin >= 2), 50)
    assert sum(stands_for(2, starting(layout)) for layout in steady) >= 49


@pytest.mark.parametrize(("past", "holds"), [(-0.015, True), (0.015, False)])
def test_a_corner_that_has_just_missed_a_ledge_is_not_held_by_it(past, holds):
    """A stool has one sharp foot on the table. The other is on the top of a ramp, or a hair down its slope."""
    ramp = {"outline": [[-10, 0], [60, 0], [60, 20], [10, 20], [-10, 8]], "thickness": 20}
    toe = [10 - past, 20 - 0.6 * max(past, 0)]
    stool = {"outline": [[-40, 0], [-30, 30], [6, 30], toe, [14, 36], [-40, 36]], "thickness": 20}
    centres = [shapely.Polygon(table["outline"]).centroid for table in (ramp, stool)]
    entries = [(table, centre.x, centre.y) for table, centre in zip((ramp, stool), centres, strict=True)]
    assert balance(*entries, friction=0.05).balanced == holds
