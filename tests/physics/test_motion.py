"""Things that move, against mechanics on paper: energy, sliding, rolling and throws."""

import math

import numpy as np
import pytest
import trimesh

import sim
from benchmarks.fixtures.shapes import block, random_table
from sim.scenario.scenario import load

GRAVITY = 9810


def seeds(quick, total):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, total))]


def energy(world, pieces):
    """Of all pieces, for a density of 1 and from the table top up. `pieces` are by id."""
    total = 0
    for id, pose in world.poses.items():
        piece = pieces[id]
        spin = np.radians(world.spins[id]) @ pose.rotation @ piece.inertia.axes
        moving = np.square(world.velocities[id]).sum() + piece.inertia.moments @ spin**2
        total += piece.volume * (GRAVITY * pose.z + moving / 2)
    return total


def random_piece(rng, folder):
    match rng.integers(6):
        case 0:
            return {"box": rng.uniform([20, 15, 5], [60, 40, 25]).tolist()}
        case 1:
            return {"cylinder": rng.uniform([12, 8], [40, 40]).tolist()}
        case 2:
            return {"sphere": rng.uniform(12, 30)}
        case 3:
            path = folder / f"{rng.integers(10**9)}.stl"
            trimesh.creation.cylinder(rng.uniform(8, 15), 30, sections=int(rng.integers(6, 40))).export(path)
            return {"mesh": str(path), "unit": "mm", "up": "z"}
        case _:
            return random_table(int(rng.integers(1000)))


@pytest.mark.parametrize("seed", seeds(6, 40))
def test_a_pile_that_is_left_alone_never_gains_energy(seed, tmp_path):
    rng = np.random.default_rng(seed)
    tables = {f"p{number}": random_piece(rng, tmp_path) for number in range(3)}
    scenario = {"pieces": tables, "material": {"restitution": rng.choice([0, 0.2, 0.2, 0.6, 0.9]).item()}}
    pieces = load(scenario).own
    with sim.World(scenario) as world:
        for name in tables:
            x, y = rng.normal(0, 5, 2)
            world.place(name, x=x, y=y, lean=rng.choice([0, 90]), yaw=rng.uniform(0, 180), drop=rng.choice([0, 10]))
        least = energy(world, pieces)
        while world.seconds < 1.2 and min(pose.z for pose in world.poses.values()) > 0:
            world.step()
            now = energy(world, pieces)
            assert now < 1.01 * least
            least = min(least, now)


@pytest.mark.parametrize("sides", [12, 24, 64])
def test_a_faceted_log_only_slows_down(sides, tmp_path):
    trimesh.creation.cylinder(10, 30, sections=sides).export(tmp_path / "log.stl")
    scenario = {"pieces": {"log": {"mesh": str(tmp_path / "log.stl"), "unit": "mm", "up": "z"}}}
    with sim.World(scenario) as world:
        world.place("log", lean=90, x=-200)
        world.step(0.5)
        world.nudge("log", 150)
        energies = []
        for _ in range(4):
            world.step(0.3)
            energies.append(energy(world, load(scenario).own))
    assert (np.diff(energies) < 1e-4 * energies[0]).all()


@pytest.mark.parametrize("seed", seeds(2, 10))
def test_a_sliding_stack_goes_straight_stays_on_the_table_and_stays_whole(seed):
    rng = np.random.default_rng(seed)
    width, depth, height = rng.uniform([40, 35, 6], [60, 50, 10])
    friction = rng.uniform(0.1, 0.5)
    tilt = math.atan(friction) + math.radians(rng.uniform(1, 4))
    brick = block(width, height, depth) if seed % 2 else {"box": [width, depth, height]}
    yaw = rng.choice([0, 30])
    with sim.World({"pieces": {"brick": brick}, "material": {"friction": friction}}) as world:
        for level in range(3):
            world.place("brick", id=str(level), x=-300, yaw=yaw)
            world.settle()
        world.tilt(math.degrees(tilt))
        began, (speed, _, _) = world.seconds, world.velocities["0"]
        while world.poses["0"].x < 100:
            world.step()
            x, y, z = np.array([pose.position for pose in world.poses.values()]).T
            assert np.ptp(x) < 1
            assert abs(y).max() < 1
            assert z == pytest.approx(height * (np.arange(3) + 0.5), abs=0.05)
        gain = (world.velocities["0"][0] - speed) / (world.seconds - began)
    assert gain == pytest.approx(GRAVITY * (math.sin(tilt) - friction * math.cos(tilt)), rel=0.02)


@pytest.mark.parametrize("heading", [20, 45, 120])
def test_a_long_block_slides_straight_across_the_axes(heading):
    way = np.array([math.cos(math.radians(heading)), math.sin(math.radians(heading)), 0])
    with sim.World({"pieces": {"b": {"box": [40, 20, 10]}}}) as world:
        world.add("b", sim.Pose(y=-150, z=5), velocity=1500 * way)
        world.step(0.05)
        before = np.array(world.velocities["b"])
        world.step(0.2)
        change = world.velocities["b"] - before
    assert change == pytest.approx(-0.45 * GRAVITY * 0.2 * before / np.linalg.norm(before), abs=10)


def test_a_plank_that_tumbles_through_the_air_spins_no_faster():
    scenario = {"pieces": {"plank": {"box": [60, 20, 5]}}}
    with sim.World(scenario) as world:
        world.add("plank", sim.Pose(z=1500), spin=(6000, 10000, 4000))
        before = energy(world, load(scenario).own)
        world.step(0.5)
        assert energy(world, load(scenario).own) == pytest.approx(before, rel=0.002)


@pytest.mark.parametrize("restitution", [0.8, 0.9, 0.98])
def test_every_bounce_of_a_ball_keeps_its_share(restitution):
    with sim.World({"pieces": {"ball": {"sphere": 20}}, "material": {"restitution": restitution}}) as world:
        world.add("ball", sim.Pose(z=50))
        speeds = np.array([event.speed for event in world.step(0.6)])
    assert len(speeds) >= 3
    assert speeds[1:] / speeds[:-1] == pytest.approx(restitution, abs=0.03)


@pytest.mark.parametrize(("error", "slides"), [(-0.5, False), (0.5, True)])
@pytest.mark.parametrize("towards", ["right", "back"])
def test_a_block_that_is_about_to_tip_slides_on_time_on_another(towards, error, slides):
    """Its rear corners bear almost nothing, and must lose their friction with their load."""
    pieces = {"floor": {"box": [200, 200, 10]}, "b": {"box": [20, 20, 40]}}
    start = [{"piece": "floor", "z": 5, "fixed": True}, {"piece": "b", "z": 30}]
    steps = [{"tilt": math.degrees(math.atan(0.45)) + error, "towards": towards}, {"wait": 0.3}]
    moved = sim.run({"pieces": pieces, "start": start, "step": steps, "patience": 0.3}).moved["b"]
    assert moved > 10 if slides else moved < 0.1


@pytest.mark.parametrize(("diameter", "length"), [(3, 3), (3, 20), (20, 30), (80, 10)])
def test_a_cylinder_rolls_at_two_thirds(diameter, length):
    with sim.World({"pieces": {"log": {"cylinder": [diameter, length]}}}) as world:
        world.tilt(5)
        world.place("log", x=-300, lean=90)
        world.step(0.1)
        before = world.velocities["log"][0]
        world.step(0.2)
        gain = world.velocities["log"][0] - before
    assert gain / 0.2 == pytest.approx(2 / 3 * GRAVITY * math.sin(math.radians(5)), rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(("diameter", "height", "yaw"), [(3, 4, 5.6), (3, 12, 0), (6, 9, 11), (60, 70, 34)])
def test_a_small_or_squat_cylinder_tips_within_half_a_degree(diameter, height, yaw):
    limit = math.degrees(math.atan(diameter / height))
    with sim.World({"pieces": {"log": {"cylinder": [diameter, height]}}, "material": {"friction": 1.2}}) as world:
        world.place("log", yaw=yaw)
        world.tilt(limit - 0.5)
        world.step(0.5)
        assert abs(world.poses["log"].x) < 0.1
        world.tilt(limit + 0.5)
        world.step(0.5)
        assert world.poses["log"].x > diameter / 2


def test_blocks_that_are_turned_on_one_another_come_to_rest():
    steps = [{"place": "b", "id": str(level), "x": 3 * level, "yaw": 30 * level} for level in range(3)]
    result = sim.run({"pieces": {"b": {"box": [60, 20, 10]}}, "step": [*steps, {"wait": 1}], "rules": ["standing"]})
    assert result.legal
    assert max(result.moved.values()) < 0.1


def test_a_thrown_piece_flies_and_spins_as_it_was_told():
    with sim.World({"pieces": {"cube": {"box": [20, 20, 20]}}}) as world:
        world.add("cube", sim.Pose(z=200), velocity=np.array([900, -300, 500]), spin=(0, 0, 360))
        assert (world.velocities["cube"], world.spins["cube"]) == ((900, -300, 500), pytest.approx((0, 0, 360)))
        world.step(0.1)
        assert world.poses["cube"] == pytest.approx((90, -30, 250 - GRAVITY * 0.1**2 / 2, 0, 0, 36), abs=0.3)


@pytest.mark.parametrize(
    "throw", [{"velocity": (1, 2)}, {"velocity": 5}, {"spin": (0, 0, math.nan)}, {"velocity": (1e9, 0, 0)}]
)
def test_a_bad_throw_is_refused_and_adds_nothing(throw):
    with sim.World() as world:
        with pytest.raises(sim.TeeterError, match=f"add: {next(iter(throw))}"):
            world.add("goose", sim.Pose(z=100), **throw)
        assert not world.poses
