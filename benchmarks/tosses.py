"""sim.World and MuJoCo against filmed tosses of a real cube: the centre's mean error, as a share of the cube's side.

The tosses are the DAIR Lab's (github.com/DAIRLab/dair_pll, assets/contactnets_cube). Give their folder with --tosses.
"""

import zipfile
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

import sim
from sim.scenario.scenario import load
from sim.workshop import mjcf

SIDE = 104.8
GRAMS = 370
CUBE = {
    "pieces": {"cube": {"box": [SIDE] * 3}},
    "material": {"friction": 0.18, "restitution": 0.125, "density": GRAMS / SIDE**3 * 1e6},
}
"""As those who filmed it measured. Both engines take the cube as evenly filled."""

FRAME = 1 / 148
"""In seconds."""

STEPS_IN_A_FRAME = 10
SOLREFS = list(product((0.002, 0.005, 0.01, 0.02), (0.5, 1)))
"""MuJoCo gets the best of these time constants and damping ratios, in elliptic cones."""


class Toss(NamedTuple):
    centres: np.ndarray
    """[frame, 3] (mm)"""
    turn: Rotation
    velocity: np.ndarray
    spin: np.ndarray
    """About the cube's own axes (radians a second). All three are those of the first frame."""


def read(path):
    """A row has a quaternion with w first, a position, a spin and a velocity, in metres and radians."""
    with zipfile.ZipFile(path) as archive:
        rows = np.frombuffer(archive.read("archive/data/0"), "<f8").reshape(-1, 13).copy()
    centres = 1000 * rows[:, 4:7]
    centres[:, :2] -= (centres[0, :2] + centres[-1, :2]) / 2  # So that it all happens on our table.
    return Toss(centres, Rotation.from_quat(np.roll(rows[0, :4], -1)), 1000 * rows[0, 10:], rows[0, 7:10])


def by_world(toss):
    with sim.World(CUBE) as world:
        pose = sim.Pose.of(toss.centres[0], toss.turn.as_quat())
        world.add("cube", pose, velocity=toss.velocity, spin=np.degrees(toss.turn.apply(toss.spin)))
        for _ in toss.centres:
            yield world.poses["cube"].position
            world.step(FRAME)


def by_mujoco(toss, solref):
    import mujoco

    scenario = load(CUBE | {"start": [{"piece": "cube", "z": SIDE}]})
    model = mujoco.MjModel.from_xml_string(mjcf.model("toss", scenario.start, scenario.material).decode())
    model.opt.timestep = FRAME / STEPS_IN_A_FRAME
    model.opt.impratio = 1
    model.geom_solref[:] = solref
    model.geom_solimp[:, :3] = (0.9, 0.95, 0.001)  # MuJoCo's own. Those that we export are for pieces of a few grams.
    data = mujoco.MjData(model)
    data.qpos[:] = (*toss.centres[0] / 1000, *np.roll(toss.turn.as_quat(), 1))
    data.qvel[:] = (*toss.velocity / 1000, *toss.spin)
    for _ in toss.centres:
        yield 1000 * data.qpos[:3]
        mujoco.mj_step(model, data, STEPS_IN_A_FRAME)


def error(tosses, replay, *settings):
    distances = [np.linalg.norm(list(replay(toss, *settings)) - toss.centres, axis=1) for toss in tosses]
    return round(float(np.mean([each.mean() for each in distances])) / SIDE, 4)


def measure(folder):
    tosses = [read(path) for path in sorted(folder.glob("*.pt"))]
    if not tosses:
        raise SystemExit(f"{folder} has no .pt files. Give the folder assets/contactnets_cube of dair_pll.")
    errors = {solref: error(tosses, by_mujoco, solref) for solref in SOLREFS}
    best = min(errors, key=errors.get)
    return {"tosses": len(tosses), "ours": error(tosses, by_world), "mujoco": errors[best], "mujoco_solref": best}
