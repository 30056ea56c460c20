"""Piles that are hard on the solver: uneven masses, large and small pieces, no friction, fine curves, many pieces."""

import math
from pathlib import Path

import numpy as np
import pytest

import sim
from benchmarks.fixtures import blocks
from benchmarks.fixtures.blocks import Block
from benchmarks.fixtures.shapes import block, crossed_blocks, cut, wheel

TOWERS = sorted((Path(__file__).parents[1] / "data/towers").glob("*.toml"))


def after_waiting(scenario, seconds):
    with sim.World(scenario) as world:
        start = world.poses
        world.step(seconds)
        return max(math.dist(start[id].position, pose.position) for id, pose in world.poses.items())


def test_the_sum_of_moments_gives_the_textbook_margins():
    assert blocks.margin([Block(20, 80, 40, 0, 0)]) == pytest.approx(math.degrees(math.atan(20 / 80)))
    overhanging = [Block(60, 10, 60, 0, 0), Block(20, 40, 30, 32, 0)]
    assert blocks.margin(overhanging) == pytest.approx(-math.degrees(math.atan(2 / 20)))


@pytest.mark.parametrize("placed", [pytest.param(True, marks=pytest.mark.slow), False], ids=["placed", "started"])
@pytest.mark.parametrize("stable", [True, False], ids=["stable", "falling"])
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_random_towers_of_blocks_obey_a_sum_of_moments(seed, stable, placed):
    rng = np.random.default_rng([seed, stable, placed])
    for _ in range(20 if stable else 8):
        tower = blocks.random_tower(rng, stands=stable)
        result = sim.run(blocks.scenario(tower, placed=placed))
        assert (blocks.stands(result), result.warnings) == (stable, ()), tower


@pytest.mark.filterwarnings("ignore:.*ratio of masses")
@pytest.mark.parametrize(
    "path", [pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * ("heavy" in path.stem)) for path in TOWERS]
)
def test_hard_towers_stand_still(path):
    result = sim.run(path)
    assert result.legal
    assert max(result.moved.values()) < 0.2
    assert after_waiting(result.scenario, 2) < 0.1


@pytest.mark.parametrize("friction", [0, 0.001, 0.02])
@pytest.mark.slow
def test_slippery_bricks_stay_put_on_a_level_table_and_slide_on_a_tilted_one(friction):
    steps = [{"place": "b", "id": f"b{n}", "x": x, "y": x / 3} for n, x in enumerate((0, -7, 4, 9))]
    scenario = {"pieces": {"b": block(50, 12, 25)}, "material": {"friction": friction}}
    assert max(sim.run(scenario | {"step": [*steps, {"wait": 5}]}).moved.values()) < 0.1
    slid = sim.run(scenario | {"patience": 0.5, "step": [*steps, {"tilt": 2}]})
    assert min(slid.moved.values()) > 10
    # Gravity speeds them all up alike, so the stack stays a stack.
    assert [pose.z for pose in slid.poses.values()] == pytest.approx([6, 18, 30, 42], abs=0.2)


@pytest.mark.parametrize(("sides", "radius"), [(100, 20), (256, 20), (400, 20), (2000, 20), (400, 3), (720, 140)])
def test_a_fine_wheel_stays_on_a_level_table(sides, radius):
    result = sim.run({"pieces": {"wheel": wheel(sides, radius)}, "step": [{"place": "wheel"}, {"wait": 2}]})
    assert result.at_rest
    assert result.moved["wheel"] < 0.1


@pytest.mark.parametrize(("sides", "radius"), [(100, 20), (256, 20), (400, 20), (2000, 20), (400, 3), (720, 140)])
def test_nothing_holds_a_wheel_back_on_a_slope(sides, radius):
    with sim.World({"pieces": {"wheel": wheel(sides, radius)}}) as world:
        world.place("wheel")
        world.tilt(4)
        before = world.velocities["wheel"][0]
        world.step(0.3)
        gain = world.velocities["wheel"][0] - before
    assert gain / 0.3 == pytest.approx(2 / 3 * 9810 * math.sin(math.radians(4)), rel=0.1)


def test_54_crossed_blocks_stand():
    result = sim.run(crossed_blocks(18))
    assert result.at_rest
    assert max(result.moved.values()) < 0.1


def test_the_parts_of_a_detailed_outline_are_small():
    """Long slivers would each be near all the others, and the engine would test every pair."""
    turns = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
    rim = 20 + 0.3 * (np.arange(len(turns)) % 2)
    gear = cut("gear", {"outline": np.column_stack([np.cos(turns), np.sin(turns)]) * rim[:, None], "thickness": 14})
    boxes = [np.ptp(part, axis=0) for part in gear.parts()]
    assert sum(width * height for width, _, height in boxes) < 3 * gear.outline.area


@pytest.mark.parametrize(
    ("lower", "upper", "cause"),
    [((10, 1, 10), (100, 100, 100), "10,000 times as heavy"), ((400, 50, 100), (100, 100, 100), "400 mm in size")],
)
@pytest.mark.slow
def test_past_the_checked_range_a_run_names_the_cause(lower, upper, cause):
    scenario = {"pieces": {"a": block(*lower), "b": block(*upper)}, "step": [{"place": "a"}, {"place": "b"}]}
    with pytest.warns(RuntimeWarning, match=cause):
        (warning,) = sim.run(scenario).to_dict()["warnings"]
    assert cause in warning


@pytest.mark.slow
def test_more_gaps_than_pybullet_can_hand_over_at_once_are_each_found_once():
    teeth = [[20 - number / 12, 10 + 0.3 * (number % 2)] for number in range(481)]
    comb = {"outline": [[-20, 0], [20, 0], *teeth]}
    start = [{"piece": "comb", "z": 5.1}, {"piece": "comb", "id": "upper", "z": 20}]
    with sim.World({"pieces": {"comb": comb}, "start": start}) as world:
        lower, upper = (world._world._posed()[id] for id in ("comb", "upper"))
        parts = len(lower.piece.parts(0.004))
        assert parts**2 > 50_000
        assert len(world._world._engine.gaps(lower, upper, within=100)) == parts**2


@pytest.mark.slow
def test_two_combs_of_a_thousand_teeth_meet_without_crashing_the_engine():
    """Every tooth of one is near hundreds of the other's."""
    teeth = [[20 - number / 50, 10 + 0.3 * (number % 2)] for number in range(1997)]
    comb = {"outline": [[teeth[-1][0], 0], [20, 0], *teeth]}
    with sim.World({"pieces": {"comb": comb}, "start": [{"piece": "comb", "z": 5.08}]}) as world:
        world.place("comb", id="upper", angle=180)
        assert world.poses["upper"].z - world.poses["comb"].z == pytest.approx(10.3, abs=0.2)
