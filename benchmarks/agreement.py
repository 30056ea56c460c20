"""Statics against 2 s of PyBullet on fresh random towers, by tilt margin: [agreed, towers]."""

from collections import defaultdict
from itertools import islice

from sim.stack.material import Material
from sim.statics.balance import weigh
from tests.towers import random_towers, stands_for

TOWERS = 300
KINDS = {"toys": {}, "odd_shapes": {"odd": True, "any_top": True}}


def measure():
    material, figures = Material(), {}
    for kind, options in KINDS.items():
        tally = defaultdict(list)
        for layout in islice(random_towers(2026, **options), TOWERS):
            statics = weigh(layout, material)
            group = "unbalanced" if not statics.balanced else "2_or_more" if statics.tilt_margin >= 2 else "under_2"
            tally[group].append(stands_for(2, layout, material) == statics.balanced)
        figures[kind] = {group: [sum(agreed), len(agreed)] for group, agreed in sorted(tally.items())}
    return figures
