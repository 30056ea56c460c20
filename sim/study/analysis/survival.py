"""How much tilting or shaking of the table a tower survives, beside what statics allows."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, pairwise

from sim.rates import Rate
from sim.study import settings
from sim.study.analysis.answer import Answer, Curve, Endurance, Listing, Survival
from sim.study.analysis.comparing import grouped
from sim.study.pooling import pooled
from sim.study.results import Cell, Results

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
        tower = Endurance(_curve(group, move, unbuilt), _limit(group[0], move))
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
        if failures.step <= len(failures.plan.tower["step"]):
            counts[failures.cell.number, failures.plan.number] += failures.trials
    return counts


def _curve(cells: Sequence[Cell], move: str, unbuilt: Mapping[tuple[int, int], int]) -> Curve:
    rates = {}
    for cell in cells:
        plans = [Rate(plan.stood, plan.rate.trials - unbuilt[cell.number, plan.number]) for plan in cell.plans]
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
    return f"Most towers fall even at the least {noun}. Sweep less."
