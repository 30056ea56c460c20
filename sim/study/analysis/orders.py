"""What a study of several orders says of the orders, the rolls and the animals."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sim.pieces.animals import ANIMALS
from sim.pieces.piece import all_flat
from sim.pieces.sets import is_ours
from sim.rates import Rate
from sim.referee.roll import Roll
from sim.study.analysis.answer import Answer, Ranking, clearly_above, highest, lowest, ranked
from sim.study.analysis.blame import Fault, about_blame, faults
from sim.study.analysis.rolls import Order, Samples, about_rolls, mean_rate, names_both_ends, roll_rates, samples_of
from sim.study.format import Study
from sim.study.results import Results, difference, z_for

# In a few figures, which the verdict, summary.json and comparisons all use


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


# In answers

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
        extremes = f"The order that did best is {best}, at {rates[best]}, and the worst {worst}, at {rates[worst]}."
    shown = list(ranked(rates).items())
    if len(shown) > MOST_RANKED:
        half = MOST_RANKED // 2
        shown = shown[:half] + shown[-half:]
    if any(len(plans) > 1 for plans in overview.samples.values()):
        luck = "Each was built in several different ways, and its range allows for that as well as for a shaky hand."
    else:
        luck = "Each was built in only one way, so its range is too narrow. Give plans = 5 to try other ways."
    return Answer(
        "How often does each order stand?",
        [f"On average, an order stands in {overview.mean} of builds.", extremes],
        Ranking(dict(shown)),
        note=f"Orders read from the table up. {luck} The best and the worst of many owe a little to luck.",
    )


def _best_base(rates: Mapping[str, Rate]) -> Answer:
    best, *others = ranked(rates)
    close = [name for name in others if not clearly_above(rates[best], rates[name])]
    sentence = f"The {best} is the best base: its towers stand in {rates[best]}."
    if close:
        rivals = f"the {' or the '.join(close)} may be as good"
        sentence = f"No base is clearly the best. The {best} did best, at {rates[best]}, but {rivals}."
    return Answer("Which animal is the best base?", [sentence], Ranking(ranked(rates)))


# The few plain sentences with which a report on a whole set opens

OUR_FOUR = Path(__file__).with_name("our_four.json")
"""The summary.json of the bundled `orders` study. `make our-four` measures it again."""

EVEN = 0.15
FAIRLY_EVEN = 0.35
"""The easiest roll stands more often than the hardest by no more than these. They are matters of taste."""

EASY = 0.9
"""If even the hardest roll stands so often, there is nothing to change."""

MOST_NAMED = 2
"""Rolls that cannot be built."""


def verdict(study: Study, overview: Overview) -> Iterator[str]:
    """Of a study that has tried every roll."""
    yield _whether_buildable(overview)
    if overview.mean.successes:
        yield _evenness(overview)
    if len(study.pieces) == len(ANIMALS):
        yield _beside_ours(study, overview)
    yield _what_to_change(overview)


def _whether_buildable(overview: Overview) -> str:
    never = [roll for roll, rate in overview.rolls.items() if names_both_ends(roll) and not rate.successes]
    if not never:
        return "Every roll can be built."
    if not overview.mean.successes:
        return "No roll could be built."
    named = "; nor with ".join(str(roll) for roll in never[:MOST_NAMED])
    others = f"; nor for {len(never) - MOST_NAMED} more of them" if len(never) > MOST_NAMED else ""
    return f"Not every roll can be built: no tower stood with {named}{others}."


def _evenness(overview: Overview) -> str:
    hardest = overview.rolls[lowest(overview.rolls)]
    easiest = overview.rolls[highest(overview.rolls)]
    gap = easiest.share - hardest.share
    if not gap:
        return f"The rolls are even: each stands in {hardest.share:.0%} of builds."
    how = "even" if gap <= EVEN else "fairly even" if gap <= FAIRLY_EVEN else "uneven"
    sentence = f"The rolls are {how}: the hardest stands in {hardest.share:.0%} of builds,"
    sentence += f" and the easiest in {easiest.share:.0%}."
    # The two are the furthest apart of many pairs.
    count = sum(map(names_both_ends, overview.rolls))
    least_gap, _ = difference(hardest, easiest, z_for(count * (count - 1) // 2))
    if gap > EVEN and least_gap <= 0:
        sentence += " With so few trials and plans, that may be chance."
    return sentence


def _beside_ours(study: Study, overview: Overview) -> str:
    pieces = study.cut()
    if all(is_ours(piece) and piece.name in ANIMALS for piece in pieces):
        return "These are our own four animals."
    ours = json.loads(OUR_FOUR.read_text("utf-8"))
    if study.sweep or (ours["noise"], ours["material"]) != (study.noise.model_dump(), study.material.model_dump()):
        return "Our four were measured with other noise or material. Study both alike, and use teeter compare."
    our_mean = Rate(ours["mean"]["rate"] * ours["mean"]["effective_trials"], ours["mean"]["effective_trials"])
    low, high = difference(our_mean, overview.mean)
    how = "easier than" if low > 0 else "harder than" if high < 0 else "about as hard as"
    hardest = overview.rolls[lowest(overview.rolls)]
    return (
        f"The set is {how} our four: {overview.mean.share:.0%} of its builds stand, against {our_mean.share:.0%};"
        f" on the hardest roll {hardest.share:.0%}, against {ours['hardest_roll']['rate']:.0%}."
    )


def _what_to_change(overview: Overview) -> str:
    worst = overview.faults[0]
    if overview.rolls[lowest(overview.rolls)].share >= EASY:
        return "Nothing needs to change."
    can_mend = all_flat(fault.piece for fault in overview.faults)
    if worst.blame.is_clear:
        return f"Change the {worst.piece.name} first: it fails most {worst.words}." + can_mend * " Try teeter mend."
    return "No one animal is clearly at fault." + can_mend * " teeter mend may still find a change that helps."
