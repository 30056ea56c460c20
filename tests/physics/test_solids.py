"""Solids against mechanics on paper."""

import math
from pathlib import Path

import pytest
import trimesh

import sim
from meshes.toys import PROFILES, TOYS, turned
from sim.pieces.sets import read_set

GRAVITY = 9810


def on_a_slope(table, tilt, *, towards="right", **pose):
    steps = [{"place": "p", **pose}, {"tilt": tilt, "towards": towards}, {"wait": 1}]
    return sim.run({"pieces": {"p": table}, "material": {"friction": 0.8}, "step": steps, "patience": 1})


@pytest.mark.parametrize("yaw", [0, 20, 45, 65])
def test_a_turned_box_tips_over_its_long_side(yaw):
    box = {"box": [16, 60, 70]}
    limit = math.degrees(math.atan(16 / 70 / math.cos(math.radians(yaw))))
    assert on_a_slope(box, limit - 0.5, yaw=yaw).moved["p"] < 0.1

    with sim.World({"pieces": {"p": box}, "material": {"friction": 0.8}}) as world:
        world.place("p", yaw=yaw)
        world.settle()
        world.tilt(limit + 0.5)
        while world.poses["p"].x < 3 and world.seconds < 10:
            world.step()
        x, y, _ = world.poses["p"].position
    assert x >= 3
    assert math.degrees(math.atan2(y, x)) == pytest.approx(yaw, abs=0.5)


@pytest.mark.parametrize("towards", ["right", "back"])
@pytest.mark.parametrize("yaw", [0, 11, 34])
@pytest.mark.parametrize(("diameter", "height"), [(20, 50), pytest.param(12, 70, marks=pytest.mark.slow)])
def test_a_cylinder_tips_within_half_a_degree(diameter, height, yaw, towards):
    log = {"cylinder": [diameter, height]}
    limit = math.degrees(math.atan(diameter / height))
    assert on_a_slope(log, limit - 0.5, towards=towards, yaw=yaw).moved["p"] < 0.1
    assert on_a_slope(log, limit + 0.5, towards=towards, yaw=yaw).moved["p"] > 10


@pytest.mark.parametrize("slope", [3, 15, 30])
@pytest.mark.parametrize("diameter", [12, 50])
def test_a_ball_rolls_at_five_sevenths(diameter, slope):
    with sim.World({"pieces": {"p": {"sphere": diameter}}}) as world:
        world.tilt(slope)
        world.place("p", x=-300)
        world.step(0.1)
        before = world.velocities["p"][0]
        world.step(0.2)
        after = world.velocities["p"][0]
    assert (after - before) / 0.2 == pytest.approx(5 / 7 * GRAVITY * math.sin(math.radians(slope)), rel=0.03)


@pytest.mark.parametrize(("x", "y"), [(0, 0), (3, -2), (-1, 4)])
def test_a_ball_rests_on_the_floor_of_a_cup(x, y):
    result = sim.run({"use": ["toys"], "step": [{"place": "cup"}, {"place": "ball", "x": x, "y": y}, {"wait": 2}]})
    assert result.at_rest
    assert result.poses["ball"].z == pytest.approx(3 + 11, abs=0.05)
    assert result.moved["ball"] < 0.5


@pytest.mark.slow
def test_cups_nest_within_15_percent_at_a_fit_of_a_fifth(tmp_path):
    # The inner wall is 2.5 mm from the outer, and both lean out by 1 in 5.
    profile = [(0, 0), (15, 0), (23, 40), (20.5, 40), (13, 2.5), (0, 2.5)]
    trimesh.creation.revolve(profile, sections=48).export(tmp_path / "cup.stl")
    cup = {"mesh": str(tmp_path / "cup.stl"), "unit": "mm", "fit": 0.2}
    result = sim.run({"pieces": {"cup": cup}, "step": [{"place": "cup"}, {"place": "cup", "id": "inner", "yaw": 30}]})
    assert result.at_rest
    assert result.poses["inner"].z - result.poses["cup"].z == pytest.approx(2.5 * 5, rel=0.15)


@pytest.mark.parametrize(("error", "slides"), [(-0.5, False), (0.5, True)])
def test_a_pair_has_the_geometric_mean_of_its_frictions(error, slides):
    limit = math.degrees(math.atan(math.sqrt(0.2 * 0.8)))
    assert (on_a_slope({"box": [40, 40, 10], "friction": 0.2}, limit + error).moved["p"] > 1) == slides


@pytest.mark.parametrize(("density", "holds"), [(710, False), (7800, True)])
def test_a_dense_piece_is_a_better_counterweight(density, holds):
    """The plank's moment about the edge is 142 g mm. The cube's is 21 if of wood, and 234 if of steel."""
    pieces = {"ledge": {"box": [100, 40, 30]}, "plank": {"box": [100, 20, 10]}}
    pieces["cube"] = {"box": [10, 10, 10], "density": density}
    start = [
        {"piece": "ledge", "x": -50, "z": 15, "fixed": True},
        {"piece": "plank", "x": 10, "z": 35},
        {"piece": "cube", "x": -30, "z": 45},
    ]
    assert (sim.run({"pieces": pieces, "start": start}).moved["plank"] < 0.1) == holds


def test_a_fixed_piece_stays_in_the_air_and_is_part_of_the_table():
    shelf = {"piece": "block", "id": "shelf", "z": 60, "fixed": True}
    result = sim.run({"use": ["toys"], "start": [shelf], "step": [{"place": "tiger"}]})
    assert result.poses["shelf"].z == pytest.approx(60)
    assert result.poses["tiger"].z > 67
    assert (result.legal, result.order) == (True, ("tiger",))


@pytest.mark.parametrize(
    ("piece", "lean", "legal"),
    [("ring", 0, False), ("ring", 90, True), ("cup", 0, True), ("ball", 0, True), ("log", 0, True)],
)
def test_only_a_clearly_flat_solid_has_a_narrow_side(piece, lean, legal):
    scenario = {"use": ["toys"], "rules": ["narrow_side"], "step": [{"place": piece, "lean": lean}], "patience": 0.3}
    assert sim.run(scenario).legal == legal


def test_only_the_chosen_rules_are_judged():
    side_by_side = {"step": [{"place": "tiger", "lean": 90}, {"place": "goose", "x": 100}]}
    assert [each.rule for each in sim.run(side_by_side).violations] == ["narrow_side", "one_by_one"]
    assert [each.rule for each in sim.run(side_by_side | {"rules": ["one_by_one"]}).violations] == ["one_by_one"]
    assert sim.run(side_by_side | {"rules": ["standing"]}).legal


def test_the_packed_toys_are_fresh():
    toys = {piece.name: piece for piece in read_set(Path("toys"))}
    assert {name: toy.colour for name, toy in toys.items()} == {name: keys["colour"] for name, keys in TOYS.items()}
    for name in PROFILES:
        assert toys[name].volume == pytest.approx(turned(name).volume), "Run `make meshes`."


def test_a_file_called_toys_wins_over_ours(teeter, tmp_path):
    assert "cone:" in teeter("piece", "info", "toys", "cone")[1]
    (tmp_path / "toys").write_text("[pieces.die]\nbox = [16, 16, 16]\n")
    assert teeter("piece", "info", "toys")[1].startswith("die:")
