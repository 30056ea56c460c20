"""`teeter dataset` with blocks at 224×224: its time, its memory at ten times the size, and what gives a label away."""

import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mujoco
import numpy as np
from PIL import ImageColor
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.fixtures.towers import MOVES
from sim.rates import Rate
from sim.scenario.scenario import load
from sim.workshop import mjcf

TOWERS = 1000
IN_MUJOCO = 200


def make(folder, towers):
    """The peak is that of the largest process."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "sim", "dataset", "--out", folder, "--towers", str(towers), "--json"]
    told = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    seconds = time.perf_counter() - start
    return seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, told["left_out"]


def features(row):
    """All that is known of a picture but the tower's shape."""
    drawn = [float(value) for key, value in row.items() if key.startswith(("camera_", "light_", "table_"))]
    colours = np.array([ImageColor.getrgb(colour) for colour in row["colours"].split()])
    matrices = [np.ravel(json.loads(row[key])) for key in ("intrinsics", "extrinsics")]
    return np.concatenate([drawn, colours[0], colours[-1], colours.mean(axis=0), *matrices, [int(row["pieces"])]])


def accuracy(inputs, rows):
    """Of logistic regression on the inputs and their squares. It learns from `train`, and is asked about the rest."""
    inputs = (inputs - inputs.mean(axis=0)) / (inputs.std(axis=0) + 1e-9)
    inputs = np.column_stack([inputs, inputs**2, np.ones(len(inputs))])
    labels = np.array([row["stands"] == "True" for row in rows])
    trains = np.array([row["split"] == "train" for row in rows])

    def loss(weights):
        scores = inputs[trains] @ weights
        value = np.sum(np.logaddexp(0, scores) - labels[trains] * scores) + weights @ weights / 2
        return value, (expit(scores) - labels[trains]) @ inputs[trains] + weights

    weights = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    right = (inputs[~trains] @ weights > 0) == labels[~trains]
    return str(Rate(int(right.sum()), len(right)))


def greatest_offset(scenario):
    """A hint from the tower's shape, to show that the classifier can learn."""
    positions = np.array([placed.pose.position for placed in scenario.start])
    return np.linalg.norm(np.diff(positions[:, :2], axis=0), axis=1).max()


def stands_in_mujoco(scenario):
    model = mujoco.MjModel.from_xml_string(mjcf.model(scenario.name, scenario.start, scenario.material).decode())
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(2 / model.opt.timestep))
    return 1000 * np.linalg.norm(data.xpos - model.body_pos, axis=1).max() < MOVES


def measure():
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        seconds, memory, _ = make(usual, TOWERS)
        large_seconds, large_memory, left_out = make(large, 10 * TOWERS)
        with Path(large, "metadata.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        scenarios = [load(Path(large, row["scenario"])) for row in rows]
    inputs = np.array([features(row) for row in rows])
    hinted = np.column_stack([inputs, list(map(greatest_offset, scenarios))])
    pairs = list(zip(scenarios, rows, strict=True))[:IN_MUJOCO]
    margins = np.array([float(row["tipping_margin"]) for row in rows])
    return {
        "seconds_for_1000": round(seconds, 1),
        "time_per_tower_at_10x": round(large_seconds / 10 / seconds, 2),
        "peak_mb": round(memory / 1024),
        "memory_at_10x": round(large_memory / memory, 3),
        "left_out_at_10x": left_out,
        "right_from_looks": accuracy(inputs, rows),
        "right_with_a_hint": accuracy(hinted, rows),
        "same_in_mujoco_of_200": sum(bool(stands_in_mujoco(each)) == (row["stands"] == "True") for each, row in pairs),
        "margins_standing": np.percentile(margins[margins > 0], [5, 50, 95]).round(1).tolist(),
        "margins_falling": np.percentile(margins[margins < 0], [5, 50, 95]).round(1).tolist(),
    }
