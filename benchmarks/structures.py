"""The ruling of sim.run against sim.balance, on 1,000 generated piles that are no chains: [agreed, piles]."""

from collections import defaultdict

import numpy as np

import sim
from benchmarks.fixtures.structures import KINDS, is_clear, random_structure

PILES = 1000


def measure():
    tally = defaultdict(list)
    for number in range(PILES):
        kind = KINDS[number % len(KINDS)]
        balanced = number % 2 == 0
        pile = random_structure(np.random.default_rng([2026, number]), kind, balanced=balanced)
        agreed = sim.run(pile).legal == balanced
        groups = ["clear", "clear_balanced" if balanced else "clear_unbalanced", kind.__name__]
        for group in ["all", *(groups if is_clear(pile) else ["under_2"])]:
            tally[group].append(agreed)
    return {name: [sum(agreed), len(agreed)] for name, agreed in sorted(tally.items())}
