"""At which steps builds fail, and by which rules."""

from collections import Counter
from typing import NamedTuple

from sim.study.analysis.answer import Answer, Table
from sim.study.results import Failures, Results, cell_scenario
from sim.study.trial import RULES_OF_THE_ROLL

MOST_ROWS = 12
"""The table has only the commonest ways to fail."""


class Way(NamedTuple):
    moment: str
    rule: str


def about_failures(results: Results) -> Answer:
    """Of a study that has some."""
    counts = Counter[Way]()
    examples: dict[Way, int] = {}
    for failures in results.failures:
        way = Way(_moment(failures), failures.rule)
        counts[way] += failures.trials
        examples.setdefault(way, failures.example)
    [(commonest, most)] = counts.most_common(1)
    rows = [(way.moment, way.rule, count, examples[way]) for way, count in counts.most_common(MOST_ROWS)]
    return Answer(
        "How do builds fail?",
        [f"Of the failures, {most / counts.total():.0%} come at {commonest.moment}."],
        table=Table(("At", "Rule", "Builds", "Such as trial"), rows),
        note="To watch one: teeter trial FOLDER NUMBER --out trial.toml, then teeter view trial.toml.",
    )


def _moment(failures: Failures) -> str:
    if failures.rule in RULES_OF_THE_ROLL:
        return "the end, against the roll"
    if failures.step == 0:
        return "the start"
    step = cell_scenario(failures.cell)["step"][failures.step - 1]
    if "place" in step:
        placing = f"placing the {failures.animal}"
        return f"{placing} on the {failures.under}" if failures.under else placing
    if "tilt" in step:
        return "tilting the table"
    if "shake" in step:
        return "shaking the table"
    return f"step {failures.step}, for the {failures.animal}"
