"""All 24 orders: time to solve, and how often each plan stands in 100 fresh builds with errors of 1 mm and 3°."""

import statistics
import time
from itertools import permutations

import numpy as np

import sim
from sim.pieces.animals import ANIMALS

BUILDS = 100


def shaky(step, rng):
    return step | {"x": step.get("x", 0) + rng.normal(0, 1), "angle": step.get("angle", 0) + rng.normal(0, 3)}


def measure():
    rng, seconds, rates = np.random.default_rng(2026), [], {}
    sim.run("first-tower")  # Loads the animals and the engine.
    for order in permutations(ANIMALS):
        start = time.perf_counter()
        scenario = sim.solve(order).scenario
        seconds.append(time.perf_counter() - start)
        builds = (scenario | {"step": [shaky(step, rng) for step in scenario["step"]]} for _ in range(BUILDS))
        rates["".join(name[0] for name in order)] = sum(sim.run(build).legal for build in builds) / BUILDS
    return {
        "mean_solve_s": round(statistics.mean(seconds), 2),
        "worst_rate": min(rates.values()),
        "median_rate": statistics.median(rates.values()),
        "best_rate": max(rates.values()),
        "rates": rates,
    }
