"""All 24 orders: time to solve, and how often each plan stands in 100 fresh builds with errors of 1 mm and 3°."""

import statistics
import time
from itertools import permutations

import numpy as np

import sim
from sim.pieces.animals import ANIMALS
from sim.scenario.solve import find_plan
from sim.stack.material import Material
from tests.shapes import LABELLED, cut

BUILDS = 100


def shaky(step, rng):
    return step | {"x": step.get("x", 0) + rng.normal(0, 1), "angle": step.get("angle", 0) + rng.normal(0, 3)}


def measure():
    rng, seconds, rates = np.random.default_rng(2026), [], {}
    lasting, shapes = 0, [cut(*entry) for entry in LABELLED["pieces"].items()]
    sim.run("first-tower")  # Loads the animals and the engine.
    for order in permutations(ANIMALS):
        start = time.perf_counter()
        scenario = sim.solve(order).scenario
        seconds.append(time.perf_counter() - start)
        lasting += sim.run(scenario | {"step": [*scenario["step"], {"wait": 10}]}).legal
        builds = (scenario | {"step": [shaky(step, rng) for step in scenario["step"]]} for _ in range(BUILDS))
        rates["".join(name[0] for name in order)] = sum(sim.run(build).legal for build in builds) / BUILDS
    return {
        "mean_solve_s": round(statistics.mean(seconds), 2),
        "legal_after_10_s": lasting,
        "reference_orders_solved": sum(bool(find_plan([order], Material(), 0)) for order in permutations(shapes)),
        "worst_rate": min(rates.values()),
        "median_rate": statistics.median(rates.values()),
        "best_rate": max(rates.values()),
        "rates": rates,
    }
