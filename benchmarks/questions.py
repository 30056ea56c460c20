"""`removable` and `bears` against the simulation, as [agreed, asked]; and how long the questions take."""

import math
import tempfile
import time
from collections import defaultdict
from itertools import permutations
from pathlib import Path

import numpy as np

import sim
from benchmarks.fixtures.sculptures import animal_set
from benchmarks.fixtures.structures import KINDS, random_structure
from sim.pieces.animals import ANIMALS
from sim.statics.loads import Strength

PILES = 200
MOVED = 1.0
"""A pile has given way once a piece has moved this far (mm)."""

SECONDS = 1.0

LOADS_A_TOWER = 3
RAMP = 30
"""A gradual push grows over this many ticks."""


def holds(world, change):
    with world.copy() as twin:
        before = twin._world.layout()
        twin.settle()
        try:
            change(twin)
        except sim.TeeterError:
            return None  # It fell by itself, or the load is too great to simulate. That agrees with nothing.
        for _ in range(10):
            twin.step(SECONDS / 10)
            now = twin.poses
            if any(placed.distance(now[placed.id]) > MOVED for placed in before if placed.id in now):
                return False
        return True


def a_load(balance, rng, downwards):
    """On a random point that is exposed. Loads that nothing gives way to are drawn again."""
    exposed = Strength(balance._statics)._exposed
    for _ in range(20):
        id = rng.choice(list(exposed))
        point = rng.choice(exposed[id])
        direction = np.array([0, 0, -1.0]) if downwards else rng.normal(size=3)
        if (grams := balance.bears(id, point, direction)) < math.inf:
            return id, point, grams * direction / np.linalg.norm(direction)
    return None


def confirms(world, load, ticks=1):
    """Whether the pile holds 90% of the load and gives way at 110%."""
    id, point, force = load

    def push(twin, share):
        for tick in range(1, ticks):
            twin.push(id, share * force * tick / ticks, point)
            twin.step()
        twin.push(id, share * force, point)

    return [holds(world, lambda twin, share=share: push(twin, share)) for share in (0.9, 1.1)] == [True, False]


def agreement(piles=PILES):
    tally = {"removable": [], "needed": [], "bears_downwards": [], "bears_any_way": []}
    for number in range(piles):
        rng = np.random.default_rng([28, number])
        scenario = random_structure(rng, KINDS[number % len(KINDS)], balanced=True)
        balance = sim.balance(scenario)
        with sim.World(scenario) as world:
            for id in balance._statics.structure.ids[1:]:
                stays = holds(world, lambda twin, id=id: twin.remove(id))
                tally["removable" if id in balance.removable else "needed"].append(stays == (id in balance.removable))
            for kind in ("bears_downwards", "bears_any_way"):
                if load := a_load(balance, rng, kind == "bears_downwards"):
                    tally[kind].append(confirms(world, load))
    return {name: [sum(agreed), len(agreed)] for name, agreed in tally.items()}


def sculptures():
    """On towers of `carved`."""
    rng = np.random.default_rng(28)
    tally = defaultdict(list)
    for order in list(permutations(ANIMALS))[::4]:
        tower = sim.run(sim.solve(order, pieces="carved").scenario).scenario
        balance = sim.balance(tower)
        with sim.World(tower) as world:
            for way in ("downwards", "any_way") * LOADS_A_TOWER:
                if load := a_load(balance, rng, way == "downwards"):
                    tally[f"carved_{way}_sudden"].append(confirms(world, load))
                    tally[f"carved_{way}_gradual"].append(confirms(world, load, RAMP))
    return {name: [sum(agreed), len(agreed)] for name, agreed in tally.items()}


def seconds(work):
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 1)


def crossed_blocks():
    places = [(level, across) for level in range(18) for across in (-25, 0, 25)]
    start = [
        {
            "piece": "block",
            "id": f"{level} {across}",
            "z": 7.5 + 15 * level,
            "xy"[1 - level % 2]: across,
            "yaw": 90 * (level % 2),
        }
        for level, across in places
    ]
    return {"pieces": {"block": {"box": [75, 25, 15]}}, "start": start}


def times():
    figures = {"removable_54_s": seconds(lambda: sim.balance(crossed_blocks()).removable)}
    with tempfile.TemporaryDirectory() as folder:
        for name, pieces in (("carved", "carved"), ("smooth", animal_set(Path(folder)))):
            tower = sim.run(sim.solve(pieces=pieces).scenario).scenario
            picture = Path(folder, "it.png")
            figures[f"strength_{name}_s"] = seconds(
                lambda t=tower, p=picture: sim.balance(t).save_picture(p, strength=True)
            )
            figures[f"risk_{name}_s"] = seconds(
                lambda tower=tower: sim.risk(tower, x=1, y=1, angle=2, yaw=2, workers=2)
            )
    return figures


def measure():
    return agreement() | sculptures() | times()
