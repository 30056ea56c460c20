import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, seed_test

import sim
from benchmarks.fixtures.shapes import block
from sim.envs import race_env
from sim.race import IllegalMoveError
from sim.scenario import write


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


@pytest.mark.parametrize("action", [{"animal": 0}, put(0, x="left"), put(0, x=[1, 2]), 3, put(4), put(0, facing=2)])
def test_a_bad_action_is_explained_and_changes_nothing(action, bricks):
    env = gymnasium.make("teeter/Stack-v0", pieces=bricks).unwrapped
    env.reset(options={"roll": ("?", "?")})
    with pytest.raises(sim.TeeterError, match="Give"):
        env.step(action)
    assert env.step(put(1))[0]["placed"].tolist() == [0, 1, 0, 0]


def pickled(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled])
def test_a_copy_goes_on_exactly_as_its_original_and_neither_moves_the_other(duplicate, bricks):
    def begun():
        env = gymnasium.make("teeter/Stack-v0", pieces=bricks, noise={"x": 1}, render_mode="rgb_array")
        env.reset(seed=3, options={"roll": ("?", "?")})
        env.step(put(0))
        env.step(put(1, x=4))
        return env

    def played_on(env):
        return [env.step(put(2, x=-3)), env.step(put(3, x=25, angle=20)), env.reset()]

    never_copied = played_on(begun())
    assert never_copied[1][4]["violations"]  # A crash, where the least difference would show.
    original = begun()
    before = original.render()
    twin, spare = duplicate(original), duplicate(original)
    assert data_equivalence(played_on(twin), never_copied, exact=True)
    twin.close()
    assert np.array_equal(original.render(), before)
    assert data_equivalence(played_on(original), never_copied, exact=True)
    original.close()
    assert np.array_equal(spare.render(), before)
    assert data_equivalence(played_on(spare), never_copied, exact=True)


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


def test_the_turn_limit_truncates_a_race_and_terminates_nobody():
    env, endings = race_env(), {}
    env.reset(seed=0)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            endings[agent] = (reward, terminated, truncated)
            env.step(None)
        else:
            env.step(np.flatnonzero(seen["action_mask"])[0])  # Only the tiger moves, so nobody can win.
    assert endings == {"player_0": (0, False, True), "player_1": (0, False, True)}
    assert (env.unwrapped.game.state.turns, env.agents) == (2000, [])


def test_solids_take_three_more_numbers_and_any_set_has_its_own_spaces(tmp_path):
    (tmp_path / "set.toml").write_text("pieces.a.box = [30, 30, 30]\npieces.b.box = [20, 20, 24]")
    env = gymnasium.make("teeter/Stack-v0", pieces=tmp_path / "set.toml")
    env.reset(options={"roll": ("a", "?")})
    action = dict.fromkeys(env.action_space, 0)
    assert env.step(action)[1:3] == (0.5, False)
    seen, reward, over, _, info = env.step(action | {"animal": 1, "y": 6, "lean": 90, "yaw": 30})
    assert (reward, over, info["is_success"], seen in env.observation_space) == (0.5, True, True, True)
    assert seen["poses"][1, :3] == pytest.approx((0, 6, 40), abs=0.1)

    herd = gymnasium.make("teeter/Stack-v0", pieces="herd")
    seen, _ = herd.reset(options={"roll": ("?", "tiger")})
    assert (len(seen["placed"]), set(herd.action_space)) == (12, {"animal", "x", "angle", "facing"})
    assert herd.step(dict.fromkeys(herd.action_space, 0))[4]["violations"] == ["dice_order"]
    (tmp_path / "set.toml").write_text("pieces.a.box = [30, 30, 30]")
    with pytest.raises(sim.TeeterError, match="2 to 12"):
        gymnasium.make("teeter/Stack-v0", pieces=tmp_path / "set.toml")
