"""Verdicts on the 100 labelled towers: statics, our PyBullet, and a tuned MuJoCo; each one's best of 5 rounds."""

import math
import time

import numpy as np

from sim.physics import moves
from sim.physics.world import World
from sim.pieces.convex import convex_parts
from sim.scenario.scenario import load
from sim.statics.chain import stand
from tests.shapes import LABELLED, labelled_scenario
from tests.towers import MOVES

LOOK, LOOKS, STILL = 0.1, 20, 0.02
"""Both engines look this often (s), at most so many times. Under STILL mm since the last look is "stands"."""


def stands(positions, advance):
    first = last = positions()
    for _ in range(LOOKS):
        advance()
        now = positions()
        if max(map(math.dist, now, first)) > MOVES:
            return False
        if max(map(math.dist, now, last)) < STILL:
            break
        last = now
    return True


def by_pybullet(scenario):
    with World(scenario.material) as world:
        for placed in scenario.start:
            world.add(placed)
        world.let_go(world.ids)
        return stands(
            lambda: [placed.pose.position for placed in world.layout()], lambda: list(moves.wait(world, LOOK))
        )


def compiled(mujoco, scenario):
    meshes, bodies = [], []
    for placed in scenario.start:
        half, geoms = placed.piece.thickness / 2, []
        for number, part in enumerate(convex_parts(placed.piece.outline)):
            corners = np.array([(x, y, z) for y in (-half, half) for x, z in part.exterior.coords[:-1]]) / 1000
            meshes.append(f'<mesh name="{placed.id}{number}" vertex="{" ".join(map(str, corners.ravel()))}"/>')
            geoms.append(f'<geom type="mesh" mesh="{placed.id}{number}"/>')
        position = " ".join(str(length / 1000) for length in placed.pose.position)
        turn = " ".join(map(str, np.roll(placed.pose.quaternion, 1)))
        bodies.append(f'<body pos="{position}" quat="{turn}"><freejoint/>{"".join(geoms)}</body>')
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option timestep="0.002" cone="elliptic" impratio="100"/>
        <default><geom friction="{scenario.material.friction}" density="{scenario.material.density}"
                       solref="0.004 1" solimp="0.99 0.999 0.0001"/></default>
        <asset>{"".join(meshes)}</asset>
        <worldbody><geom type="plane" size="1 1 1"/>{"".join(bodies)}</worldbody>
    </mujoco>""")
    return model, mujoco.MjData(model)


def by_mujoco(mujoco, model, data):
    mujoco.mj_resetData(model, data)
    steps = round(LOOK / model.opt.timestep)
    return stands(lambda: (1000 * data.qpos.reshape(-1, 7)[:, :3]).tolist(), lambda: mujoco.mj_step(model, data, steps))


def measure():
    try:
        import mujoco
    except ImportError:
        raise SystemExit('This benchmark needs MuJoCo: pip install -e ".[bench]"') from None

    scenarios = [load(labelled_scenario(tower)) for tower in LABELLED["towers"]]
    labels = np.array([tower["label"] == "stands" for tower in LABELLED["towers"]])
    models = [compiled(mujoco, scenario) for scenario in scenarios]
    judges = {
        "statics": lambda: stand([scenario.start for scenario in scenarios], LABELLED["friction"]),
        "physics": lambda: [by_pybullet(scenario) for scenario in scenarios],
        "mujoco": lambda: [by_mujoco(mujoco, *model) for model in models],
    }
    figures = {}
    for _ in range(5):
        for name, verdicts in judges.items():
            start = time.perf_counter()
            right = float(np.mean(verdicts() == labels))
            rate = round(len(labels) / (time.perf_counter() - start), 1)
            figures |= {f"{name}_per_s": max(rate, figures.get(f"{name}_per_s", 0)), f"{name}_right": right}
    ratios = {name: figures[f"{name}_per_s"] / figures["mujoco_per_s"] for name in ("statics", "physics")}
    return figures | {f"{name}_over_mujoco": round(ratio, 2) for name, ratio in ratios.items()}
