"""Studies from end to end: builds a second on one worker and on two, and a study at one and at ten times the size."""

import json
import resource
import subprocess
import sys
import tempfile
import time

import sim
from benchmarks.fixtures.shapes import block

ANIMALS = {"orders": 4, "trials": 60, "plans": 1, "seed": 1, "noise": {"x": 1, "angle": 3}}
BLOCKS = {"scenario": {"pieces": {"b": block(40, 10)}, "step": [{"place": "b"}]}, "trials": 2400, "noise": {"x": 1}}
"""Cheap trials, as many as `orders` has, so that whatever grows with the study would show."""

WARM_UP = 10
"""Trials for each worker before the clock starts."""


def per_second(study, workers):
    """From the first trials that come back to the last: without starting, planning or the report."""
    marks = []

    def progress(stage, done, _):
        if stage == "Building" and done >= WARM_UP * workers:
            marks.append((done, time.perf_counter()))

    with tempfile.TemporaryDirectory() as folder:
        sim.run_study(study, folder, workers=workers, progress=progress)
    done_at_start, start = marks[0]
    done_at_end, end = marks[-1]
    return (done_at_end - done_at_start) / (end - start)


def blocks(trials):
    rate = per_second(BLOCKS | {"trials": trials}, workers=1)
    return {
        "rate": rate,
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        "worker_memory": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss,
    }


def blocks_in_own_process(trials):
    """A process's peak memory never falls."""
    command = [sys.executable, "-m", "benchmarks.study", str(trials)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def measure():
    one = per_second(ANIMALS, workers=1)
    two = per_second(ANIMALS, workers=2)
    usual = blocks_in_own_process(BLOCKS["trials"])
    large = blocks_in_own_process(10 * BLOCKS["trials"])
    return {
        "builds_per_s_one_worker": round(one, 1),
        "two_workers_over_one": round(two / one, 2),
        "time_per_trial_at_10x": round(usual["rate"] / large["rate"], 2),
        "memory_at_10x": round(large["memory"] / usual["memory"], 3),
        "worker_memory_at_10x": round(large["worker_memory"] / usual["worker_memory"], 3),
    }


if __name__ == "__main__":
    print(json.dumps(blocks(int(sys.argv[1]))))
