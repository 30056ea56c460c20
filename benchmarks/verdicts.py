"""Verdicts on the 100 labelled towers: sim.stand, sim.balance, sim.World and MuJoCo. Each is its best of 5 rounds."""

import math
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tomlkit

import sim
from benchmarks.fixtures.shapes import LABELLED, labelled_scenario
from benchmarks.fixtures.towers import MOVES
from sim.scenario.scenario import load
from sim.workshop import mjcf

LOOK, LOOKS, STILL = 0.1, 20, 0.02
"""Both engines look this often (s), at most so many times. Under STILL mm since the last look is "stands"."""

REPEATS = 50
"""sim.stand is for thousands of layouts, so one call gets the towers this many times over. It judges each anew."""

GOOD_ENOUGH = 0.97


class Setting(NamedTuple):
    """Of MuJoCo. Its contacts are as stiff as the time step allows, in elliptic cones."""

    timestep: float
    impratio: float
    noslip_iterations: int = 0


SETTINGS = [Setting(step, ratio) for step in (0.002, 0.00125, 0.001, 0.0005) for ratio in (1, 10, 100)]
SETTINGS += [Setting(step, 1, noslip_iterations=3) for step in (0.002, 0.00125, 0.001)]
"""Pyramidal cones, longer steps and a harder `solimp` got under 95 towers right."""


def stands(positions, advance):
    first = positions()
    last = first
    for _ in range(LOOKS):
        advance()
        now = positions()
        if max(map(math.dist, now, first)) > MOVES:
            return False
        if max(map(math.dist, now, last)) < STILL:
            break
        last = now
    return True


def by_world(scenario):
    with sim.World(scenario) as world:
        return stands(lambda: [pose.position for pose in world.poses.values()], lambda: world.step(LOOK))


def compiled(mujoco, scenario):
    """As `teeter export` writes it."""
    model = mujoco.MjModel.from_xml_string(mjcf.model(scenario.name, scenario.start, scenario.material).decode())
    return model, mujoco.MjData(model)


def by_mujoco(mujoco, model, data):
    mujoco.mj_resetData(model, data)
    steps = round(LOOK / model.opt.timestep)
    return stands(lambda: (1000 * data.qpos.reshape(-1, 7)[:, :3]).tolist(), lambda: mujoco.mj_step(model, data, steps))


def mujoco_judge(mujoco, models, setting):
    for model, _ in models:
        model.opt.timestep = setting.timestep
        model.opt.impratio = setting.impratio
        model.opt.noslip_iterations = setting.noslip_iterations
        model.geom_solref[:] = (2 * setting.timestep, 1)
    return lambda: [by_mujoco(mujoco, *model) for model in models]


def score(judge):
    """Its verdicts a second, and the share that is right."""
    start = time.perf_counter()
    verdicts = judge()
    rate = len(verdicts) / (time.perf_counter() - start)
    labels = [tower["label"] == "stands" for tower in LABELLED["towers"]]
    return rate, float(np.mean(np.reshape(verdicts, (-1, len(labels))) == labels))


def best_setting(mujoco, models):
    """The fastest that is good enough, by its best of 3 rounds."""
    rates = {}
    for setting in SETTINGS:
        judge = mujoco_judge(mujoco, models, setting)
        rate, right = score(judge)
        if right >= GOOD_ENOUGH:
            rates[setting] = max(rate, score(judge)[0], score(judge)[0])
    return max(rates, key=rates.get)


def measure():
    try:
        import mujoco
    except ImportError:
        raise SystemExit('This benchmark needs MuJoCo: pip install -e ".[bench]"') from None

    scenarios = [labelled_scenario(tower) for tower in LABELLED["towers"]]
    loaded = list(map(load, scenarios))
    names = np.array([[placed.piece.name for placed in each.start] for each in loaded] * REPEATS)
    poses = np.array([[placed.pose for placed in each.start] for each in loaded] * REPEATS)
    models = [compiled(mujoco, scenario) for scenario in loaded]
    _, exported_right = score(lambda: [by_mujoco(mujoco, *model) for model in models])
    setting = best_setting(mujoco, models)
    figures = {
        "mujoco_version": mujoco.__version__,
        "mujoco_right_as_exported": exported_right,
        "mujoco_setting": setting._asdict(),
    }
    with tempfile.TemporaryDirectory() as folder:
        piece_set = Path(folder, "pieces.toml")
        piece_set.write_text(tomlkit.dumps({"pieces": LABELLED["pieces"]}))
        judges = {
            "statics": partial(sim.stand, names, poses, pieces=piece_set, friction=LABELLED["friction"]),
            "balance": lambda: [sim.balance(scenario).balanced for scenario in scenarios],
            "physics": lambda: [by_world(scenario) for scenario in scenarios],
            "mujoco": mujoco_judge(mujoco, models, setting),
        }
        rounds = [{name: score(judge) for name, judge in judges.items()} for _ in range(5)]
    for name in judges:
        rate, right = max(each[name] for each in rounds)
        figures[f"{name}_per_s"] = round(rate, 1)
        figures[f"{name}_right"] = right
    for name in ("statics", "balance", "physics"):
        figures[f"{name}_over_mujoco"] = round(figures[f"{name}_per_s"] / figures["mujoco_per_s"], 2)
    return figures
