"""What the settings of one sweep change."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from sim.rates import Rate
from sim.study import settings
from sim.study.analysis.answer import Answer, Curve, Curves, Grid, Listing
from sim.study.analysis.comparing import clearly_above, grouped, highest, lowest, mean_rates
from sim.study.analysis.survival import about_survival
from sim.study.results import Cell, Results

MOST_CURVES = 6
"""Of more towers than this, a chart shows only the mean."""

BEST_POINTS = 5
"""Of a map, in its table."""

Point = tuple[float, float]
"""On a map: the setting across, and the one up."""


def _varied(cells: Sequence[Cell]) -> list[str]:
    """The settings that have several values among the cells of one sweep."""
    return [key for key in cells[0].settings if len(_values(cells, key)) > 1]


def about_sweep(results: Results, cells: Sequence[Cell]) -> Iterator[Answer]:
    keys = _varied(cells)
    labels = {key: settings.label(key, results.study.scenario) for key in keys}
    if len(keys) > 1:
        across, up, *_ = sorted(keys, key=lambda key: len(_values(cells, key)), reverse=True)
        rates = mean_rates(cells, lambda cell: (cell.settings[across], cell.settings[up]))
        yield _map(rates, labels[across], labels[up])
    for key in keys:
        move = key.removesuffix("_share")
        if move in settings.TABLE_MOVES and len(keys) == 1:
            yield about_survival(results, cells, move)
        else:
            yield _dependence(cells, key, labels[key])


def _values(cells: Sequence[Cell], key: str) -> set[float]:
    return {cell.settings[key] for cell in cells}


def _curve(cells: Sequence[Cell], key: str) -> Curve:
    return mean_rates(cells, lambda cell: cell.settings[key])


def _dependence(cells: Sequence[Cell], key: str, label: str) -> Answer:
    rates = _curve(cells, key)
    best = highest(rates)
    worst = lowest(rates)
    if best == worst:
        sentence = f"The {label} changes nothing: {rates[best]} stand."
    else:
        sentence = f"The best {label} is {best:g}, where {rates[best]} stand."
        sentence += f" The worst is {worst:g}, with {rates[worst]}."
        if not clearly_above(rates[best], rates[worst]):
            sentence += " These trials show no clear difference."
    by_order = grouped(cells, lambda cell: cell.order_name)
    towers = {name: _curve(group, key) for name, group in by_order.items()}
    shown = towers if 1 < len(towers) <= MOST_CURVES else {}
    averaged = len(cells) > len(rates) * len(towers)
    return Answer(
        f"What does the {label} change?",
        [sentence],
        Curves(rates, shown, label),
        note="Averaged over the other settings of its sweep." if averaged else "",
    )


def _map(rates: Mapping[Point, Rate], across: str, up: str) -> Answer:
    around = _with_neighbours(rates)
    points = sorted(rates)  # So that ties come in one order.
    by_forgiveness = sorted(points, key=lambda point: rates[point].share + around[point], reverse=True)
    good = sum(1 for rate in rates.values() if rate.share >= 0.5)
    sentences = [f"At {good} of {len(rates)} points of the map, half of the builds or more stand."]
    if good:
        x, y = by_forgiveness[0]
        sentences.append(f"The most forgiving has the {across} at {x:g} and the {up} at {y:g}.")
    rows = [(f"{x:g}", f"{y:g}", rates[x, y], f"{around[x, y]:.0%}") for x, y in by_forgiveness[:BEST_POINTS]]
    return Answer(
        "Where does it stand?",
        sentences,
        Grid(rates, across, up),
        Listing((across, up, "Stands", "With its neighbours on the map"), rows),
    )


def _with_neighbours(rates: Mapping[Point, Rate]) -> dict[Point, float]:
    """The mean share of each point and the eight around it."""
    near_x = _neighbours({x for x, _ in rates})
    near_y = _neighbours({y for _, y in rates})
    shares = {}
    for x, y in rates:
        near = [point for point in product(near_x[x], near_y[y]) if point in rates]
        shares[x, y] = Rate.mean(rates[point] for point in near).share
    return shares


def _neighbours(values: set[float]) -> dict[float, list[float]]:
    """Each value, with the one before it and the one after."""
    rising = sorted(values)
    return {value: rising[max(0, index - 1) : index + 2] for index, value in enumerate(rising)}
