"""How the plans of each order fared: all that the rolls and the blame are worked out from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sim.rates import Rate
from sim.stack.layout import free_id
from sim.study.pooling import pooled
from sim.study.results import Results

Order = tuple[str, ...]
"""Names, bottom first."""


class Fall(NamedTuple):
    """Where a build failed. Both count from 0, as the order does."""

    placing: int
    """The piece that was put down last."""
    joint: int | None = None
    """The piece under which a joint gave way, if that is known."""


class Sample(NamedTuple):
    """The builds of one plan."""

    builds: int
    falls: Mapping[Fall, int]

    @classmethod
    def unplanned(cls, order: Order, builds: int) -> "Sample":
        """An order for which there is no plan never stands, and any joint may be the reason."""
        return cls(builds, {Fall(len(order) - 1): builds})

    @property
    def rate(self) -> Rate:
        return Rate(self.builds - sum(self.falls.values()), self.builds)


Samples = Mapping[Order, Sequence[Sample]]


def mean_rate(samples: Samples, orders: Iterable[Order]) -> Rate:
    return pooled([sample.rate for sample in samples[order]] for order in orders)


def fall_of(order: Order, step: int, upper: str | None) -> Fall:
    """Of a planned tower, whose first steps place the order's pieces. `upper` is the id above the joint."""
    ids: list[str] = []
    for name in order:
        ids.append(free_id(name, ids))
    placing = min(step, len(order)) - 1
    return Fall(placing, ids.index(upper) if upper else None)


def samples_of(results: Results) -> Samples:
    """Of a study of orders. The cells of a sweep count together. Orders that have not been tried are left out."""
    builds = Counter[tuple[Order, int]]()
    falls: dict[tuple[Order, int], Counter[Fall]] = defaultdict(Counter)
    for failures in results.failures:
        order = failures.cell.order
        falls[order, failures.plan.number][fall_of(order, failures.step, failures.upper)] += failures.trials
    samples: dict[Order, list[Sample]] = {cell.order: [] for cell in results.cells}
    for cell in results.cells:
        if cell.has_no_plan:
            samples[cell.order] = [Sample.unplanned(cell.order, results.study.trials)]
        for plan in cell.plans:
            builds[cell.order, plan.number] += plan.stood + plan.failed
    for (order, number), count in builds.items():
        if count:
            samples[order].append(Sample(count, falls[order, number]))
    return {order: tried for order, tried in samples.items() if tried}
