"""How often something happened, and how sure that is."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from sim.numbers import tidy

Z = 1.959964
"""Standard deviations that hold 95% of a normal distribution."""

DIGITS = 12
"""An interval's ends are rounded to this, so that one at 0 or 1 is exactly there."""


class Rate(NamedTuple):
    successes: float
    trials: float

    @classmethod
    def mean(cls, rates: Iterable["Rate"]) -> Self:
        """Each counts the same, however many trials it had. Those with none are left out."""
        tried = [rate for rate in rates if rate.trials]
        if not tried:
            return cls(0, 0)
        # As many trials of one rate would give as sure a share: the harmonic mean of theirs, for each.
        trials = len(tried) ** 2 / sum(1 / rate.trials for rate in tried)
        successes = sum(trials * rate.share / len(tried) for rate in tried)
        return cls(successes, trials)

    @property
    def share(self) -> float:
        return self.successes / self.trials if self.trials else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1."""
        return self.interval_at(Z)

    def interval_at(self, z: float) -> tuple[float, float]:
        """Likewise, for so many standard deviations."""
        if not self.trials:
            return 0.0, 1.0
        middle = self.successes + z**2 / 2
        variance = max(0, self.successes * (1 - self.share))
        half_width = z * math.sqrt(variance + z**2 / 4)
        whole = self.trials + z**2
        low = tidy((middle - half_width) / whole, DIGITS)
        high = tidy((middle + half_width) / whole, DIGITS)
        return low, high

    def to_dict(self) -> dict[str, Any]:
        return {"rate": self.share if self.trials else None, "interval": list(self.interval)}

    def __str__(self) -> str:
        if not self.trials:
            return "not tried"
        low, high = self.interval
        return f"{self.share:.0%} ({low:.0%} to {high:.0%})"
