"""Rates whose intervals cover the planner's luck, as well as the hand's."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, variance

from scipy.special import stdtrit

from sim.rates import Rate, Z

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
