"""sim.World, as a script drives it."""

import copy
import math
import pickle

import numpy as np
import pytest

import sim
from benchmarks.fixtures.shapes import block
from sim import Pose
from sim.scenario.scenario import load

BRICKS = {"pieces": {"brick": block(40, 10), "post": block(10, 60)}}
BRICK_GRAMS = 40 * 10 * 20 * 710e-6


def test_free_fall():
    with sim.World() as world:
        world.add("goose", Pose(z=500), id="g")
        assert world.step(0.25) == []
        assert world.seconds == pytest.approx(0.25)
        assert 500 - world.poses["g"].z == pytest.approx(9810 * 0.25**2 / 2, rel=0.01)
        assert world.velocities["g"] == pytest.approx((0, 0, -9810 * 0.25))


@pytest.mark.parametrize("tilt", [0, 3])
@pytest.mark.parametrize("scenario", ["first-tower", "overhang-4-at-96", "four-blocks"])
def test_the_table_bears_the_weight_and_the_moment_of_the_pile(scenario, tilt):
    built = sim.run(scenario).scenario
    layout = load(built).start
    masses = np.array([placed.piece.outline.area * placed.piece.thickness * 710e-6 for placed in layout])
    up = np.array([math.sin(math.radians(tilt)), 0, math.cos(math.radians(tilt))])
    with sim.World(built) as world:
        world.tilt(tilt, "left")
        assert world.settle()
        on_table = [contact for contact in world.contacts() if contact.first == "table"]
        centres = np.array([pose.position for pose in world.poses.values()])
    centre = np.average(centres, axis=0, weights=masses)
    force = sum(np.array(contact.grams) for contact in on_table)
    moment = sum(np.cross(contact.point - centre, contact.grams) for contact in on_table)
    assert force == pytest.approx(masses.sum() * up, abs=0.01 * masses.sum())
    # About the centre of mass, against the weight on the longest arm that the table has.
    arm = max(math.dist(contact.point, centre) for contact in on_table)
    assert moment == pytest.approx([0, 0, 0], abs=0.01 * arm * masses.sum())


def test_a_contact_is_told_from_the_first_to_the_second():
    with sim.World(BRICKS) as world:
        world.add("brick", Pose(z=15), id="upper")
        world.add("brick", Pose(z=5), id="lower")
        world.settle()
        contacts = world.contacts()
    assert {contact[:2] for contact in contacts} == {("table", "lower"), ("upper", "lower")}
    between = [contact for contact in contacts if contact.first == "upper"]
    assert sum(contact.grams[2] for contact in between) == pytest.approx(-BRICK_GRAMS, rel=0.01)
    assert all(contact.normal == pytest.approx((0, 0, -1), abs=0.001) for contact in between)
    assert all(contact.point[2] == pytest.approx(10, abs=0.05) for contact in between)


@pytest.mark.parametrize("drop", [0.5, 5, 100, 600])
def test_an_impact_has_the_speed_of_the_fall(drop):
    with sim.World(BRICKS) as world:
        world.place("brick", drop=drop)
        first, *_ = world.step(0.5)
    assert (first.kind, first.pieces) == ("impact", ("table", "brick"))
    assert first.speed == pytest.approx(math.sqrt(2 * 9810 * drop), rel=0.02, abs=25)


def test_a_piece_that_topples_hits_the_table_that_it_stood_on():
    with sim.World(BRICKS) as world:
        world.place("post")
        assert world.step(0.3) == []
        world.nudge("post", 300)
        assert max(event.speed for event in world.step(1)) > 500
        assert world.poses["post"].z == pytest.approx(5, abs=0.1)


def test_a_piece_falls_once_and_is_lost_once():
    with sim.World(BRICKS) as world:
        world.place("post", x=350)
        world.settle()
        world.place("brick", on="post", x=12)
        mishaps = [event[:2] for event in world.step(2) if event.kind != "impact"]
        assert [kind for kind, pieces in mishaps if pieces == ("brick",)] == ["fall", "loss"]
        assert mishaps[0] == ("fall", ("brick",))
        assert len(set(mishaps)) == len(mishaps)
        assert "The brick fell off the table." in [violation.message for violation in world.ruling().violations]
        world.remove("brick")
        assert "brick" not in world.poses


def test_a_piece_that_is_dropped_on_another_and_stays_has_not_fallen():
    with sim.World(BRICKS) as world:
        world.place("brick")
        world.place("brick", id="top", drop=50)
        events = world.step(1)
        assert {event.kind for event in events} == {"impact"}
        assert events[0].pieces == ("brick", "top")
        assert world.ruling().order == ("brick", "top")


def test_it_is_the_world_that_runs_scenarios():
    steps = [{"place": "tiger"}, {"place": "octopus", "on": "tiger", "angle": 40, "yaw": 20, "drop": 30}]
    with sim.World({"step": steps}) as world:
        assert world.poses == {}
        for step in steps:
            keys = dict(step)
            assert world.place(keys.pop("place").upper(), **keys) == step["place"]
            world.settle()
        result = sim.run({"step": steps})
        assert world.poses == result.poses
        assert world.ruling().violations == result.violations


def test_a_moving_pile_is_not_standing():
    with sim.World(BRICKS | {"material": {"friction": 0}, "patience": 0.5}) as world:
        world.place("brick")
        world.step()
        assert world.ruling().legal
        world.nudge("brick", np.float32(20), "back")
        assert not world.ruling().legal
        assert not world.settle()


@pytest.mark.parametrize(
    "duplicate", [sim.World.copy, copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))]
)
def test_a_copy_goes_its_own_way_from_the_same_state(duplicate):
    with sim.World(sim.run("first-tower").scenario | BRICKS) as world:
        world.settle()
        world.add("brick", Pose(x=200, z=300))
        world.step(0.1)
        twin = duplicate(world)
        assert (twin.poses, twin.velocities, twin.seconds) == (world.poses, world.velocities, world.seconds)
        before = world.poses
        twin.step(0.1)
        assert world.poses == before
        world.step(0.1)
        for id, pose in world.poses.items():
            assert twin.poses[id].position == pytest.approx(pose.position, abs=0.05)
        twin.remove("brick")
        assert "brick" in world.poses
    assert twin.settle()
    assert twin.ruling().legal


def test_a_saved_world_runs_as_a_scenario(tmp_path):
    with sim.World(BRICKS | {"material": {"friction": 0.6}}) as world:
        world.place("brick", id="base")
        world.place("goose", on="base")
        world.tilt(4, "left")
        world.settle()
        world.save(tmp_path / "saved.toml")
        result = sim.run(tmp_path / "saved.toml")
        assert result.order == world.ruling().order == ("base", "goose")
        assert result.poses["goose"] == pytest.approx(world.poses["goose"], abs=0.05)
        assert sim.balance(tmp_path / "saved.toml").margins == pytest.approx(world.balance().margins, abs=0.05)
        assert sum(force.grams[2] for force in world.balance().forces if force.upper == "base") > BRICK_GRAMS


USES = {
    "step": lambda world: world.step(),
    "settle": lambda world: world.settle(),
    "place": lambda world: world.place("tiger"),
    "add": lambda world: world.add("tiger", Pose(z=99)),
    "remove": lambda world: world.remove("goose"),
    "nudge": lambda world: world.nudge("goose"),
    "tilt": lambda world: world.tilt(1),
    "poses": lambda world: world.poses,
    "velocities": lambda world: world.velocities,
    "contacts": lambda world: world.contacts(),
    "ruling": lambda world: world.ruling(),
    "balance": lambda world: world.balance(),
    "copy": lambda world: world.copy(),
    "save": lambda world: world.save("never.toml"),
    "with": lambda world: world.__enter__(),
}


@pytest.mark.parametrize("use", USES)
def test_a_closed_world_refuses_and_leaves_the_next_one_alone(use):
    with sim.World() as closed:
        closed.place("goose")
    with sim.World() as heir:
        heir.add("goose", Pose(z=300))
        with pytest.raises(sim.TeeterError, match="closed"):
            USES[use](closed)
        heir.step(1e-4)
        assert heir.poses["goose"].z == pytest.approx(300, abs=0.001)


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda world: world.place("tiger"), "the id 'tiger' is taken"),
        (lambda world: world.add("goose", Pose(x=99, z=99), id="TIGER"), "is taken"),
        (lambda world: world.place("goose", id="table"), "is taken"),
        (lambda world: world.place("gose"), "Did you mean 'goose'"),
        (lambda world: world.place("goose", on="duck"), "no piece on the table called 'duck'"),
        (lambda world: world.place("goose", x=math.nan), "place: x: nan is not a finite number"),
        (lambda world: world.add("goose", Pose(z=math.inf)), "add: z: inf is not a finite number"),
        (lambda world: world.add("goose", (0, 0, 99)), "is not a pose"),
        (lambda world: world.add("goose", Pose(z=30)), "inside 'tiger'"),
        (lambda world: world.add("goose", Pose(x=99)), "inside or below the table"),
        (lambda world: world.remove("goose"), "no piece on the table called"),
        (lambda world: world.nudge("tiger", math.nan), "finite"),
        (lambda world: world.tilt(5, "up"), "no side 'up'"),
        (lambda world: world.step(-1), "greater than or equal to 0"),
        (lambda world: world.step(math.nan), "finite"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(misuse, words):
    with sim.World() as world, sim.World() as untouched:
        world.place("tiger")
        untouched.place("tiger")
        with pytest.raises(sim.TeeterError, match=words):
            misuse(world)
        for each in (world, untouched):
            each.place("goose", on="tiger")
            each.step(0.1)
        assert world.poses == untouched.poses


def test_what_is_lost_or_fixed_is_out_of_reach():
    with sim.World({"start": [{"piece": "tiger", "z": 50, "fixed": True}]}) as world:
        world.add("goose", sim.Pose(x=1500, z=30))
        world.step(2)
        for deed in (lambda: world.place("octopus", on="goose"), lambda: world.nudge("goose"), world.balance):
            with pytest.raises(sim.TeeterError, match=r"'goose' has left the table\. Remove it"):
                deed()
        with pytest.raises(sim.TeeterError, match="'tiger' is fixed"):
            world.nudge("tiger")
        assert list(world.poses) == ["tiger", "goose"]


@pytest.mark.parametrize("function", [sim.World, sim.run, sim.balance])
def test_what_is_no_scenario_is_named(function):
    with pytest.raises(sim.TeeterError, match="a list is not a scenario"):
        function([])
