"""A study of orders in a few figures, which the verdict, summary.json and comparisons all use."""

from typing import NamedTuple

from sim.rates import Rate
from sim.referee.roll import Roll
from sim.study.analysis.blame import Fault, faults
from sim.study.analysis.rolls import roll_rates
from sim.study.analysis.samples import Order, Samples, mean_rate, samples_of
from sim.study.results import Results


class Overview(NamedTuple):
    samples: Samples
    mean: Rate
    rolls: dict[Roll, Rate]
    """Empty, unless every order of the set was tried."""
    unplanned: list[Order]
    faults: list[Fault]


def overview_of(results: Results) -> Overview:
    samples = samples_of(results)
    unplanned = list(dict.fromkeys(cell.order for cell in results.cells if cell.has_no_plan))
    return Overview(samples, mean_rate(samples, samples), roll_rates(samples), unplanned, faults(results, samples))
