"""How often something happened, and how sure that is."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

Z = 1.959964
"""Standard deviations that hold 95% of a normal distribution."""


class Rate(NamedTuple):
    successes: float
    trials: float

    @classmethod
    def mean(cls, rates: Iterable["Rate"]) -> Self:
        """Each counts the same, however many trials it had. Those with none are left out."""
        tried = [rate for rate in rates if rate.trials]
        trials = len(tried) ** 2 / sum(1 / rate.trials for rate in tried) if tried else 0
        return cls(sum(trials * rate.share / len(tried) for rate in tried), trials)

    @property
    def share(self) -> float:
        return self.successes / self.trials if self.trials else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1."""
        if not self.trials:
            return 0.0, 1.0
        middle = self.successes + Z**2 / 2
        half = Z * math.sqrt(max(0, self.successes * (1 - self.share)) + Z**2 / 4)
        low, high = (round((middle + side * half) / (self.trials + Z**2), 12) + 0.0 for side in (-1, 1))
        return low, high

    def __str__(self) -> str:
        return "{:.0%} ({:.0%} to {:.0%})".format(self.share, *self.interval) if self.trials else "not tried"
