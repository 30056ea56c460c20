"""Studies from end to end: builds a second on one worker and on two, and a study at one and at ten times the size."""

import json
import resource
import subprocess
import sys
import tempfile
import time

import sim
from tests.shapes import block

ANIMALS = {"orders": 4, "trials": 60, "seed": 1, "noise": {"x": 1, "angle": 3}}
BLOCKS = {"scenario": {"pieces": {"b": block(40, 10)}, "step": [{"place": "b"}]}, "trials": 2400, "noise": {"x": 1}}
"""Cheap trials, as many as `orders` has, so that whatever grows with the study would show."""


def per_second(study, workers):
    """From the first trials that come back to the last: without starting, planning or the report."""
    marks = []

    def progress(stage, done, _):
        if stage == "Building" and done >= 10 * workers:
            marks.append((done, time.perf_counter()))

    with tempfile.TemporaryDirectory() as folder:
        sim.run_study(study, folder, workers=workers, progress=progress)
    return (marks[-1][0] - marks[0][0]) / (marks[-1][1] - marks[0][1])


def in_own_process(trials):
    command = [sys.executable, "-m", "benchmarks.study", str(trials)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def measure():
    one, two = (per_second(ANIMALS, workers) for workers in (1, 2))
    usual, large = (in_own_process(times * BLOCKS["trials"]) for times in (1, 10))
    return {
        "builds_per_s_one_worker": round(one, 1),
        "two_workers_over_one": round(two / one, 2),
        "time_per_trial_at_10x": round(usual[0] / large[0], 2),
        "memory_at_10x": round(large[1] / usual[1], 3),
        "worker_memory_at_10x": round(large[2] / usual[2], 3),
    }


if __name__ == "__main__":
    rate = per_second(BLOCKS | {"trials": int(sys.argv[1])}, 1)
    peaks = [resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    print(json.dumps([rate, *peaks]))
