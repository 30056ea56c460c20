"""Shapes that were not made for stacking: orders of four smooth animals, cairns of six stones, and datasets."""

import resource
import statistics
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

import sim
from benchmarks.carved import timed_plan
from benchmarks.fixtures.sculptures import ANIMALS, animal_set, stone_set
from sim.pieces.sets import read_set

MINUTE = 60
CAIRNS = 5
PICTURES = 24


def summary(results):
    seconds = [seconds for plan, seconds in results if plan and sim.run(plan.scenario).legal]
    return {
        "tried": len(results),
        "stand": len(seconds),
        "within_a_minute": sum(each < MINUTE for each in seconds),
        "median_s": round(statistics.median(seconds), 1),
        "longest_s": round(max(seconds for _, seconds in results), 1),
    }


def seconds_a_picture(pieces, folder):
    """Of processor time, for the whole command."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    command = ["dataset", "--pieces", pieces, "--out", folder, "--towers", PICTURES, "--workers", 1]
    subprocess.run([sys.executable, "-m", "sim", *map(str, command)], check=True, capture_output=True)
    return round((used() - before) / PICTURES, 1)


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rules = ["standing", "one_by_one"]
        cairns = [timed_plan(None, stone_set(folder, seed), rules=rules) for seed in range(100, 100 + CAIRNS)]
        animals = animal_set(folder)
        read_set(animals)  # They are split once, and that is not timed.
        return {
            "cairns": summary(cairns),
            "orders": summary([timed_plan(order, animals) for order in permutations(ANIMALS)]),
            "cpu_s_a_picture_carved": seconds_a_picture("carved", folder / "carved"),
            "cpu_s_a_picture_smooth": seconds_a_picture(animals, folder / "smooth"),
        }
