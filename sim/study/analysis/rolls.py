"""How the plans of each order fared, and so how hard each roll of the dice is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from sim.pieces.animals import ANIMALS
from sim.rates import Rate
from sim.referee.roll import ANY, Roll
from sim.stack.layout import free_id
from sim.study.analysis.answer import Answer, Grid, Listing, highest, lowest
from sim.study.results import Results, difference, pooled, z_for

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
        order = results.cell(failures.cell).order
        falls[order, failures.plan][fall_of(order, failures.step, failures.upper)] += failures.trials
    samples: dict[Order, list[Sample]] = {cell.order: [] for cell in results.cells}
    for cell in results.cells:
        if cell.has_no_plan:
            samples[cell.order] = [Sample.unplanned(cell.order, results.study.trials)]
        for plan in cell.plans:
            builds[cell.order, plan.number] += plan.builds
    for (order, number), count in builds.items():
        if count:
            samples[order].append(Sample(count, falls[order, number]))
    return {order: tried for order, tried in samples.items() if tried}


QUESTION_MARKS = 2
"""On each die."""


def roll_rates(samples: Samples) -> dict[Roll, Rate]:
    """For a builder who picks any order that a roll allows. Empty, unless every order of two to four was tried.

    Rolls that name two animals come first: every other is a mean of those, and so never the hardest or the easiest.
    """
    animals = tuple(dict.fromkeys(name for order in samples for name in order))
    if not 2 <= len(animals) <= len(ANIMALS) or any(order not in samples for order in Roll(animals=animals).orders()):
        return {}
    faces = (*animals, ANY)
    rolls = [Roll(bottom, top, animals) for bottom, top in product(faces, faces)]
    rolls.sort(key=lambda roll: not names_both_ends(roll))
    return {roll: mean_rate(samples, roll.orders()) for roll in rolls}


def names_both_ends(roll: Roll) -> bool:
    return roll.bottom != roll.top and ANY not in (roll.bottom, roll.top)


LEAST_GAP = 0.005
"""Rolls whose rates are closer are as hard as each other."""


def stands_out(roll: Roll, rates: Mapping[Roll, Rate]) -> bool:
    """Whether it differs from every other that names both ends, by more than chance."""
    others = [rate for other, rate in rates.items() if names_both_ends(other) and other != roll]
    return all(math.prod(difference(rates[roll], other, z_for(len(others)))) > 0 for other in others)


def _about_hardest(samples: Samples, rates: dict[Roll, Rate]) -> str:
    hardest, second, *others = sorted(filter(names_both_ends, rates), key=lambda roll: rates[roll].share)
    if stands_out(hardest, rates):
        return f"The hardest roll asks for {hardest}, and stands in {rates[hardest]} of builds."
    gap = rates[second].share - rates[hardest].share
    shares = f"the lowest two stand in {rates[hardest].share:.0%} and {rates[second].share:.0%} of builds"
    if gap < LEAST_GAP:
        return f"No roll is clearly the hardest: {shares}, and no number of builds is likely to tell them apart."
    low, _ = difference(rates[hardest], rates[second], z_for(1 + len(others)))
    builds = max(sum(sample.builds for sample in plans) for plans in samples.values())
    enough = float(f"{max(2, (1 - low / gap) ** 2) * builds:.2g}")  # An interval narrows with the root of the builds.
    more = f"about {enough:,.0f} builds of each order would tell, not {builds:,}, with plans in proportion"
    return f"No roll is clearly the hardest: {shares}. If that gap is real, {more}."


def about_rolls(samples: Samples, rates: dict[Roll, Rate]) -> Answer:
    by_order = {order: mean_rate(samples, [order]) for order in samples}
    rows = []
    for roll in sorted(rates, key=lambda roll: rates[roll].share):
        throws = _faces_showing(roll.bottom) * _faces_showing(roll.top)
        allowed = {order: by_order[order] for order in roll.orders()}
        best = highest(allowed)
        rows.append((roll.bottom, roll.top, throws, len(allowed), rates[roll], ", ".join(best), allowed[best]))
    hardest = lowest(rates)
    easiest = highest(rates)
    by_faces = {(roll.top, roll.bottom): rate for roll, rate in rates.items()}
    all_throws = (len(hardest.animals) + QUESTION_MARKS) ** 2
    heads = (
        "Bottom",
        "Top",
        f"Of {all_throws} rolls",
        "Orders",
        "On average they stand",
        "Its best order",
        "That stands",
    )
    sentences = [_about_hardest(samples, rates)]
    if stands_out(easiest, rates):
        sentences.append(f"The easiest asks for {easiest}, and stands in {rates[easiest]}.")
    return Answer(
        "How hard is each roll?",
        sentences,
        Grid(by_faces, across="small die: on top", up="big die: at the bottom"),
        Listing(heads, rows),
        note="For a builder who picks one of the roll's orders at random. Two faces of each die show a question mark.",
    )


def _faces_showing(face: str) -> int:
    return QUESTION_MARKS if face == ANY else 1
