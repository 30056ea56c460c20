"""How hard each roll of the dice is."""

from itertools import product

from sim.pieces.animals import ANIMALS
from sim.rates import Rate
from sim.referee.roll import ANY, Roll
from sim.study.analysis.answer import Answer, Grid, Listing
from sim.study.analysis.comparing import highest, lowest
from sim.study.analysis.samples import Samples, mean_rate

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
    heads = ("Bottom", "Top", f"Of {all_throws} rolls", "Orders", "Any of them stands", "Its best order", "That stands")
    return Answer(
        "How hard is each roll?",
        [f"The hardest roll asks for {hardest}: {rates[hardest]}. The easiest asks for {easiest}: {rates[easiest]}."],
        Grid(by_faces, across="small die: on top", up="big die: at the bottom"),
        Listing(heads, rows),
        note="For a builder who picks any order that the roll allows. Two faces of each die show a question mark.",
    )


def _faces_showing(face: str) -> int:
    return QUESTION_MARKS if face == ANY else 1
