"""`sim.stand` judges chains of solids joint by joint, and must say what the linear program says."""

from unittest.mock import patch

import numpy as np
import pytest
import tomlkit

import sim
from sim.statics.structure import Structure

PIECES = {
    "a": {"box": [40, 20, 14]},
    "b": {"box": [18, 30, 24], "density": 2500},
    "c": {"box": [26, 26, 9]},
    "log": {"cylinder": [24, 16]},
}
TURNS = {2: (0, 0), 0: (90, 0), 1: (0, 90)}
"""The angle and the lean that stand each of a box's axes upright."""


@pytest.fixture
def piece_set(tmp_path):
    (tmp_path / "set.toml").write_text(tomlkit.dumps({"pieces": PIECES}))
    return tmp_path / "set.toml"


def tower(names, rng):
    poses = []
    floor = 0
    for name, (x, y) in zip(names, rng.uniform(-7, 7, (len(names), 2)).cumsum(axis=0), strict=True):
        up = 2 if name == "log" else rng.integers(3)
        height = 16 if name == "log" else PIECES[name]["box"][up]
        poses.append([x, y, floor + height / 2, *TURNS[up], rng.uniform(-180, 180)])
        floor += height
    return np.array(poses)


def by_program(names, poses, friction=0.45):
    start = [
        {"piece": name, "id": str(number), **dict(zip(sim.Pose._fields, pose.tolist(), strict=True))}
        for number, (name, pose) in enumerate(zip(names, poses, strict=True))
    ]
    return sim.balance({"pieces": PIECES, "start": start, "material": {"friction": friction}}).balanced


@pytest.mark.parametrize("names", [["a", "b", "c", "a"], ["a", "log", "b"]])
def test_chains_get_the_programs_verdict_without_it(names, piece_set):
    rng = np.random.default_rng(1)
    poses = np.array([tower(names, rng) for _ in range(30)])
    expected = [by_program(names, each) for each in poses]
    assert 5 <= sum(expected) <= 25
    with patch.object(Structure, "holding", autospec=True, side_effect=Structure.holding) as program:
        assert sim.stand(names[::-1], poses[:, ::-1], pieces=piece_set).tolist() == expected
    assert program.call_count <= 1  # One load is within 0.01 mm of an edge.


def test_boxes_that_are_no_plain_chain_are_still_judged_rightly(piece_set):
    layouts = {
        "a bridge": [[-17, 0, 12, 0, 0, 0], [17, 0, 12, 0, 0, 0], [0, 0, 31, 0, 0, 0]],
        "one in the air": [[-17, 0, 12, 0, 0, 0], [17, 0, 12, 0, 0, 0], [0, 0, 32, 0, 0, 0]],
        "side by side": [[-9, 0, 12, 0, 0, 0], [9, 0, 12, 0, 0, 0], [0, 100, 7, 0, 0, 0]],
        "over the table's edge": [[0, 0, 12, 0, 0, 0], [361, 0, 12, 0, 0, 0], [0, 0, 31, 0, 0, 0]],
    }
    assert sim.stand(["b", "b", "a"], list(layouts.values()), pieces=piece_set).tolist() == [True, False, True, False]
    with pytest.raises(sim.TeeterError, match="inside"):
        sim.stand(["b", "b"], [[[0, 0, 12, 0, 0, 0], [5, 0, 35, 0, 0, 0]]], pieces=piece_set)
