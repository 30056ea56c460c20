"""Grouping cells, and comparing the groups' rates."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from sim.rates import Rate
from sim.study.results import Cell

Key = TypeVar("Key", bound=Hashable)


def grouped(cells: Iterable[Cell], key: Callable[[Cell], Key]) -> dict[Key, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return dict(groups)


def mean_rates(cells: Iterable[Cell], key: Callable[[Cell], Key]) -> dict[Key, Rate]:
    return {name: Rate.mean(cell.rate for cell in group) for name, group in grouped(cells, key).items()}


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
