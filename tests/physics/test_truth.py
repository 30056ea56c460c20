"""The world against mechanics on paper."""

import math

import numpy as np
import pytest
import shapely
from shapely.affinity import rotate, translate

import sim
from benchmarks.fixtures.shapes import LABELLED, block, cut, labelled_scenario, random_table
from benchmarks.fixtures.towers import stands_for
from sim.physics import moves
from sim.physics.world import World
from sim.pieces.animals import ANIMALS
from sim.scenario.runner import play
from sim.scenario.scenario import load
from sim.stack.layout import Placed
from sim.stack.material import Material
from sim.stack.pose import Pose


def after(table, *steps, **material):
    return sim.run({"pieces": {"b": table}, "material": material, "step": [{"place": "b"}, *steps]})


def test_labelled_towers():
    towers = LABELLED["towers"]
    right = sum(stands_for(2, labelled_scenario(tower)) == (tower["label"] == "stands") for tower in towers)
    assert right >= 99


@pytest.mark.parametrize("towards", ["right", "front"])
@pytest.mark.parametrize("friction", [0.25, 0.35, 0.45, 0.55, 0.65])
def test_a_block_slides_and_tips_within_half_a_degree(friction, towards):
    slender = 0.8 * friction
    for table, tangent in ((block(40, 10, 40), friction), (block(60 * slender, 60, 60 * slender), slender)):
        limit = math.degrees(math.atan(tangent))
        under, over = (
            after(table, {"tilt": limit + error, "towards": towards}, {"wait": 1}, friction=friction)
            for error in (-0.5, 0.5)
        )
        assert under.moved["b"] < 0.1
        assert over.moved["b"] > 10


@pytest.mark.parametrize("towards", ["right", "left"])
@pytest.mark.parametrize("name", ANIMALS)
def test_an_animal_slides_within_a_degree(name, towards):
    def moved(tilt):
        return sim.run(
            {"material": {"friction": 0.25}, "step": [{"place": name}, {"tilt": tilt, "towards": towards}]}
        ).moved[name]

    limit = math.degrees(math.atan(0.25))
    assert moved(limit - 1) < 0.1
    assert moved(limit + 1) > 10


def test_a_rocking_block_lands_on_time():
    scenario = load("rocking")
    with World(scenario.material) as world:
        world.add(*scenario.start)
        world.let_go(["block"], gently=False)
        angles = [(world.placed("block").pose.angle, world.time) for _ in moves.wait(world, 0.1)]
    (early, then), (late, now) = angles[-2:]
    assert early > 0 > late
    assert then + (now - then) * early / (early - late) == pytest.approx(0.0988, rel=0.03)


def test_the_first_tower_does_not_creep():
    scenario = load("first-tower")
    with World(scenario.material) as world:
        moves.finish(play(scenario, world))
        built = world.transforms()
        for _ in moves.wait(world, 30):
            assert all(math.dist(p.pose.position, built[p.id].position) < 0.2 for p in world.layout())


@pytest.mark.parametrize("count", [12, 20])
@pytest.mark.slow
def test_a_tall_stack_keeps_still_while_something_crashes_beside_it(count):
    steps = [{"place": "b", "id": f"b{n}", "x": n % 3 / 2} for n in range(count)]
    result = sim.run({"pieces": {"b": block(40, 10)}, "step": [*steps, {"place": "b", "x": 200, "drop": 300}]})
    assert result.at_rest
    assert result.height == pytest.approx(10 * count, abs=0.3)
    assert max(result.moved[step["id"]] for step in steps) < 0.5


@pytest.mark.parametrize("size", [(2, 1, 1), (1000, 250, 500)])
def test_the_smallest_and_largest_blocks_stack(size):
    result = after(block(*size), {"place": "b", "id": "c"}, {"wait": 1})
    assert result.legal
    assert result.height == pytest.approx(2 * size[1], abs=0.1)


def test_a_nudged_block_slides_as_far_as_friction_allows():
    result = after(block(40, 10, 40), {"nudge": "b", "speed": 600, "towards": "back"}, friction=0.3)
    assert result.poses["b"].y == pytest.approx(600**2 / (2 * 0.3 * 9810), rel=0.03)


@pytest.mark.parametrize("frequency", [4, 12])
def test_shaking_moves_a_block_only_past_the_friction_limit(frequency):
    limit = 0.45 * 9810 / (2 * math.pi * frequency) ** 2

    def slip(share):
        scenario = load({"pieces": {"b": block(40, 10)}, "step": [{"place": "b"}]})
        with World(scenario.material) as world:
            moves.finish(play(scenario, world))
            return max(abs(world.placed("b").pose.x) for _ in moves.shake(world, (share * limit, 0), frequency, 1))

    assert slip(0.9) < 0.01 * limit
    assert slip(1.3) > 0.05 * limit


@pytest.mark.parametrize("restitution", [0, 0.3, 0.6])
def test_a_bounce_keeps_its_share_of_speed(restitution):
    diamond = {"outline": [[0, -10], [10, 0], [0, 10], [-10, 0]], "thickness": 1}
    scenario = load(
        {"pieces": {"b": diamond}, "material": {"restitution": restitution}, "step": [{"place": "b", "drop": 100}]}
    )
    with World(scenario.material) as world:
        heights = [world.placed("b").pose.z - 10 for _ in play(scenario, world)]
    assert math.sqrt(max(0, *heights[9:]) / 100) == pytest.approx(restitution, abs=0.06)


@pytest.mark.parametrize("seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 24))])
def test_no_drop_passes_through_or_sticks(seed):
    rng = np.random.default_rng(seed)
    pieces = {"floor": block(400, 3, 400), "odd": random_table(seed), "chip": block(12, 3, 3)}
    lower, upper = rng.choice([*ANIMALS, "odd", "chip"], 2).tolist()
    turns = dict(
        zip(("angle", "lean", "yaw"), (rng.uniform(-180, 180, 3) * (1, seed % 2, seed % 2)).tolist(), strict=True)
    )
    drop = {"place": upper, "id": "upper", "x": rng.uniform(-10, 10), "drop": float(rng.choice([60, 150, 300, 300]))}
    scenario = load({"pieces": pieces, "step": [{"place": "floor"}, {"place": lower}, drop | turns]})
    with World(scenario.material) as world:
        deepest = min(gap for _ in play(scenario, world) for _, gap in world.gaps(1))
        assert deepest > -1
        assert min(gap for _, gap in world.gaps(1)) > -0.1
        for placed in world.layout()[1:]:
            assert placed.bottom > 2.9 or max(map(abs, placed.pose[:2])) > 170


@pytest.mark.parametrize("seed", range(30))
def test_a_piece_from_above_stops_at_its_first_touch(seed):
    rng = np.random.default_rng(seed)
    lower, upper = cut("lower", random_table(seed)), cut("upper", random_table(seed + 100))
    with World(Material()) as world:
        world.add(Placed("lower", lower, Pose(z=100)))
        pose = world.from_above(upper, Pose(x=rng.uniform(-8, 8), angle=rng.uniform(0, 360)))
    below, above = translate(lower.outline, 0, 100), rotate(upper.outline, pose.angle, origin=(0, 0))
    gaps = shapely.distance(below, [translate(above, pose.x, pose.z + lift) for lift in np.arange(0, 80, 0.25)])
    assert gaps[0] < 0.02
    assert not below.buffer(-0.1).intersects(translate(above, pose.x, pose.z))
    assert gaps[4:].min() > 0


def test_a_peg_slides_into_an_exact_slot():
    slot = {"outline": [[0, 0], [30, 0], [30, 20], [20, 20], [20, 5], [10, 5], [10, 20], [0, 20]]}
    result = sim.run({"pieces": {"slot": slot, "peg": block(10, 30)}, "step": [{"place": "slot"}, {"place": "peg"}]})
    assert result.height == pytest.approx(35, abs=0.05)
    assert result.moved["peg"] < 0.05


def test_a_hole_is_really_open():
    frame = block(40, 40) | {"holes": [[[5, 5], [35, 5], [35, 35], [5, 35]]]}
    start = [{"piece": "frame", "z": 20}, {"piece": "cube", "z": 25}]
    result = sim.run({"pieces": {"frame": frame, "cube": block(10, 10, 10)}, "start": start})
    assert result.poses["cube"].z == pytest.approx(10, abs=0.05)
