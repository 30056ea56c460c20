"""All that is said of a study. It is worked out once, for both the report and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.study.analysis.answer import Answer
from sim.study.analysis.comparing import grouped
from sim.study.analysis.failures import about_failures
from sim.study.analysis.orders import about_orders
from sim.study.analysis.sweeps import about_sweep, varied
from sim.study.analysis.warnings import warnings_of
from sim.study.results import Results


@dataclass(frozen=True)
class Summary:
    results: Results
    warnings: tuple[str, ...]
    answers: tuple[Answer, ...]

    @property
    def headlines(self) -> list[str]:
        return [sentence for answer in self.answers for sentence in answer.sentences]


def summarise(results: Results) -> Summary:
    return Summary(results, tuple(warnings_of(results)), tuple(_answers(results)))


def _answers(results: Results) -> Iterator[Answer]:
    cells = [cell for cell in results.cells if cell.builds]
    sweeps = grouped(cells, lambda cell: tuple(cell.settings)).values()
    if len(cells) == 1:
        yield Answer("How often does it stand?", [f"It stands in {cells[0].rate} of builds."])
    elif len(sweeps) == 1 and not varied(cells):
        yield from about_orders(results, cells)
    else:
        for sweep in sweeps:
            yield from about_sweep(results, sweep)
    if results.failures:
        yield about_failures(results)
