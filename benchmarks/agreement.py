"""sim.balance against 2 s of sim.World on fresh random towers, by how clear the case is: [agreed, towers]."""

from collections import defaultdict
from itertools import islice

import sim
from benchmarks.fixtures.towers import random_towers, stands_for, starting

TOWERS = 600
KINDS = {"toys": {"any_top": True}, "odd_shapes": {"odd": True, "any_top": True}}


def group(balance):
    if not balance.balanced:
        return "unbalanced"
    return "2_or_more" if balance.tilt_margin >= 2 else "under_2"


def measure():
    figures = {}
    for kind, options in KINDS.items():
        tally = defaultdict(list)
        for layout in islice(random_towers(2026, **options), TOWERS):
            scenario = starting(layout)
            balance = sim.balance(scenario)
            tally[group(balance)].append(stands_for(2, scenario) == balance.balanced)
        tally["clear"] = tally["2_or_more"] + tally["unbalanced"]
        tally["all"] = tally["clear"] + tally["under_2"]
        figures[kind] = {name: [sum(agreed), len(agreed)] for name, agreed in sorted(tally.items())}
    return figures
