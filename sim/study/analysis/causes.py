"""Sharing out the falls among the pieces, by the role that each had at the joint that gave way.

A joint has two sides, and one fall cannot tell which is at fault. Many can: a bad shape fails with every partner.
So each piece has a risk in each role, a joint's risk is the sum of its sides', and the risks are fitted to the falls.
"""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from sim.rates import Rate
from sim.study.analysis.comparing import clearly_above
from sim.study.analysis.samples import Fall, Order, Sample, Samples
from sim.study.pooling import pooled

ROUNDS = 200
"""Of expectation and maximisation. The shares then move by far less than their intervals."""

WORTH_BLAMING = 0.05
"""A piece that costs a smaller share of all builds is no trouble, even if it is the worst."""


class Role(StrEnum):
    BASE = "base"
    STAND_ON = "stand_on"
    PUT_DOWN = "put_down"

    @property
    def words(self) -> str:
        return {"base": "as a base", "stand_on": "as something to stand on", "put_down": "as something to put down"}[
            self
        ]


class Cause(NamedTuple):
    piece: str
    role: Role


Risks = Mapping[Cause, float]
"""The share of builds that fall by a cause, of those in which it gets its chance."""


class Blame(NamedTuple):
    piece: str
    cost: Rate
    """The share of all builds that fall because of it."""
    roles: dict[Role, Rate]
    """Likewise, in each role."""
    is_clear: bool = False
    """Whether it is the worst, by more than chance, and bad enough to matter."""

    @property
    def role(self) -> Role:
        return max(self.roles, key=lambda role: self.roles[role].share)


def sides(order: Order, joint: int) -> list[Cause]:
    """Of the joint under one piece, the lower first."""
    if joint == 0:
        return [Cause(order[0], Role.BASE)]
    return [Cause(order[joint - 1], Role.STAND_ON), Cause(order[joint], Role.PUT_DOWN)]


def shares(risks: Risks, order: Order, fall: Fall) -> dict[Cause, float]:
    """Of one fall. They add up to 1."""
    suspects = _up_to(order, fall.placing) if fall.joint is None else sides(order, fall.joint)
    whole = sum(risks[cause] for cause in suspects)
    found: dict[Cause, float] = dict.fromkeys(suspects, 0)
    for cause in suspects:
        found[cause] += risks[cause] / whole
    return found


def fit(samples: Samples) -> Risks:
    falls = Counter[tuple[Order, Fall]]()
    chances = Counter[Cause]()
    for order, of_each_plan in samples.items():
        for sample in of_each_plan:
            for cause in _up_to(order, len(order) - 1):
                chances[cause] += int(sample.rate.successes)
            for fall, count in sample.falls.items():
                falls[order, fall] += count
                for cause in _up_to(order, fall.placing):
                    chances[cause] += count
    risks = dict.fromkeys(+chances, 1.0)
    for _ in range(ROUNDS):
        blamed = dict.fromkeys(risks, 0.0)
        for (order, fall), count in falls.items():
            for cause, share in shares(risks, order, fall).items():
                blamed[cause] += count * share
        risks = {cause: blamed[cause] / chances[cause] for cause in risks}
    return risks


def blame(samples: Samples, risks: Risks) -> list[Blame]:
    """Of every piece, worst first."""

    def cost(causes: list[Cause]) -> Rate:
        return pooled([_cost(risks, order, sample, causes) for sample in samples[order]] for order in samples)

    blames = []
    for piece in dict.fromkeys(name for order in samples for name in order):
        roles = {role: cost([Cause(piece, role)]) for role in Role}
        blames.append(Blame(piece, cost([Cause(piece, role) for role in Role]), roles))
    blames.sort(key=lambda each: each.cost.share, reverse=True)
    if len(samples) > 1:  # One order cannot tell the two sides of a joint apart.
        worst, *others = blames
        stands_out = all(clearly_above(worst.cost, other.cost) for other in others)
        blames[0] = worst._replace(is_clear=stands_out and worst.cost.share >= WORTH_BLAMING)
    return blames


def _up_to(order: Order, top: int) -> list[Cause]:
    """The sides of all joints of a tower that has got as far as that piece."""
    return [cause for joint in range(top + 1) for cause in sides(order, joint)]


def _cost(risks: Risks, order: Order, sample: Sample, causes: list[Cause]) -> Rate:
    fallen = 0.0
    for fall, count in sample.falls.items():
        by_cause = shares(risks, order, fall)
        fallen += count * sum(by_cause.get(cause, 0) for cause in causes)
    return Rate(fallen, sample.builds)
