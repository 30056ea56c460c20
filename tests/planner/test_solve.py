from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
import shapely
from shapely.affinity import affine_transform, translate

import sim
from benchmarks.fixtures.shapes import LABELLED, block, cut, random_table
from sim.physics.moves import finish
from sim.pieces.animals import ANIMALS, animal
from sim.planner.perches import perches
from sim.planner.search import search
from sim.scenario import write
from sim.stack.layout import Placed
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.balance import analyse


def piece_set(tmp_path, tables):
    write.save({"pieces": tables}, tmp_path / "set.toml")
    return tmp_path / "set.toml"


def lasts(plan):
    result = sim.run(plan.scenario | {"step": [*plan.scenario["step"], {"wait": 10}]})
    return result.legal and result.order == plan.order


@pytest.mark.parametrize("seed", range(6))
def test_rest_poses_are_exact_and_reachable_from_above(seed):
    base, piece = Placed("base", animal(ANIMALS[seed % 4]), Pose(z=50)), cut("odd", random_table(seed))
    found, below = perches(piece, base, [], 0, 0.45), translate(base.piece.outline, 0, 50)
    poses = [Pose(*row) for row in found.poses[found.forgiveness > 0.05]]
    assert {pose.yaw for pose in poses} == {0, 180}
    for pose in poses[::5]:
        above = affine_transform(piece.outline, [*pose.rotation[::2, ::2].ravel(), pose.x, pose.z])
        for side in (-99, 99):
            assert (above & shapely.box(pose.x, 0, pose.x + side, 200)).distance(below) < 0.01
        assert not any(translate(above, 0, lift).intersects(below.buffer(-0.02)) for lift in np.arange(0, 40, 0.5))


@pytest.mark.parametrize("order", list(permutations(ANIMALS))[::5], ids="-".join)
def test_an_order_is_solved_and_lasts(order):
    plan = sim.solve(order)
    assert plan.order == order
    assert plan.tilt_margin > 0
    assert lasts(plan)


def test_the_reference_shapes_are_solved_too(tmp_path):
    """The benchmark `planner` tries all 24 orders, of these and of the animals."""
    pieces = piece_set(tmp_path, LABELLED["pieces"])
    plans = [sim.solve(order, pieces=pieces) for order in list(permutations(LABELLED["pieces"]))[::5]]
    assert all(plan and sim.run(plan.scenario).legal for plan in plans)


def test_a_roll_with_odd_shapes(tmp_path):
    pieces = piece_set(tmp_path, {f"odd {number}": random_table(number) for number in range(4)})
    plan = sim.solve(bottom="Odd 2", top="odd 2", pieces=pieces)
    assert "odd 2" in (plan.order[0], plan.order[-1])
    plan.save(tmp_path / "plan.toml")
    pieces.unlink()
    assert sim.run(tmp_path / "plan.toml").legal


@pytest.mark.parametrize("begun", [0, 2])
@pytest.mark.parametrize(
    ("key", "values"), [("density", [700, 700, 100, 11000]), ("friction", [0.05, 0.1, 0.05, 0.45])]
)
def test_towers_on_paper_balance_with_each_pieces_own_material(key, values, begun):
    order = [(name, replace(animal(name), **{key: value})) for name, value in zip(ANIMALS, values, strict=True)]
    standing = finish(search([order[:2]], Material(), 1))[0].layout[:begun]
    towers = finish(search([order], Material(), 30, standing=standing, tallest=True))
    assert towers
    assert all(analyse(tower.layout, Material()).balanced for tower in towers)


def test_a_plan_uses_the_grip_of_rubber_on_a_slippery_table(tmp_path):
    wedge = {"outline": [[0, 0], [60, 0], [30, 15]], "friction": 1}
    pieces = piece_set(tmp_path, {"wedge": wedge, "brick": block(12, 8) | {"friction": 1}})
    plan = sim.solve(["wedge", "brick"], pieces=pieces, friction=0.2)
    assert plan.poses["brick"].z > 8
    assert lasts(plan)


def test_the_tallest_stands_blocks_on_end(tmp_path):
    pieces = piece_set(tmp_path, {"brick": block(45, 20)})
    assert sim.solve(["brick"] * 3, pieces=pieces).height == pytest.approx(60, abs=0.1)
    assert sim.solve(["brick"] * 3, pieces=pieces, tallest=True).height >= 134.9


def test_it_goes_on_from_a_tower_as_it_stands():
    begun = sim.run(
        {"step": [{"place": "tiger", "x": 80, "y": 30, "yaw": 180}, {"place": "squirrel", "on": "tiger", "x": -10}]}
    )
    plan = sim.solve(top="octopus", tower=begun)
    assert plan.order == ("tiger", "squirrel", "goose", "octopus")
    assert plan.poses["squirrel"].position == pytest.approx(begun.poses["squirrel"].position, abs=0.3)
    assert lasts(plan)
    assert sim.solve(bottom="goose", tower=begun) is None
    with pytest.raises(sim.TeeterError, match="flat side"):
        sim.solve(tower=sim.run("narrow-side-illegal"))


def test_a_begun_tower_keeps_its_roll():
    begun = sim.run({"roll": {"top": "squirrel"}, "step": [{"place": "tiger"}]})
    assert sim.solve(tower=begun).order[-1] == "squirrel"
