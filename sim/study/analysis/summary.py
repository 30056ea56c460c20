"""All that is said of a study. It is worked out once, for both the report and the terminal."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sim.study.analysis.answer import Answer, grouped
from sim.study.analysis.failures import about_failures
from sim.study.analysis.orders import Overview, about_orders, overview_of, verdict
from sim.study.analysis.sweeps import about_sweep
from sim.study.results import Results
from sim.study.trial import CRASHED

# Why its figures may mislead

MOST_EXAMPLES = 5
"""Of orders that have no plan, and of the simulation's warnings. A sweep of sizes can give one of those a cell."""


def warnings_of(results: Results) -> list[str]:
    warnings = [*_of_untried_cells(results), *_of_the_checked_range(results)]
    slips = (slip for trial in results.trials() for place in trial.slips for slip in place.values())
    if results.study.trials > results.study.plans and not any(slips):
        warnings.append(
            "No place step has any noise, so all trials of a tower are the same, and the intervals mean nothing."
        )
    if results.failures and not any(cell.stood for cell in results.cells):
        commonest = max(results.failures, key=lambda failures: failures.trials)
        warnings.append(f"No build ended legal, so nothing can be compared. Most break the rule {commonest.rule}.")
    if first := next(results.trials(CRASHED), None):
        count = sum(cell.crashed for cell in results.cells)
        warnings.append(
            f"{count:,} trials crashed, and count neither way. The first is trial {first.number}: {first.message}"
        )
    if len(results.versions) > 1:
        warnings.append("The trials were run with different versions of the software. The report lists them.")
    return warnings


def _of_untried_cells(results: Results) -> Iterator[str]:
    unplanned = list(dict.fromkeys(cell.order_name for cell in results.cells if cell.has_no_plan))
    if unplanned:
        examples = "; ".join(unplanned[:MOST_EXAMPLES])
        if len(unplanned) > MOST_EXAMPLES:
            examples += "; …"
        counted = "Sweeps leave them out." if results.study.sweep else "They count as never standing."
        yield f"The planner found no tower for {len(unplanned)} of the orders ({examples}). {counted}"
    no_margin = sum(1 for cell in results.cells if cell.plans and not cell.plans_to_try)
    if no_margin:
        yield f"Cells that were not tried, because their tower has no tilt margin: {no_margin}."


def _of_the_checked_range(results: Results) -> Iterator[str]:
    """What the steady builds warned of, each once, with the cells that it is about."""
    counts = Counter[str]()
    first_cell: dict[str, int] = {}
    for cell in results.cells:
        for warning in cell.warnings or ():
            counts[warning] += 1
            first_cell.setdefault(warning, cell.number)
    for warning, count in counts.most_common(MOST_EXAMPLES):
        others = f" and {count - 1:,} more" if count > 1 else ""
        yield f"In cell {first_cell[warning]}{others}, {warning}"
    if len(counts) > MOST_EXAMPLES:
        concerned = sum(1 for cell in results.cells if cell.warnings)
        yield f"In all, {concerned:,} cells are past the range in which verdicts are checked."


# The summary


@dataclass(frozen=True)
class Summary:
    results: Results
    warnings: tuple[str, ...]
    overview: Overview | None
    """Of a study of orders."""
    verdict: tuple[str, ...]
    """Of one that tries every roll, and sweeps nothing."""
    answers: tuple[Answer, ...]

    @property
    def headlines(self) -> list[str]:
        return [sentence for answer in self.answers for sentence in answer.sentences]


def summarise(results: Results) -> Summary:
    warnings = tuple(warnings_of(results))
    overview = overview_of(results) if results.study.orders else None
    is_swept = len({tuple(cell.settings.items()) for cell in results.cells}) > 1
    if overview and len(overview.samples) > 1 and not is_swept:
        answers = list(about_orders(overview))
        sentences = tuple(verdict(results.study, overview)) if overview.rolls else ()
    else:
        answers = list(_about_cells(results))
        sentences = ()
    if results.failures:
        answers.append(about_failures(results))
    return Summary(results, warnings, overview, sentences, tuple(answers))


def _about_cells(results: Results) -> Iterator[Answer]:
    cells = [cell for cell in results.cells if cell.builds]
    if len(cells) == 1:
        yield Answer("How often does it stand?", [f"It stands in {cells[0].rate} of builds."])
        return
    # The cells of one sweep have the same keys in their settings.
    for sweep in grouped(cells, lambda cell: tuple(cell.settings)).values():
        yield from about_sweep(results, sweep)
