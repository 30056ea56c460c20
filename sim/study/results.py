"""What a study's folder holds, finished or not, as plain values."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import NormalDist, variance
from typing import Any, NamedTuple

from scipy.special import stdtrit

from sim.errors import TeeterError
from sim.files.tables import LONGEST_NAME
from sim.rates import Rate, Z
from sim.study import settings
from sim.study.design import orders
from sim.study.format import Study
from sim.study.store import TRIALS, Tally, reading, study_in
from sim.study.trial import CRASHED, FAILED, STOOD, Trial, slipped

# Rates whose intervals include the variation between plans, and not only the hand's

UPPER_END = 0.975
"""Of a 95% interval, as a quantile."""

USUAL_LIKENESS = 0.1
"""The correlation between two builds of one plan, erring high: our animals have 0.06, and flawed sets less."""

USUAL_WEIGHT = 3
"""That counts like so many more plans, because two or three say little of how much plans differ."""


def total(rates: Iterable[Rate]) -> Rate:
    """All their trials together."""
    listed = list(rates)
    return Rate(sum(rate.successes for rate in listed), sum(rate.trials for rate in listed))


def pooled(orders: Iterable[Sequence[Rate]]) -> Rate:
    """The mean over orders, each given as the rates of its plans."""
    listed = list(orders)
    return widened(Rate.mean(total(plans) for plans in listed), listed)


def widened(mean: Rate, orders: Iterable[Sequence[Rate]]) -> Rate:
    """The same share, of only as many trials as it is worth when plans of one order differ.

    This is the effective sample size of a clustered survey, with Student's allowance for few clusters.
    """
    tried = [[plan for plan in plans if plan.trials] for plans in orders]
    tried = [plans for plans in tried if plans]
    all_plans = sum(len(plans) for plans in tried)
    freedom = all_plans - len(tried)
    if not freedom:
        return mean
    # Both are factors on the variance that the hand alone would give.
    of_the_hand = mean.share * (1 - mean.share) / mean.trials
    of_both = sum(_variance_of_mean(plans) for plans in tried) / len(tried) ** 2
    seen = of_both / of_the_hand if of_the_hand else 1
    usual = 1 + USUAL_LIKENESS * (mean.trials / all_plans - 1)

    factor = (freedom * seen + USUAL_WEIGHT * usual) / (freedom + USUAL_WEIGHT)
    allowance = (float(stdtrit(freedom + USUAL_WEIGHT, UPPER_END)) / Z) ** 2
    trials = mean.trials / max(1, factor * allowance)
    return Rate(mean.share * trials, trials)


def _variance_of_mean(plans: Sequence[Rate]) -> float:
    """Of one order's rate. With a single plan, only the hand's luck can be seen."""
    if len(plans) > 1:
        return variance(plan.share for plan in plans) / len(plans)
    [plan] = plans
    return plan.share * (1 - plan.share) / plan.trials


def z_for(comparisons: int) -> float:
    """The standard deviations at which so many intervals all hold at once, 95 times in 100 (Bonferroni)."""
    return NormalDist().inv_cdf(1 - (1 - UPPER_END) / comparisons)


def difference(first: Rate, second: Rate, z: float = Z) -> tuple[float, float]:
    """Newcombe's interval for the second share less the first."""
    first_low, first_high = first.interval_at(z)
    second_low, second_high = second.interval_at(z)
    gain = second.share - first.share
    below = math.hypot(second.share - second_low, first_high - first.share)
    above = math.hypot(second_high - second.share, first.share - first_low)
    return gain - below, gain + above


# Cells and their plans


class Plan(NamedTuple):
    """One of the towers that a cell's trials aim at."""

    number: int
    tower: dict[str, Any]
    """Its scenario before the sweep's settings."""
    tilt_margin: float | None
    towards: str | None
    """These two are those of its steady build, and None before that."""
    outcomes: Counter[str]
    """How many trials had each. A run adds to it as they come back."""

    @property
    def rate(self) -> Rate:
        """A crash says nothing of the tower, and does not count."""
        return Rate(self.outcomes[STOOD], self.builds)

    @property
    def builds(self) -> int:
        return self.outcomes[STOOD] + self.outcomes[FAILED]


@dataclass(frozen=True)
class Cell:
    """One order or scenario, at one combination of the swept settings."""

    number: int
    order: tuple[str, ...]
    settings: dict[str, float]
    is_planned: bool
    """Whether the planner has been asked yet."""
    plans: tuple[Plan, ...]
    """A scenario is its own only plan."""
    warnings: tuple[str, ...] | None
    """Those of its steady builds, and None before them."""

    @property
    def has_no_plan(self) -> bool:
        return self.is_planned and not self.plans

    @property
    def stood(self) -> int:
        return sum(plan.outcomes[STOOD] for plan in self.plans)

    @property
    def crashed(self) -> int:
        return sum(plan.outcomes[CRASHED] for plan in self.plans)

    @property
    def builds(self) -> int:
        """The trials that stood or failed."""
        return sum(plan.builds for plan in self.plans)

    @property
    def attempts(self) -> int:
        return self.builds + self.crashed

    @property
    def rate(self) -> Rate:
        return pooled([[plan.rate for plan in self.plans]])

    @property
    def typical_plan(self) -> Plan:
        """Of a cell that has plans: that with the median margin, or else the first."""
        with_margin = [plan for plan in self.plans if plan.tilt_margin is not None]
        with_margin.sort(key=lambda plan: plan.tilt_margin or 0)
        return with_margin[(len(with_margin) - 1) // 2] if with_margin else self.plans[0]

    @property
    def tilt_margin(self) -> float | None:
        return self.typical_plan.tilt_margin if self.plans else None

    @property
    def plans_to_try(self) -> list[Plan]:
        needs_margin = any(key in settings.SHARES for key in self.settings)
        return [plan for plan in self.plans if plan.tilt_margin is not None or not needs_margin]

    @property
    def order_name(self) -> str:
        return ", ".join(self.order)

    @property
    def description(self) -> str:
        parts = [self.order_name] if self.order else []
        parts += [f"{key} = {value:g}" for key, value in self.settings.items()]
        return "; ".join(parts) or "as written"

    def plan(self, number: int) -> Plan:
        return self.plans[number - 1]

    def scenario(self, plan: Plan) -> dict[str, Any]:
        """The table of the scenario that the trials of one of its plans aim at."""
        return settings.apply(self.settings, plan.tower, plan.tilt_margin or 0, plan.towards or "right")


@dataclass(frozen=True)
class Results:
    """Single trials stay in the folder until they are asked for, for there may be millions."""

    folder: Path = field(compare=False)
    study: Study
    cells: tuple[Cell, ...]
    failures: tuple[Tally, ...]
    versions: tuple[dict[str, str], ...]

    @property
    def name(self) -> str:
        return self.study.name or "study"

    def cell(self, number: int) -> Cell:
        return self.cells[number - 1]

    def trials(self, outcome: str | None = None, first: int = 1) -> Iterator[Trial]:
        """From that number on; with any outcome, unless one is given."""
        with reading(self.folder) as store:
            yield from store.trials(outcome, first)

    def trial_scenario(self, number: int) -> dict[str, Any]:
        """The table of a scenario that does exactly what this trial did, and expects its outcome."""
        is_in_range = 0 < number <= len(self.cells) * self.study.trials
        # SQLite would take one of NumPy's integers for bytes.
        trial = next(self.trials(first=int(number)), None) if is_in_range else None
        if trial is None or trial.number != number:
            raise TeeterError(f"{self.folder}: there is no trial {number}. Take a number from {TRIALS}.")
        cell = self.cell(trial.cell)
        table = cell.scenario(cell.plan(trial.plan))
        slips = iter(trial.slips)
        for index, step in enumerate(table["step"]):
            if "place" in step:
                table["step"][index] = slipped(step, next(slips))
        table["name"] = f"Trial {number}: {self.name}"[:LONGEST_NAME]
        if trial.outcome != CRASHED:
            table["expect"] = {"legal": trial.outcome == STOOD}
        return table


def trial_numbers(study: Study, cell: Cell) -> range:
    """A cell keeps all of its numbers, even if it stops early."""
    first = (cell.number - 1) * study.trials + 1
    return range(first, first + study.trials)


def read_results(folder: Path) -> Results:
    study = study_in(folder)
    if study is None:
        raise TeeterError(f"{folder}: there is no study here. Give a folder that `teeter study --out` has filled.")
    with reading(folder) as store:
        towers = store.towers()
        conditions = store.cells()
        margins = store.margins()
        warnings = store.warnings()
        tallies = store.tallies()
        versions = store.versions()
    cells = []
    for number, (tower, values) in enumerate(conditions, 1):
        is_planned = tower <= len(towers)
        plans = []
        for plan, scenario in enumerate(towers[tower - 1] if is_planned else (), 1):
            tilt_margin, towards = margins.get((number, plan), (None, None))
            plans.append(Plan(plan, scenario, tilt_margin, towards, Counter()))
        cells.append(Cell(number, orders(study)[tower - 1], values, is_planned, tuple(plans), warnings.get(number)))
    for tally in tallies:
        cells[tally.cell - 1].plan(tally.plan).outcomes[tally.outcome] += tally.trials
    failures = tuple(tally for tally in tallies if tally.outcome == FAILED)
    return Results(folder, study, tuple(cells), failures, tuple(versions))
