"""sim.run on the bundled puzzles: how often a shaky hand builds each solution, and which need no thought."""

import statistics

import numpy as np

import sim
from benchmarks.fixtures.solutions import PUZZLES, in_the_middle, with_places
from sim.stack.noise import Noise
from sim.study.trial import slipped

HAND = Noise(x=0.5, angle=1.5)
BUILDS = 40
SEED = 2026
"""The puzzles were tuned on another."""


def shaky(puzzle, number):
    rng = np.random.default_rng([SEED, number])
    return with_places(puzzle, lambda step: slipped(step, HAND.slips(rng)))


def share_solved(puzzle):
    return sum(sim.run(shaky(puzzle, number)).passed for number in range(BUILDS)) / BUILDS


def measure():
    shares = {name: share_solved(puzzle) for name, puzzle in PUZZLES.items()}
    return {
        "puzzles": len(PUZZLES),
        "solved_in_the_middle": [name for name, puzzle in PUZZLES.items() if sim.run(in_the_middle(puzzle)).passed],
        "shaky_least": min(shares.values()),
        "shaky_median": statistics.median(shares.values()),
        "shaky": shares,
    }
