"""How well one version of a set stands, and whether another is better by more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sim.rates import Rate
from sim.referee.roll import Roll
from sim.study.analysis.rolls import names_both_ends, roll_rates
from sim.study.analysis.samples import Order, Sample, Samples, mean_rate
from sim.study.pooling import difference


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
            "hardest_roll": {"bottom": self.hardest_roll.bottom, "top": self.hardest_roll.top},
        }


def is_a_gain(before: Standing, after: Standing, hard_orders: Sequence[Order]) -> bool:
    """The hard orders must be named before these samples are seen. They must gain clearly, and not at others' cost."""
    least_gain, _ = difference(mean_rate(before.samples, hard_orders), mean_rate(after.samples, hard_orders))
    return least_gain > 0 and after.hardest.share > before.hardest.share and after.mean.share >= before.mean.share
