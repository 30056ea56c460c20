"""What the settings of one sweep change."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise, product

from sim.rates import Rate
from sim.study import settings
from sim.study.analysis.answer import (
    Answer,
    Curve,
    Curves,
    Endurance,
    Grid,
    Listing,
    Survival,
    clearly_above,
    grouped,
    highest,
    lowest,
    mean_rates,
)
from sim.study.results import Cell, Results, pooled

# How much tilting or shaking a tower survives, beside what statics allows

MOST_PANELS = 12
"""The chart shows this many towers, and the table all."""

UNITS = {"tilt": "°", "shake": " mm"}
NOUNS = {"tilt": "tilt", "shake": "shaking"}


def about_survival(results: Results, cells: Sequence[Cell], move: str) -> Answer:
    """The move is "tilt" or "shake", and its size is all that varies among the cells of one tower."""
    unbuilt = _unbuilt(results)
    towers = {}
    rows = []
    for order_name, group in grouped(cells, lambda cell: cell.order_name).items():
        name = order_name or results.name
        tower = Endurance(_survival_curve(group, move, unbuilt), _limit(group[0], move))
        towers[name] = tower
        allowed = "unknown" if tower.limit is None else f"{tower.limit:.1f}{UNITS[move]}"
        sizes = _where_half_fall(tower.curve)
        rows.append(
            (name, group[0].typical_plan.towards, allowed, _between(sizes, move) if sizes else "outside the sweep")
        )
    note = "Of the towers that were built. Statics is for the tower that a steady hand builds."
    if results.study.plans > 1:
        note += " Margins, and sizes that are shares of them, are those of the plan with the median margin."
    if move == "shake":
        note += " It tells when a shaken tower begins to rock, which is not yet a fall."
    shown = dict(islice(towers.items(), MOST_PANELS))
    return Answer(
        f"How much {NOUNS[move]} does a tower survive?",
        [_verdict(towers.values(), move)],
        Survival(shown, settings.label(move)),
        Listing(("Tower", "Weakest side", "Statics allows", "Half fall"), rows),
        note,
    )


def _unbuilt(results: Results) -> Counter[tuple[int, int]]:
    """By cell and plan: the trials that failed before the table moved, and so say nothing of that."""
    counts = Counter[tuple[int, int]]()
    for failures in results.failures:
        plan = results.cell(failures.cell).plan(failures.plan)
        if failures.step <= len(plan.tower["step"]):
            counts[failures.cell, failures.plan] += failures.trials
    return counts


def _survival_curve(cells: Sequence[Cell], move: str, unbuilt: Mapping[tuple[int, int], int]) -> Curve:
    rates = {}
    for cell in cells:
        plans = [Rate(plan.rate.successes, plan.builds - unbuilt[cell.number, plan.number]) for plan in cell.plans]
        rates[_size(cell, move)] = pooled([plans])
    return {size: rates[size] for size in sorted(rates) if rates[size].trials}


def _size(cell: Cell, move: str) -> float:
    """In degrees or millimetres, even if the sweep gives shares. The sweep's move follows the scenario's own."""
    sizes = [step[move] for step in cell.scenario(cell.typical_plan)["step"] if move in step]
    return float(sizes[-1])


def _limit(cell: Cell, move: str) -> float | None:
    return None if cell.tilt_margin is None else settings.allowed(move, cell.tilt_margin, cell.settings)


def _where_half_fall(curve: Curve) -> list[float]:
    """The sizes on either side of the first drop below a half. Empty if there is none."""
    for smaller, larger in pairwise(curve):
        if curve[smaller].share >= 0.5 > curve[larger].share:
            return [smaller, larger]
    return []


def _between(sizes: Sequence[float], move: str) -> str:
    return f"between {min(sizes):.1f} and {max(sizes):.1f}{UNITS[move]}"


def _verdict(towers: Collection[Endurance], move: str) -> str:
    noun = NOUNS[move]
    sizes = []
    ratios = []
    shares = []
    for tower in towers:
        shares += [rate.share for rate in tower.curve.values()]
        for size in _where_half_fall(tower.curve):
            sizes.append(size)
            if tower.limit:
                ratios.append(size / tower.limit)
    if sizes:
        sentence = f"The {noun} at which half of the builds fall lies {_between(sizes, move)}."
        if ratios:
            sentence += f" That is {min(ratios):.2f} to {max(ratios):.2f} times what statics allows."
        return sentence
    if not shares:
        return "No tower was built to test."
    if max(shares) >= 0.5:
        return f"Towers survive even the most {noun}. Sweep more."
    return f"Most towers fall even at the least {noun}. Try smaller values."


# Any setting

MOST_CURVES = 6
"""Of more towers than this, a chart shows only the mean."""

BEST_POINTS = 5
"""Of a map, in its table."""

Point = tuple[float, float]
"""On a map: the setting across, and the one up."""


def about_sweep(results: Results, cells: Sequence[Cell]) -> Iterator[Answer]:
    counts = {key: len({cell.settings[key] for cell in cells}) for key in cells[0].settings}
    keys = [key for key, count in counts.items() if count > 1]
    labels = {key: settings.label(key, results.study.scenario) for key in keys}
    if len(keys) > 1:
        across, up, *_ = sorted(keys, key=lambda key: counts[key], reverse=True)
        rates = mean_rates(cells, lambda cell: (cell.settings[across], cell.settings[up]))
        yield _map(rates, labels[across], labels[up])
    for key in keys:
        move = key.removesuffix("_share")
        if move in settings.TABLE_MOVES and len(keys) == 1:
            yield about_survival(results, cells, move)
        else:
            yield _dependence(cells, key, labels[key])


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
