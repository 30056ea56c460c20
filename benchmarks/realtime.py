"""The four animals of first-tower, simulated for 30 s."""

import time

from sim.physics import moves
from sim.physics.world import World
from sim.scenario.runner import play
from sim.scenario.scenario import load


def measure():
    scenario = load("first-tower")
    with World(scenario.material) as world:
        moves.finish(play(scenario, world))
        start = time.perf_counter()
        list(moves.wait(world, 30))
        return {"times_real_time": round(30 / (time.perf_counter() - start), 1)}
