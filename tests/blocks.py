"""Random towers of plain blocks, with their margins from a sum of moments. For tests and benchmarks."""

import math
from typing import NamedTuple

import numpy as np

import sim
from tests.shapes import block

SHORTEST, LONGEST = 1, 300
"""Sides (mm)."""

MASS_RATIO = 300

CLEAR = 2
"""A tower stands or falls by at least this tilt (degrees)."""

TURNS, MOVES = 0.5, 0.5
"""In a tower that stands, no block turns or moves by this much (degrees, mm)."""


class Block(NamedTuple):
    width: float
    height: float
    thickness: float
    x: float
    y: float

    @property
    def volume(self):
        return self.width * self.height * self.thickness


def margin(blocks):
    """The least tilt at which the weight above a joint passes its edge (degrees). Negative if it has already."""
    tops = np.cumsum([each.height for each in blocks])
    centres = np.array([(each.x, each.y, top - each.height / 2) for each, top in zip(blocks, tops, strict=True)])
    halves = np.array([(each.width, each.thickness) for each in blocks]) / 2
    lows = centres[:, :2] - halves
    highs = centres[:, :2] + halves
    least = 90
    for level, upper in enumerate(blocks):
        joint = slice(max(0, level - 1), level + 1)
        low = lows[joint].max(axis=0)
        high = highs[joint].min(axis=0)
        load = np.average(centres[level:], axis=0, weights=[each.volume for each in blocks[level:]])
        inside = min(*(load[:2] - low), *(high - load[:2]))
        above = load[2] - (tops[level] - upper.height)
        least = min(least, math.degrees(math.atan2(inside, above)))
    return least


def random_blocks(rng, count):
    """Their sizes are alike in some towers, and far apart in others."""
    typical = rng.uniform(math.log(SHORTEST), math.log(LONGEST))
    spread = rng.uniform(0.2, 1.2)
    sizes = np.exp(rng.normal(typical, spread, (count, 3))).clip(SHORTEST, LONGEST)
    if rng.random() < 0.5:
        sizes = sizes[np.argsort(sizes.prod(axis=1))]  # Heavy on light is the hardest to simulate.
    narrowest = sizes.min(axis=0)
    xs = rng.uniform(-0.49, 0.49, count) * narrowest[0]
    ys = rng.uniform(-0.49, 0.49, count) * narrowest[2] * rng.integers(2)
    return [Block(*row) for row in np.column_stack([sizes, xs, ys]).tolist()]


def random_tower(rng, *, stands):
    """Two to six blocks. Every stage clearly stands, but for the last stage of a tower that is to fall."""
    count = rng.integers(2, 7)
    while True:
        blocks = random_blocks(rng, count)
        volumes = [each.volume for each in blocks]
        if max(volumes) > MASS_RATIO * min(volumes):
            continue
        last = margin(blocks)
        as_wanted = last >= CLEAR if stands else last <= -CLEAR
        if as_wanted and all(margin(blocks[:stage]) >= CLEAR for stage in range(1, count)):
            return blocks


def scenario(blocks, *, placed):
    """Built with place steps, or else started all at once."""
    pieces = {}
    steps = []
    start = []
    floor = 0
    for number, each in enumerate(blocks):
        name = f"b{number}"
        pieces[name] = block(each.width, each.height, each.thickness)
        steps.append({"place": name, "x": each.x, "y": each.y})
        start.append({"piece": name, "x": each.x, "y": each.y, "z": floor + each.height / 2})
        floor += each.height
    return {"pieces": pieces, "step": steps} if placed else {"pieces": pieces, "start": start}


def stands(result: sim.Result):
    turned = max(abs(turn) for pose in result.poses.values() for turn in (pose.angle, pose.lean, pose.yaw))
    return result.at_rest and turned < TURNS and max(result.moved.values()) < MOVES
