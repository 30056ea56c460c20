"""sim.run on 2,000 random block towers against a sum of moments: [right, towers]. Half are placed, half started."""

from collections import defaultdict
from itertools import product

import numpy as np

import sim
from benchmarks.fixtures.blocks import random_tower, scenario, stands

TOWERS = 2000


def measure():
    rng = np.random.default_rng(2026)
    tally = defaultdict(list)
    for _, stable, placed in product(range(TOWERS // 4), (True, False), (True, False)):
        result = sim.run(scenario(random_tower(rng, stands=stable), placed=placed))
        tally["stable" if stable else "falling"].append(stands(result) == stable)
    tally["all"] = tally["stable"] + tally["falling"]
    return {name: [sum(right), len(right)] for name, right in tally.items()}
