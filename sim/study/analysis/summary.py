"""All that is said of a study. It is worked out once, for both the report and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.study.analysis.answer import Answer
from sim.study.analysis.comparing import grouped
from sim.study.analysis.failures import about_failures
from sim.study.analysis.orders import about_orders
from sim.study.analysis.overview import Overview, overview_of
from sim.study.analysis.sweeps import about_sweep
from sim.study.analysis.verdict import verdict
from sim.study.analysis.warnings import warnings_of
from sim.study.results import Results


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
