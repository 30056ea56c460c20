"""Trying versions of a set on the workers, stage by stage, and against the clock."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sim.errors import TeeterError
from sim.jobs.batches import Batch, Progress, Workers, in_order
from sim.mend.changes import Change, SetFile
from sim.physics.moves import finish
from sim.pieces.cutout import Cutout
from sim.planner.perches import SHAKY
from sim.planner.search import search
from sim.rates import Rate
from sim.referee.roll import Roll
from sim.scenario.planning import find_plan
from sim.scenario.scenario import load
from sim.stack.layout import with_ids
from sim.stack.material import Material
from sim.study.analysis.rolls import (
    Fall,
    Order,
    Sample,
    Samples,
    fall_of,
    mean_rate,
    names_both_ends,
    roll_rates,
    stands_out,
)
from sim.study.results import difference
from sim.study.trial import CRASHED, Trial, attempt

# What a worker does: weigh one order on paper, or plan it once and build it a few times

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


# How well one version stands, and whether another is better by more than chance


@dataclass(frozen=True)
class Standing:
    samples: Samples
    """Of every order."""

    @cached_property
    def rolls(self) -> list[tuple[Roll, Rate]]:
        """Those that name both ends, the hardest first."""
        rolls = [(roll, rate) for roll, rate in roll_rates(self.samples).items() if names_both_ends(roll)]
        return sorted(rolls, key=lambda pair: pair[1].share)

    @property
    def mean(self) -> Rate:
        return mean_rate(self.samples, self.samples)

    @property
    def hardest_roll(self) -> Roll:
        roll, _ = self.rolls[0]
        return roll

    @property
    def has_a_hardest(self) -> bool:
        """By more than chance."""
        return stands_out(self.hardest_roll, dict(self.rolls))

    @property
    def hardest(self) -> Rate:
        _, rate = self.rolls[0]
        return rate

    @property
    def easiest(self) -> Rate:
        _, rate = self.rolls[-1]
        return rate

    def orders_of_hardest(self, rolls: int) -> list[Order]:
        return [order for roll, _ in self.rolls[:rolls] for order in roll.orders()]

    def with_more(self, order: Order, sample: Sample) -> "Standing":
        return Standing({**self.samples, order: [*self.samples[order], sample]})

    def to_dict(self) -> dict[str, Any]:
        return {
            "mean": self.mean.share,
            "hardest": self.hardest.share,
            "easiest": self.easiest.share,
            "mean_interval": list(self.mean.interval),
            "hardest_interval": list(self.hardest.interval),
            "hardest_roll": {
                "bottom": self.hardest_roll.bottom,
                "top": self.hardest_roll.top,
                "clear": self.has_a_hardest,
            },
        }


def is_a_gain(before: Standing, after: Standing, hard_orders: Sequence[Order]) -> bool:
    """The hard orders must be named before these samples are seen. They must gain clearly, and not at others' cost."""
    least_gain, _ = difference(mean_rate(before.samples, hard_orders), mean_rate(after.samples, hard_orders))
    return least_gain > 0 and after.hardest.share > before.hardest.share and after.mean.share >= before.mean.share


# Handing out the work

Output = TypeVar("Output")


class Task(NamedTuple):
    change: Change | None
    """None for the set as it is."""
    order: Order
    luck: int
    """Tasks of one stage that have the same have the same seed, so that they differ only in the change."""


class Stage(NamedTuple):
    name: str
    ends_by: float
    """A share of the whole time."""


class OutOfTimeError(Exception):
    """Even the work that is needed does not fit."""


class Bench:
    def __init__(self, file: SetFile, workers: Workers, seed: int, seconds: float, progress: Progress) -> None:
        self._file = file
        self._workers = workers
        self._seed = abs(seed)
        self._seconds = seconds
        self._progress = progress
        self._began = time.monotonic()
        self._runs = 0
        self.was_rushed = False
        """Whether the clock has cut a stage short."""

    def run(
        self, stage: Stage, function: Callable[[Job], Output], tasks: Sequence[Task], needed: int
    ) -> Iterator[tuple[Task, Output]]:
        """The first so many tasks are `needed`, and the rest are done while there is time. No run shares a seed."""
        if self._is_past(1):
            raise OutOfTimeError
        self._runs += 1
        self._progress(stage.name, 0, len(tasks))
        batches = (Batch(function, [self._job(task)]) for task in self._in_time(stage, tasks, needed))
        for done, [(_, output)] in enumerate(in_order(self._workers, batches), 1):
            task = tasks[done - 1]
            if output is None:
                raise TeeterError(f"{', '.join(task.order)} crashes every worker. Check that they have enough memory.")
            self._progress(stage.name, done, len(tasks))
            yield task, output
            if self._is_past(1) and done < needed:
                raise OutOfTimeError

    def _in_time(self, stage: Stage, tasks: Sequence[Task], needed: int) -> Iterator[Task]:
        for number, task in enumerate(tasks):
            if number >= needed and self._is_past(stage.ends_by):
                self.was_rushed = True
                return
            yield task

    def _is_past(self, share: float) -> bool:
        return time.monotonic() > self._began + share * self._seconds

    def _job(self, task: Task) -> Job:
        pieces = {name: drawing.piece for name, drawing in self._file.drawings.items()}
        if task.change:
            pieces[task.change.after.piece.name] = task.change.after.piece
        # Paint is most of a piece's bulk, and changes nothing.
        return Job([replace(pieces[name], paint=()) for name in task.order], (self._seed, self._runs, task.luck))
