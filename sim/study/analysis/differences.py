"""Two studies side by side: what differs, and whether by more than chance."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sim.rates import Rate
from sim.study.analysis.answer import lowest, mean_of
from sim.study.analysis.rolls import mean_rate, names_both_ends, roll_rates, samples_of
from sim.study.format import Study
from sim.study.results import Results, difference, z_for

Rates = Mapping[str, Mapping[str, Rate]]
"""By kind, and then by name."""


class Difference(NamedTuple):
    kind: str
    """"mean", "hardest roll", "roll" or "cell"."""
    name: str
    first: Rate
    second: Rate
    interval: tuple[float, float]
    """Of the second less the first. All those of one kind hold at once, 95 times in 100."""

    @property
    def size(self) -> float:
        return self.second.share - self.first.share

    @property
    def is_clear(self) -> bool:
        low, high = self.interval
        return low > 0 or high < 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "name": self.name,
            "first": self.first.to_dict(),
            "second": self.second.to_dict(),
            "difference": self.size,
            "interval": list(self.interval),
            "clear": self.is_clear,
        }


def differences(first: Results, second: Results) -> Iterator[Difference]:
    """In all that both have tried."""
    of_second = _rates(second)
    for kind, ones in _rates(first).items():
        others = of_second.get(kind, {})
        if kind == "roll" and len(first.study.pieces) != len(second.study.pieces):
            continue  # The same dice then ask for other towers.
        shared = [name for name in ones if name in others]
        for name in shared:
            interval = difference(ones[name], others[name], z_for(len(shared)))
            yield Difference(kind, name, ones[name], others[name], interval)


def _rates(results: Results) -> Rates:
    cells = [cell for cell in results.cells if cell.builds]
    if not results.study.orders or results.study.sweep:
        by_cell = {cell.description: cell.rate for cell in cells}
        return {"mean": {"all cells": mean_of(cells)}, "cell": by_cell}
    samples = samples_of(results)
    rates = {"mean": {"all cells": mean_rate(samples, samples)}}
    if rolls := roll_rates(samples):
        rates["hardest roll"] = {"the hardest roll of each": rolls[lowest(rolls)]}
        rates["roll"] = {str(roll): rate for roll, rate in rolls.items() if names_both_ends(roll)}
    rates["cell"] = {", ".join(order): mean_rate(samples, [order]) for order in samples}
    return rates


def unlike(first: Study, second: Study) -> Iterator[str]:
    """What the two were given that is not the same."""
    for name in first.pieces | second.pieces:
        if name not in first.pieces or name not in second.pieces:
            yield f"the {name} (only in the {'first' if name in first.pieces else 'second'})"
        elif first.pieces[name] != second.pieces[name]:
            yield f"the {name}"
    for key in ("scenario", "material", "noise", "sweep", "trials", "plans", "precision", "seed"):
        if getattr(first, key) != getattr(second, key):
            yield key
    if first.pieces.keys() == second.pieces.keys() and first.orders != second.orders:
        yield "orders"
