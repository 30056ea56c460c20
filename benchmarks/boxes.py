"""sim.stand and MuJoCo on 100 towers of four boxes, each turned about the vertical. Each is its best of 3 rounds."""

import tempfile
import time
from pathlib import Path

import numpy as np
import tomlkit

import sim
from benchmarks.verdicts import GOOD_ENOUGH, REPEATS, SETTINGS, compiled, mujoco_judge
from sim.scenario.scenario import load

TOWERS = 100
CLEAR = 2
"""A tower stands or falls by at least this tilt (degrees)."""


def start(names, poses):
    keys = sim.Pose._fields
    return [
        {"piece": name, **dict(zip(keys, pose, strict=True))} for name, pose in zip(names, poses.tolist(), strict=True)
    ]


def margin(sides, poses):
    """The least tilt at which the weight above a joint passes the edge of either box (degrees), by a sum of moments."""
    least = 90
    for level in range(len(poses)):
        load = np.average(poses[level:, :3], axis=0, weights=sides[level:].prod(axis=1))
        above = load[2] - poses[level, 2] + sides[level, 2] / 2
        for box in {level, max(0, level - 1)}:
            along = (load - poses[box, :3]) @ sim.Pose(*poses[box]).rotation
            least = min(least, np.degrees(np.arctan2((sides[box] / 2 - abs(along))[:2].min(), above)))
    return least


def towers(pieces, rng):
    """Their names, poses and whether they stand, as half of them do."""
    found = []
    while len(found) < TOWERS:
        names = rng.choice(list(pieces), 4, replace=False).tolist()
        sides = np.array([pieces[name]["box"] for name in names])
        poses = np.zeros((4, 6))
        poses[:, :2] = rng.uniform(-9, 9, (4, 2)).cumsum(axis=0)
        poses[:, 2] = sides[:, 2].cumsum() - sides[:, 2] / 2
        poses[:, 5] = rng.uniform(-180, 180, 4)
        stands = len(found) % 2 == 0
        if margin(sides, poses) * (1 if stands else -1) > CLEAR:
            found.append((names, poses, stands))
    return zip(*found, strict=True)


def score(judge, labels):
    start = time.perf_counter()
    verdicts = judge()
    rate = len(verdicts) / (time.perf_counter() - start)
    return rate, float(np.mean(np.reshape(verdicts, (-1, len(labels))) == labels))


def measure():
    import mujoco

    rng = np.random.default_rng(2026)
    pieces = {f"box{number}": {"box": rng.uniform(16, 48, 3).round(1).tolist()} for number in range(12)}
    names, poses, labels = towers(pieces, rng)
    models = [
        compiled(mujoco, load({"pieces": pieces, "start": start(*each)})) for each in zip(names, poses, strict=True)
    ]
    scores = {setting: score(mujoco_judge(mujoco, models, setting), labels) for setting in SETTINGS}
    setting = max((each for each in SETTINGS if scores[each][1] >= GOOD_ENOUGH), key=scores.get)
    theirs, they_right = max(score(mujoco_judge(mujoco, models, setting), labels) for _ in range(3))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boxes.toml")
        path.write_text(tomlkit.dumps({"pieces": pieces}))
        many = np.array(names * REPEATS), np.array(poses * REPEATS)
        ours, we_right = max(score(lambda: sim.stand(*many, pieces=path), labels) for _ in range(3))
    return {
        "stand_per_s": round(ours),
        "stand_right": we_right,
        "mujoco_per_s": round(theirs),
        "mujoco_right": they_right,
        "mujoco_setting": setting._asdict(),
        "stand_over_mujoco": round(ours / theirs, 1),
    }
