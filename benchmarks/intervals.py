"""One small study with 20 seeds: how often its 95% intervals hold the rate of all seeds together."""

import statistics
import tempfile

import sim
from sim.rates import Rate

SEEDS = range(1, 21)
ORDERS = [
    ["goose", "tiger", "octopus", "squirrel"],
    ["octopus", "squirrel", "goose", "tiger"],
    ["squirrel", "goose", "tiger", "octopus"],
    ["tiger", "octopus", "squirrel", "goose"],
]
STUDY = {"orders": ORDERS, "trials": 50, "plans": 5, "noise": {"x": 1, "angle": 3}}


def cells(seed):
    with tempfile.TemporaryDirectory() as folder:
        return sim.run_study(STUDY, folder, seed=seed).cells


def holds(interval, rate):
    low, high = interval
    return low <= rate <= high


def measure():
    held = []
    held_by_the_hand_alone = []
    widths = []
    for of_each_seed in zip(*map(cells, SEEDS), strict=True):
        pooled = statistics.fmean(cell.rate for cell in of_each_seed)
        for cell in of_each_seed:
            low, high = cell.interval
            widths.append(high - low)
            held.append(holds(cell.interval, pooled))
            held_by_the_hand_alone.append(holds(Rate(cell.successes, cell.trials).interval, pooled))
    return {
        "intervals": len(held),
        "held": sum(held),
        "held_if_plans_were_alike": sum(held_by_the_hand_alone),
        "mean_width": round(statistics.fmean(widths), 3),
    }
