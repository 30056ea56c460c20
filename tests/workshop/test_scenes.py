"""`teeter export`, read back by MuJoCo and by trimesh."""

import math
from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh

import sim
from benchmarks.fixtures.shapes import LABELLED, block, labelled_scenario, random_table
from benchmarks.fixtures.towers import MOVES
from sim.scenario import write
from sim.scenario.scenario import load
from sim.workshop import mjcf

PIECES = {
    "<a & b>": {"outline": [[0, 0], [40, 0], [40, 10], [10, 10], [10, 30], [0, 30]], "density": 2000},
    "world": {"box": [30, 20, 10], "colour": "#ff0000"},
    "log": {"cylinder": [20, 40]},
    "ball": {"sphere": 12},
}
START = [
    {"piece": "<a & b>", "x": -80, "z": 60, "angle": 20, "lean": 30, "yaw": 40},
    {"piece": "world", "z": 5, "yaw": 30, "fixed": True},
    {"piece": "log", "x": 80, "y": 30, "z": 10, "lean": 90},
    {"piece": "ball", "z": 16},
    {"piece": "tiger", "y": 100, "z": 50, "angle": 90},
]
MIXED = {"pieces": PIECES, "start": START}


def compiled(source):
    scenario = load(source)
    return mujoco.MjModel.from_xml_string(mjcf.model(scenario.name, scenario.start, scenario.material).decode())


def furthest_move(model, seconds):
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    start = data.xpos.copy()
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    return 1000 * np.linalg.norm(data.xpos - start, axis=1).max()


@pytest.mark.slow
def test_labelled_towers_get_the_same_verdict_in_mujoco():
    towers = LABELLED["towers"]
    stands = [furthest_move(compiled(labelled_scenario(tower)), 2) < MOVES for tower in towers]
    assert sum(each == (tower["label"] == "stands") for each, tower in zip(stands, towers, strict=True)) >= 95


def test_mjcf_has_our_poses_shapes_and_masses(teeter):
    write.save(MIXED, Path("mixed.toml"))
    assert teeter("export", "mixed.toml", "--out", "mixed.xml")[0] == 0
    model = mujoco.MjModel.from_xml_path("mixed.xml")
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert (model.nbody, model.njnt, model.body(1).name) == (6, 4, "<a & b>")
    assert 1000 * model.body_mass[1:5] == pytest.approx([16.8, 4.26, 0.71 * 4 * math.pi, 0.71 * 0.288 * math.pi])
    for number, placed in enumerate(load(MIXED).start, 1):
        assert 1000 * data.xpos[number] == pytest.approx(placed.pose.position)
        geoms = np.flatnonzero(model.geom_bodyid == number)
        lowest = min(mujoco.mj_geomDistance(model, data, 0, geom, 1, None) for geom in geoms)
        assert 1000 * lowest == pytest.approx(placed.bottom, abs=0.01)

    shape = trimesh.creation.extrude_polygon(load(MIXED).start[0].piece.outline, 14)
    shape.density = 2000e-9
    moments = np.linalg.eigvalsh(shape.moment_inertia) * 1e-6
    assert sorted(model.body_inertia[1]) == pytest.approx(moments, rel=1e-4)


@pytest.mark.parametrize(("degrees", "slides"), [(15, False), (18, True)])
def test_a_pair_has_the_geometric_mean_of_its_frictions(degrees, slides):
    """That is 0.3, which gives way at 16.7°."""
    pieces = {"base": {"box": [80, 80, 10], "friction": 0.9}, "top": block(30, 5) | {"friction": 0.1}}
    model = compiled({"pieces": pieces, "start": [{"piece": "base", "z": 5}, {"piece": "top", "z": 12.5}]})
    model.opt.gravity = 9.81 * np.array([math.sin(math.radians(degrees)), 0, -math.cos(math.radians(degrees))])
    assert (furthest_move(model, 0.3) > 2) == slides


@pytest.mark.parametrize("seed", range(8))
def test_mujoco_takes_odd_shapes(seed):
    model = compiled({"pieces": {"odd": random_table(seed)}, "start": [{"piece": "odd", "z": 200}]})
    assert furthest_move(model, 0.1) == pytest.approx(49, abs=1.5)


def test_gltf_has_each_piece_painted_in_its_place(teeter):
    write.save(MIXED, Path("mixed.toml"))
    assert teeter("export", "mixed.toml", "--out", "mixed.glb")[0] == 0
    scene = trimesh.load("mixed.glb")
    assert len(scene.graph.nodes_geometry) == len(START)
    for mesh in scene.dump():
        [placed] = [each for each in load(MIXED).start if each.id == mesh.metadata["name"]]
        x, up, front = 1000 * mesh.vertices.T
        ours = np.ptp(placed.corners, axis=0)
        assert (np.ptp(x), np.ptp(front), np.ptp(up)) == pytest.approx(ours, abs=0.1)
        assert (x.min(), -front.max(), up.min()) == pytest.approx(placed.corners.min(axis=0), abs=0.1)
    assert scene.geometry["world"].visual.material.baseColorFactor.tolist() == [255, 0, 0, 255]
    assert len(scene.geometry["tiger"].visual.material.baseColorTexture.getcolors(10**6)) > 100


def test_steps_are_taken_first_and_bad_input_is_refused(teeter):
    assert teeter("export", "first-tower", "--out", "tower.xml")[0] == 0
    model = mujoco.MjModel.from_xml_path("tower.xml")
    ended = [pose.position for pose in sim.run("first-tower").poses.values()]
    assert 1000 * model.body_pos[1:] == pytest.approx(np.array(ended))
    assert furthest_move(model, 1) < MOVES

    teeter("export", "overhang-4-at-104", "--out", "waits.xml")
    assert furthest_move(mujoco.MjModel.from_xml_path("waits.xml"), 1) > 10

    write.save({"start": [{"piece": "tiger", "z": 0}]}, Path("sunk.toml"))
    write.save({"name": "Empty"}, Path("empty.toml"))
    for source, out, words in [
        ("first-tower", "tower.obj", "End it in .xml"),
        ("race-rattle", "race.xml", "jungle race"),
        ("sunk.toml", "sunk.xml", "inside or below the table"),
        ("empty.toml", "empty.glb", "nothing on the table"),
    ]:
        status, _, err = teeter("export", source, "--out", out)
        assert (status, words in err, Path(out).exists()) == (2, True, False)
