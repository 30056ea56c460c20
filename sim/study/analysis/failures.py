"""At which steps and joints builds fail, and by which rules."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sim.referee.rules import RULES_OF_THE_ROLL
from sim.study.analysis.answer import Answer, Listing
from sim.study.results import Cell, Results
from sim.study.store import Tally

MOST_ROWS = 12
"""The table has only the commonest ways to fail."""


class Way(NamedTuple):
    """Failures that went alike, in any cell."""

    moment: str
    joint: str
    """The one that gave way, in words. Empty if that is not known."""
    rule: str
    trials: int
    example: Tally
    """The largest group of them."""


def ways_to_fail(results: Results) -> list[Way]:
    """The commonest first."""
    alike = defaultdict(list)
    for failures in results.failures:
        joint = f"the {failures.upper} on the {failures.lower}" if failures.upper else ""
        alike[_moment(results.cell(failures.cell), failures), joint, failures.rule].append(failures)
    ways = []
    for (moment, joint, rule), group in alike.items():
        trials = sum(failures.trials for failures in group)
        ways.append(Way(moment, joint, rule, trials, max(group, key=lambda failures: failures.trials)))
    return sorted(ways, key=lambda way: way.trials, reverse=True)


def about_failures(results: Results) -> Answer:
    """Of a study that has some."""
    ways = ways_to_fail(results)
    by_joint = Counter[str]()
    for way in ways:
        by_joint[f"begin at the same joint: {way.joint}" if way.joint else f"come at {way.moment}"] += way.trials
    [(commonest, most)] = by_joint.most_common(1)
    rows = [(way.moment, way.joint, way.rule, way.trials, way.example.first_trial) for way in ways[:MOST_ROWS]]
    return Answer(
        "How do builds fail?",
        [f"Of the failures, {most / by_joint.total():.0%} {commonest}."],
        table=Listing(("When", "The joint that gives way", "Rule", "Builds", "Such as trial"), rows),
        note="A joint may give way only when a later piece is put on, so the last piece need not be at fault."
        " To watch one: teeter trial FOLDER NUMBER --out trial.toml, then teeter view trial.toml.",
    )


def _moment(cell: Cell, failures: Tally) -> str:
    if failures.rule in RULES_OF_THE_ROLL:
        return "the end, against the roll"
    if failures.step == 0:
        return "the start"
    step = cell.scenario(cell.plan(failures.plan))["step"][failures.step - 1]
    if "place" in step:
        placing = f"placing the {failures.animal}"
        return f"{placing} on the {failures.under}" if failures.under else placing
    if "tilt" in step:
        return "tilting the table"
    if "shake" in step:
        return "shaking the table"
    return f"step {failures.step}, for the {failures.animal}"
