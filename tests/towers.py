"""Fresh random towers, and the simulation's verdict on a tower. For tests and benchmarks."""

import math

import numpy as np

from sim.physics import moves
from sim.physics.world import World
from sim.pieces.animals import ANIMALS, animal
from sim.planner.perches import perches
from sim.planner.search import Tower
from sim.stack.layout import Placed
from sim.stack.pose import Pose
from sim.statics.plane import TABLE_TOP, core
from tests.shapes import LABELLED, cut, random_table

MOVES = 0.5
"""A tower moves if any centre of mass goes further than this (mm)."""


def random_towers(seed, friction=0.45):
    """Four pieces in exact contact, of which the lower three balance. Animals, reference shapes and odd shapes mix."""
    rng = np.random.default_rng(seed)
    shapes = [*map(animal, ANIMALS), *(cut(*entry) for entry in LABELLED["pieces"].items())]
    shapes += [cut(f"odd {number}", random_table(seed + number)) for number in range(4)]
    while True:
        tower, (*lower, top) = Tower(), (shapes[index] for index in rng.permutation(len(shapes))[:4])
        for piece in lower:
            if not (ideas := list(tower.with_next(piece.name, piece, friction))):
                break
            tower = ideas[rng.integers(len(ideas))]
        else:
            *below, base = tower.layout
            found = perches(top, base, [TABLE_TOP, *below], base.pose.x, friction)
            for pose in rng.permutation(found.poses[found.forgiveness > 0])[:2]:
                placed = Placed(top.name, top, Pose(*pose.tolist()))
                if not any(core(placed).intersects(core(other)) for other in tower.layout):
                    yield (*tower.layout, placed)


def stands_for(seconds, layout, material):
    with World(material) as world:
        for placed in layout:
            world.add(placed)
        world.let_go(list(world.bodies))
        return not any(
            math.dist(world.placed(placed.id).pose.position, placed.pose.position) > MOVES
            for _ in moves.wait(world, seconds)
            for placed in layout
        )
