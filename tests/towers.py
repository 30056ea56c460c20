"""Fresh random towers, and the simulation's verdict on a tower. For tests and benchmarks."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

import sim
from sim.pieces.animals import ANIMALS, animal
from sim.planner.tower import Tower
from sim.scenario import write
from sim.stack.material import Material
from tests.shapes import LABELLED, cut, random_table

LOOK = 1 / 60
"""It is looked at this often (s)."""

MOVES = 0.5
"""A tower moves if any centre of mass goes further than this (mm)."""


def random_towers(seed, *, odd=False, any_top=False, friction=0.45):
    """Independent towers of four in exact contact, from the animals and the reference shapes, or from odd shapes too.

    They balance, unless `any_top` lets the last piece go wherever it would rest if the tower held still.
    """
    rng = np.random.default_rng(seed)
    material = Material(friction=friction)
    shapes = [*map(animal, ANIMALS), *(cut(*entry) for entry in LABELLED["pieces"].items())]
    shapes += [cut(f"odd {number}", random_table(seed + number)) for number in range(8 * odd)]
    while True:
        tower = Tower()
        for piece in (shapes[index] for index in rng.permutation(len(shapes))[:4]):
            if any_top and len(tower.layout) == 3:
                tower = replace(tower, joints=())
            if not (ideas := list(islice(tower.with_next(piece.name, piece, material), rng.integers(1, 8)))):
                break
            tower = ideas[-1]
        else:
            yield tower.layout


def starting(layout, material=None):
    return write.scenario("tower", layout, material)


def stands_for(seconds, scenario):
    with sim.World(scenario) as world:
        start = world.poses
        while world.seconds < seconds:
            world.step(LOOK)
            if furthest(start, world.poses) > MOVES:
                return False
        return True


def furthest(before, after):
    return max(math.dist(before[id].position, after[id].position) for id in before)
