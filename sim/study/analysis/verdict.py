"""The few plain sentences with which a report on a whole set opens."""

import json
from collections.abc import Iterator
from pathlib import Path

from sim.pieces.animals import ANIMALS
from sim.pieces.sets import is_ours
from sim.rates import Rate
from sim.study.analysis.comparing import highest, lowest
from sim.study.analysis.overview import Overview
from sim.study.analysis.rolls import names_both_ends
from sim.study.format import Study
from sim.study.pooling import difference, z_for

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
        return "Our four were measured with another hand or wood: study them alike, and use teeter compare."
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
    if worst.blame.is_clear:
        return f"Change the {worst.piece.name} first: it fails most {worst.words}. Try teeter mend."
    return "No one animal is clearly at fault. teeter mend may still find a change that helps."
