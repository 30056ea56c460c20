import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import sim
from sim.envs import race_env
from sim.race import IllegalMoveError
from sim.scenario import write
from tests.shapes import block


@pytest.fixture
def bricks(tmp_path):
    write.save({"pieces": {name: block(30, 10) for name in "abcd"}}, tmp_path / "set.toml")
    return tmp_path / "set.toml"


def put(animal, x=0, angle=0, facing=0):
    return {"animal": animal, "x": x, "angle": angle, "facing": facing}


@pytest.mark.parametrize("observation", ["poses", "picture"])
def test_gymnasiums_own_checks(observation):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make("teeter/Stack-v0", observation=observation, noise={"x": 1}).unwrapped)


def test_in_other_processes_it_goes_as_in_this_one(bricks):
    def run(mode, **more):
        envs = gymnasium.make_vec("sim.envs:teeter/Stack-v0", 2, mode, more, pieces=bricks, noise={"x": 2})
        envs.reset(seed=1)
        envs.action_space.seed(1)
        steps = [envs.step(envs.action_space.sample()) for _ in range(6)]
        envs.close()
        return [(seen["poses"].tolist(), rewards.tolist()) for seen, rewards, *_ in steps]

    assert run("async", context="spawn") == run("sync")


@pytest.mark.parametrize(
    ("actions", "rewards", "violations"),
    [
        ([put(1), put(0), put(2), put(3, facing=1)], [0.25] * 4, ""),
        ([put(1), put(0), put(0, x=3), put(2), put(3)], [0.25, 0.25, 0, 0.25, 0.25], ""),
        ([put(0)], [0], "dice_order"),
        ([put(1), put(0, x=18)], [0.25, 0], "one_by_one standing"),
    ],
)
def test_the_referee_decides_the_reward(actions, rewards, violations, bricks):
    env = gymnasium.make("teeter/Stack-v0", pieces=bricks)
    assert env.reset(options={"roll": ("b", "?")})[0]["roll"].tolist() == [1, 4]
    steps = list(map(env.step, actions))
    assert [step[1:3] for step in steps] == [(reward, n == len(rewards)) for n, reward in enumerate(rewards, 1)]
    assert steps[-1][4] == {"is_success": not violations, "violations": violations.split()}
    with pytest.raises(sim.TeeterError, match="over"):
        env.step(put(0))


def test_a_step_is_a_scenarios_place_step():
    env = gymnasium.make("teeter/Stack-v0", friction=0.3)
    env.reset(options={"roll": ("?", "?")})
    *_, (seen, *_) = map(env.step, [put(0), put(1, -4, 10, 1)])
    steps = [{"place": "tiger"}, {"place": "goose", "on": "tiger", "x": -4, "angle": 10, "yaw": 180}]
    poses = sim.run({"material": {"friction": 0.3}, "step": steps}).poses
    assert seen["poses"][:2] == pytest.approx(np.array(list(poses.values())), abs=1e-4)
    assert seen["placed"].tolist() == [1, 1, 0, 0]
    with pytest.raises(sim.TeeterError, match="finite"):
        env.step(put(2, float("nan")))


def test_the_picture_shows_the_roll_and_the_tower(bricks):
    env = gymnasium.make("teeter/Stack-v0", pieces=bricks, observation="picture")
    rolls = [env.reset(options={"roll": roll})[0] for roll in (("a", "b"), (1, 0), ("A", 4))]
    assert len({picture.tobytes() for picture in rolls}) == 3
    rows, columns = np.nonzero((env.step(put(0))[0] != rolls[-1]).any(axis=2)[:, :96])
    assert (rows.min() > 110, columns.mean()) == (True, pytest.approx(47.5, abs=1))


@pytest.mark.filterwarnings("ignore::UserWarning")  # It would rather not see a dictionary, which masks need.
@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoos_own_checks(players):
    api_test(race_env(players), 1000)
    seed_test(lambda: race_env(players), 200)


def test_a_race_ends_with_its_winners_reward_and_rattles_are_secret():
    env, totals = race_env(3, coconuts_to_win=1, render_mode="ansi"), {}
    env.reset(seed=2)
    before = env.observe("player_1")["observation"]
    with pytest.raises(IllegalMoveError):
        env.step(8)
    env.step(1)
    assert (env.agent_selection, env.last()[0]["observation"].tolist()) == ("player_1", before.tolist())
    rng = np.random.default_rng(0)
    for agent in env.agent_iter():
        seen, totals[agent], over, *_ = env.last()
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    assert sorted(totals.values()) == [-0.5, -0.5, 1]
    assert totals[f"player_{env.unwrapped.game.state.winner}"] == 1
    assert "1 of 1 coconuts" in env.render()
