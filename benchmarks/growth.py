"""How the cost grows: sim.balance on walls of bricks, and sim.run on two outlines of ten times the points."""

import json
import resource
import subprocess
import sys
import time

import numpy as np

import sim
from benchmarks.fixtures.shapes import block

RIMS = {
    "wavy": lambda turns: 20 + 2 * np.sin(7 * turns),
    "toothed": lambda turns: 20 + 2 * np.sin(7 * turns) + 0.3 * (np.arange(len(turns)) % 2),
}
"""A smooth outline, and one in which every second corner points inwards."""


def wall(rows):
    """Each row has ten bricks, and is half a brick along from the last."""
    start = [
        {"piece": "brick", "id": f"{row} {column}", "x": 40 * column + 20 * (row % 2) - 200, "z": 10 * row + 5}
        for row in range(rows)
        for column in range(10)
    ]
    return {"pieces": {"brick": block(40, 10)}, "start": start}


def two_outlines(kind, points):
    """One is placed on the other, and each gets a second to come to rest."""
    turns = np.linspace(0, 2 * np.pi, points, endpoint=False)
    outline = np.column_stack([np.cos(turns), 0.7 * np.sin(turns)]) * RIMS[kind](turns)[:, None]
    steps = [{"place": "a"}, {"place": "a", "id": "b"}]
    return {"pieces": {"a": {"outline": outline.tolist()}}, "patience": 1, "step": steps}


def seconds(function, scenario):
    start = time.perf_counter()
    function(scenario)
    return round(time.perf_counter() - start, 2)


def in_own_process(kind, points):
    command = [sys.executable, "-m", "benchmarks.growth", kind, str(points)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def measure():
    sim.balance(wall(1))  # Loads the solver.
    figures = {f"wall_of_{10 * rows}_s": seconds(sim.balance, wall(rows)) for rows in (4, 10)}
    return figures | {f"{kind}_{points}": in_own_process(kind, points) for kind in RIMS for points in (200, 2000)}


if __name__ == "__main__":
    sim.run({})  # Starts the engine.
    taken = seconds(sim.run, two_outlines(sys.argv[1], int(sys.argv[2])))
    print(json.dumps({"seconds": taken, "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}))
