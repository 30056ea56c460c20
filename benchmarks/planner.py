"""All 24 orders: time to solve, and how often each plan stands in 100 fresh builds with errors of 1 mm and 3°."""

import statistics
import tempfile
import time
from itertools import permutations
from pathlib import Path

import numpy as np
import tomlkit

import sim
from benchmarks.fixtures.shapes import LABELLED
from sim.pieces.animals import ANIMALS

BUILDS = 100


def shaky(scenario, rng):
    steps = [
        step | {"x": step.get("x", 0) + rng.normal(0, 1), "angle": step.get("angle", 0) + rng.normal(0, 3)}
        for step in scenario["step"]
    ]
    return scenario | {"step": steps}


def reference_orders_solved():
    with tempfile.TemporaryDirectory() as folder:
        piece_set = Path(folder, "pieces.toml")
        piece_set.write_text(tomlkit.dumps({"pieces": LABELLED["pieces"]}))
        return sum(sim.solve(order, pieces=piece_set) is not None for order in permutations(LABELLED["pieces"]))


def measure():
    rng = np.random.default_rng(2026)
    seconds = []
    rates = {}
    lasting = 0
    sim.run("first-tower")  # Loads the animals and the engine.
    for order in permutations(ANIMALS):
        start = time.perf_counter()
        scenario = sim.solve(order).scenario
        seconds.append(time.perf_counter() - start)
        lasting += sim.run(scenario | {"step": [*scenario["step"], {"wait": 10}]}).legal
        initials = "".join(name[0] for name in order)
        rates[initials] = sum(sim.run(shaky(scenario, rng)).legal for _ in range(BUILDS)) / BUILDS
    return {
        "mean_solve_s": round(statistics.mean(seconds), 2),
        "legal_after_10_s": lasting,
        "reference_orders_solved": reference_orders_solved(),
        "worst_rate": min(rates.values()),
        "median_rate": statistics.median(rates.values()),
        "best_rate": max(rates.values()),
        "rates": rates,
    }
