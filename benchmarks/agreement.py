"""Statics against 2 s of PyBullet on 1,500 fresh random towers, by tilt margin: [agreed, towers]."""

from collections import defaultdict
from itertools import islice

from sim.stack.material import Material
from sim.statics.balance import weigh
from tests.towers import random_towers, stands_for


def measure():
    material, tally = Material(), defaultdict(list)
    for layout in islice(random_towers(2026), 1500):
        statics = weigh(layout, material)
        margin = statics.tilt_margin
        group = "margin_2_or_more" if margin >= 2 else "margin_1_to_2" if margin >= 1 else "margin_under_1"
        tally[group if statics.balanced else "unbalanced"].append(stands_for(2, layout, material) == statics.balanced)
    return {group: [sum(agreed), len(agreed)] for group, agreed in sorted(tally.items())}
