"""sim.World at rest, over real time: the four animals of first-tower for 30 s, and 54 crossed blocks for 3 s."""

import time

import sim
from benchmarks.fixtures.shapes import crossed_blocks


def speed(scenario, seconds):
    with sim.World(scenario) as world:
        world.settle()
        start = time.perf_counter()
        world.step(seconds)
        return round(seconds / (time.perf_counter() - start), 2)


def measure():
    return {
        "times_real_time": speed(sim.run("first-tower").scenario, 30),
        "crossed_blocks_times_real_time": speed(crossed_blocks(18), 3),
    }
