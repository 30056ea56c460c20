"""What a study of several orders says of the orders, the rolls and the animals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from sim.pieces.animals import ANIMALS
from sim.rates import Rate
from sim.referee.roll import ANY, Roll
from sim.study.analysis.answer import Answer, Grid, Ranking, Table
from sim.study.analysis.comparing import clearly_above, highest, lowest, mean_rates, ranked
from sim.study.results import Cell, Results

MOST_RANKED = 60
"""Of more orders than this, the chart shows the steadiest and the shakiest."""

QUESTION_MARKS = 2
"""On each die."""


class Pair(NamedTuple):
    above: str
    below: str


def about_orders(results: Results, cells: Sequence[Cell]) -> Iterator[Answer]:
    """There is one cell for each order."""
    animals = tuple(results.study.pieces)
    by_name = mean_rates(cells, lambda cell: cell.order_name)
    yield _each_order(by_name)

    by_order = {cell.order: cell.rate for cell in cells}
    if _differ(by_name) and _covers_every_roll(by_order, animals):
        yield _rolls(by_order, animals)

    by_base = mean_rates(cells, lambda cell: cell.order[0])
    if _differ(by_base):
        yield _best_base(by_base)

    some_pair_failed = any(1 < failures.step <= len(failures.cell.order) for failures in results.failures)
    if len(animals) > 2 and some_pair_failed:
        yield _troublemaker(_failing_by_pair(results, cells), animals)


def _differ(rates: Mapping[str, Rate]) -> bool:
    return highest(rates) != lowest(rates)


def _covers_every_roll(rates: Mapping[tuple[str, ...], Rate], animals: tuple[str, ...]) -> bool:
    return len(animals) == len(ANIMALS) and all(order in rates for order in Roll(animals=animals).orders())


def _each_order(rates: Mapping[str, Rate]) -> Answer:
    best = highest(rates)
    worst = lowest(rates)
    if best == worst:
        extremes = "All orders did equally well."
    else:
        extremes = f"The steadiest is {best}, at {rates[best]}. The shakiest is {worst}, at {rates[worst]}."
    shown = list(ranked(rates).items())
    if len(shown) > MOST_RANKED:
        half = MOST_RANKED // 2
        shown = shown[:half] + shown[-half:]
    return Answer(
        "How often does each order stand?",
        [f"On average, an order stands in {Rate.mean(rates.values())} of builds.", extremes],
        Ranking(dict(shown)),
        note="Orders read from the table up. Each is planned once, so the intervals are for these plans, and another"
        " seed finds others. The best and the worst of many owe a little to luck.",
    )


def _rolls(by_order: Mapping[tuple[str, ...], Rate], animals: tuple[str, ...]) -> Answer:
    faces = (*animals, ANY)
    rolls = [Roll(bottom, top, animals) for bottom, top in product(faces, faces)]
    rates = {roll: Rate.mean(by_order[order] for order in roll.orders()) for roll in rolls}
    rows = []
    for roll in sorted(rolls, key=lambda roll: rates[roll].share):
        throws = QUESTION_MARKS ** [roll.bottom, roll.top].count(ANY)
        allowed = {order: by_order[order] for order in roll.orders()}
        best = highest(allowed)
        rows.append((roll.bottom, roll.top, throws, len(allowed), rates[roll], ", ".join(best), allowed[best]))
    hardest = lowest(rates)
    easiest = highest(rates)
    by_faces = {(roll.top, roll.bottom): rate for roll, rate in rates.items()}
    return Answer(
        "How hard is each roll?",
        [f"The hardest roll asks for {hardest}: {rates[hardest]}. The easiest asks for {easiest}: {rates[easiest]}."],
        Grid(by_faces, across="small die: on top", up="big die: at the bottom"),
        Table(("Bottom", "Top", "Of 36 rolls", "Orders", "Any of them stands", "Its best order", "That stands"), rows),
        note="For a builder who picks any order that the roll allows. Two faces of each die show a question mark.",
    )


def _best_base(rates: Mapping[str, Rate]) -> Answer:
    best = highest(rates)
    return Answer(
        "Which animal is the best base?",
        [f"The {best} is the best base: its towers stand in {rates[best]}. {_lead(rates)}"],
        Ranking(ranked(rates)),
    )


def _lead(rates: Mapping[str, Rate]) -> str:
    """Whether the highest is surely the highest."""
    first, *others = ranked(rates)
    close = [name for name in others if not clearly_above(rates[first], rates[name])]
    if close:
        return f"Its interval overlaps that of the {' and the '.join(close)}."
    return "With these plans, that is a clear lead."


def _failing_by_pair(results: Results, cells: Sequence[Cell]) -> dict[Pair, Rate]:
    """How often placing one animal on another failed, of the times that the tower still stood for it."""
    failed_at = Counter[tuple[int, int]]()
    for failures in results.failures:
        failed_at[failures.cell.number, failures.step] += failures.trials
    tried = Counter[Pair]()
    failed = Counter[Pair]()
    for cell in cells:
        standing = cell.builds - failed_at[cell.number, 1]
        for step, (below, above) in enumerate(pairwise(cell.order), 2):
            pair = Pair(above, below)
            tried[pair] += standing
            failed[pair] += failed_at[cell.number, step]
            standing -= failed_at[cell.number, step]
    return {pair: Rate(failed[pair], count) for pair, count in tried.items() if count}


def _troublemaker(by_pair: Mapping[Pair, Rate], animals: Sequence[str]) -> Answer:
    def pooled(pairs: Sequence[Pair]) -> Rate:
        rates = [by_pair[pair] for pair in pairs]
        return Rate(sum(rate.successes for rate in rates), sum(rate.trials for rate in rates))

    either = {}
    for animal in animals:
        if pairs := [pair for pair in by_pair if animal in pair]:
            either[animal] = pooled(pairs)
    rows = []
    for animal, rate in ranked(either).items():
        placing_it = pooled([pair for pair in by_pair if pair.above == animal])
        placing_on_it = pooled([pair for pair in by_pair if pair.below == animal])
        rows.append((animal, placing_it, placing_on_it, rate))
    worst = highest(either)
    pair = highest(by_pair)
    by_names = {(above, below): rate for (above, below), rate in by_pair.items()}
    return Answer(
        "Which animal is the troublemaker?",
        [
            f"The {worst} makes most trouble: placing it, or another on it, fails in {either[worst]}. {_lead(either)}",
            f"The worst pair is the {pair.above} on the {pair.below}, which fails in {by_pair[pair]}.",
        ],
        Grid(by_names, across="this animal is placed", up="on this one", failing=True),
        Table(("Animal", "Placing it fails", "Placing another on it fails", "Either"), rows),
        note="As shares of the times that this was tried, on a tower that still stood.",
    )
