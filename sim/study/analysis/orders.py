"""What a study of several orders says of the orders, the rolls and the animals."""

from collections.abc import Iterator, Mapping

from sim.rates import Rate
from sim.study.analysis.answer import Answer, Ranking
from sim.study.analysis.blame import about_blame
from sim.study.analysis.comparing import clearly_above, highest, lowest, ranked
from sim.study.analysis.overview import Overview
from sim.study.analysis.rolls import about_rolls
from sim.study.analysis.samples import mean_rate

MOST_RANKED = 60
"""Of more orders than this, the chart shows the steadiest and the shakiest."""


def about_orders(overview: Overview) -> Iterator[Answer]:
    samples = overview.samples
    if overview.mean.share < 1:
        yield about_blame(overview.faults)

    by_name = {", ".join(order): mean_rate(samples, [order]) for order in samples}
    if overview.rolls and _differ(by_name):
        yield about_rolls(samples, overview.rolls)
    yield _each_order(by_name, overview)

    bases = dict.fromkeys(order[0] for order in samples)
    by_base = {base: mean_rate(samples, [order for order in samples if order[0] == base]) for base in bases}
    if _differ(by_base):
        yield _best_base(by_base)


def _differ(rates: Mapping[str, Rate]) -> bool:
    return highest(rates) != lowest(rates)


def _each_order(rates: Mapping[str, Rate], overview: Overview) -> Answer:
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
    if any(len(plans) > 1 for plans in overview.samples.values()):
        luck = "Each is built to several plans, so the intervals cover the planner's luck as well as the hand's."
    else:
        luck = "Each is planned once, so the intervals are for these plans. Give plans = 5 to cover others too."
    return Answer(
        "How often does each order stand?",
        [f"On average, an order stands in {overview.mean} of builds.", extremes],
        Ranking(dict(shown)),
        note=f"Orders read from the table up. {luck} The best and the worst of many owe a little to luck.",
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
    return "That is a clear lead."
