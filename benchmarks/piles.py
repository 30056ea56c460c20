"""sim.balance against 1 s of sim.World on random piles in 3D, by how clear the case is: [agreed, piles]."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import sim
from benchmarks.fixtures.piles import concave_solids, group, random_pile, stays_put

PILES = 300


def measure():
    tally = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        solids = concave_solids(Path(folder))
        for number in range(PILES):
            pile = random_pile(np.random.default_rng([2026, number]), solids)
            balance = sim.balance(pile)
            tally[group(balance)].append(stays_put(pile) == balance.balanced)
    tally["clear"] = tally["2_or_more"] + tally["unbalanced"]
    tally["all"] = tally["clear"] + tally["under_2"]
    return {name: [sum(agreed), len(agreed)] for name, agreed in sorted(tally.items())}
