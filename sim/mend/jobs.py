"""What a worker does for the search: weigh one order on paper, or plan it once and build it a few times."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.physics.moves import finish
from sim.pieces.cutout import Cutout
from sim.planner.forgiveness import SHAKY
from sim.planner.search import search, with_ids
from sim.scenario.planning import find_plan
from sim.scenario.scenario import load
from sim.stack.material import Material
from sim.study.analysis.samples import Fall, Sample, fall_of
from sim.study.trial import CRASHED, Trial, attempt

BUILDS = 6
"""Of each plan. That tells most for its time, given what a plan costs and how much plans differ."""

BEAM = 3
"""On paper."""

GLOOM = 4
"""The planner's guess at a tower's chance is far too gloomy. This root of it is nearer to what is then built."""


class Job(NamedTuple):
    pieces: Sequence[Cutout]
    """Bottom first."""
    seed: Sequence[int]


def promise(job: Job) -> float:
    """Roughly how often the best tower on paper would stand."""
    towers = finish(search([with_ids(job.pieces)], Material(), BEAM))
    return math.exp(towers[0].worth(tallest=False) / GLOOM) if towers else 0


def sample(job: Job) -> Sample:
    """With the hand and the wood of the bundled `orders` study."""
    order = tuple(piece.name for piece in job.pieces)
    rng = np.random.default_rng(job.seed)
    planned = find_plan([job.pieces], Material(), rng)
    if planned is None:
        return Sample.unplanned(order, BUILDS)
    scenario = load(planned.scenario)
    builds = 0
    falls = Counter[Fall]()
    for number in range(BUILDS):
        slips = [SHAKY.slips(rng) for _ in order]
        trial = attempt(scenario, Trial(number, 1, slips), planned=True)
        builds += trial.outcome != CRASHED
        if trial.step:
            falls[fall_of(order, trial.step, trial.joint.upper if trial.joint else None)] += 1
    return Sample(builds, falls)


def share_that_stands(job: Job) -> float:
    return sample(job).rate.successes / BUILDS
