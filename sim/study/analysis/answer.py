"""One question that a study answers: in sentences, and as the numbers for a chart and a table."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sim.pieces.piece import Piece
from sim.rates import Rate
from sim.study.results import Cell, total, widened

Curve = Mapping[float, Rate]
"""By the value of a setting."""


class Ranking(NamedTuple):
    """Rates by name, the highest first."""

    rates: Mapping[str, Rate]


class Curves(NamedTuple):
    """How the rate goes with one setting: for all towers, and for each by its name."""

    mean: Curve
    towers: Mapping[str, Curve]
    across: str


class Endurance(NamedTuple):
    """How often one tower survives each size of a tilt or a shake."""

    curve: Curve
    limit: float | None
    """The size that statics allows."""


class Survival(NamedTuple):
    towers: Mapping[str, Endurance]
    across: str


class Grid(NamedTuple):
    """Rates by two settings or two names: the one across, then the one up."""

    rates: Mapping[tuple[float, float], Rate] | Mapping[tuple[str, str], Rate]
    across: str
    up: str


class Marked(NamedTuple):
    """A piece, with the share of builds that it brings down."""

    piece: Piece
    cost: Rate
    marks: Mapping[str, Mapping[tuple[float, float], float]]
    """By role: how many of them at each point of its outline."""
    spot: tuple[float, float] | None
    """The worst."""


class Outlines(NamedTuple):
    """The worst piece first."""

    pieces: Sequence[Marked]


Chart = Ranking | Curves | Survival | Grid | Outlines


class Listing(NamedTuple):
    """The numbers behind an answer, in rows."""

    heads: Sequence[str]
    rows: Sequence[Sequence[object]]


class Answer(NamedTuple):
    question: str
    sentences: Sequence[str]
    chart: Chart | None = None
    table: Listing | None = None
    note: str = ""


# Grouping cells, and comparing the groups' rates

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
