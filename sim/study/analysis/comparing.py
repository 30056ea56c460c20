"""Grouping cells, and comparing the groups' rates."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from sim.rates import Rate
from sim.study.pooling import total, widened
from sim.study.results import Cell

Key = TypeVar("Key", bound=Hashable)


def grouped(cells: Iterable[Cell], key: Callable[[Cell], Key]) -> dict[Key, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return dict(groups)


def mean_of(cells: Sequence[Cell]) -> Rate:
    """Each counts the same. The cells of one order share its plans, and so their luck."""
    plain = Rate.mean(Rate(cell.stood, cell.builds) for cell in cells)
    orders = []
    for group in grouped(cells, lambda cell: cell.order).values():
        by_plan = zip(*(cell.plans for cell in group), strict=True)
        orders.append([total(plan.rate for plan in same) for same in by_plan])
    return widened(plain, orders)


def mean_rates(cells: Iterable[Cell], key: Callable[[Cell], Key]) -> dict[Key, Rate]:
    return {name: mean_of(group) for name, group in grouped(cells, key).items()}


def highest(rates: Mapping[Key, Rate]) -> Key:
    """The first of them, as `lowest` is. So the two are the same only if all rates are."""
    return max(rates, key=lambda key: rates[key].share)


def lowest(rates: Mapping[Key, Rate]) -> Key:
    return min(rates, key=lambda key: rates[key].share)


def ranked(rates: Mapping[Key, Rate]) -> dict[Key, Rate]:
    """The highest first."""
    keys = sorted(rates, key=lambda key: rates[key].share, reverse=True)
    return {key: rates[key] for key in keys}


def clearly_above(rate: Rate, other: Rate) -> bool:
    """Whether their intervals lie apart."""
    low, _ = rate.interval
    _, other_high = other.interval
    return low > other_high
