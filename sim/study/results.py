"""What a study's folder holds, finished or not, as plain values."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from sim.errors import TeeterError
from sim.files.tables import LONGEST_NAME
from sim.rates import Rate
from sim.study import folders, settings
from sim.study.design import orders
from sim.study.format import Study
from sim.study.store import opened
from sim.study.trial import CRASHED, FAILED, STOOD, Trial, slipped


@dataclass(frozen=True)
class Cell:
    """One order or scenario, at one combination of the swept settings."""

    number: int
    order: tuple[str, ...]
    settings: dict[str, float]
    tower: dict[str, Any]
    """Its scenario before the sweep's settings. Empty if the planner found none, or has not been asked yet."""
    tilt_margin: float | None
    towards: str | None
    warnings: tuple[str, ...] | None
    """These three are those of its steady build, and None before that."""
    stood: int = 0
    failed: int = 0
    crashed: int = 0

    @property
    def builds(self) -> int:
        """The trials that count: a crash says nothing of the tower."""
        return self.stood + self.failed

    @property
    def attempts(self) -> int:
        return self.builds + self.crashed

    @property
    def rate(self) -> Rate:
        return Rate(self.stood, self.builds)

    @property
    def can_run(self) -> bool:
        needs_margin = any(key in settings.SHARES for key in self.settings)
        if needs_margin and self.tilt_margin is None:
            return False
        return bool(self.tower)

    @property
    def order_name(self) -> str:
        return ", ".join(self.order)

    @property
    def description(self) -> str:
        parts = [self.order_name] if self.order else []
        parts += [f"{key} = {value:g}" for key, value in self.settings.items()]
        return "; ".join(parts) or "as written"

    def with_more(self, outcome: str, count: int = 1) -> Self:
        if outcome == STOOD:
            return replace(self, stood=self.stood + count)
        if outcome == FAILED:
            return replace(self, failed=self.failed + count)
        return replace(self, crashed=self.crashed + count)


class Failures(NamedTuple):
    """Trials of one cell that failed in one way."""

    cell: Cell
    step: int
    animal: str | None
    under: str | None
    rule: str
    trials: int
    example: int
    """The number of one of them."""


@dataclass(frozen=True)
class Results:
    """Single trials stay in the folder until they are asked for, for there may be millions."""

    folder: Path = field(compare=False)
    study: Study
    cells: tuple[Cell, ...]
    failures: tuple[Failures, ...]
    versions: tuple[dict[str, str], ...]

    @property
    def name(self) -> str:
        return self.study.name or "study"

    def cell(self, number: int) -> Cell:
        return self.cells[number - 1]

    def trials(self) -> Iterator[Trial]:
        with opened(self.folder) as store:
            yield from store.trials()

    def first_crash(self) -> Trial | None:
        with opened(self.folder) as store:
            return store.first_crash()

    def first_success(self, cell: Cell) -> Trial | None:
        """Of a cell that has one."""
        with opened(self.folder) as store:
            return store.first_success(trial_numbers(self.study, cell).start)

    def trial_scenario(self, number: int) -> dict[str, Any]:
        """The table of a scenario that does exactly what this trial did, and expects its outcome."""
        with opened(self.folder) as store:
            trial = store.trial(number)
        if trial is None:
            raise TeeterError(f"{self.folder}: there is no trial {number}. Take a number from {folders.TRIALS}.")
        table = cell_scenario(self.cell(trial.cell))
        slips = iter(trial.slips)
        table["step"] = [slipped(step, next(slips)) if "place" in step else step for step in table["step"]]
        table["name"] = f"Trial {number}: {self.name}"[:LONGEST_NAME]
        if trial.outcome != CRASHED:
            table["expect"] = {"legal": trial.outcome == STOOD}
        return table


def cell_scenario(cell: Cell) -> dict[str, Any]:
    """The table of the scenario that its trials aim at."""
    return settings.apply(cell.settings, cell.tower, cell.tilt_margin or 0, cell.towards or "right")


def trial_numbers(study: Study, cell: Cell) -> range:
    """A cell keeps all of its numbers, even if it stops early."""
    first = (cell.number - 1) * study.trials + 1
    return range(first, first + study.trials)


def read_results(folder: Path) -> Results:
    study = folders.study_in(folder)
    if study is None:
        raise TeeterError(f"{folder}: there is no study here. Give a folder that `teeter study --out` has filled.")
    with opened(folder) as store:
        store.freeze()
        towers = dict(enumerate(store.towers(), 1))
        rows = list(store.cells())
        warnings = store.warnings()
        tallies = defaultdict(list)
        for tally in store.tallies():
            tallies[tally.cell].append(tally)
        versions = store.versions()
    cells = []
    failures = []
    for row in rows:
        order = orders(study)[row.tower - 1]
        tower = towers.get(row.tower, {})
        cell = Cell(row.number, order, row.settings, tower, row.tilt_margin, row.towards, warnings.get(row.number))
        for tally in tallies[row.number]:
            cell = cell.with_more(tally.outcome, tally.trials)
        cells.append(cell)
        failures += [
            Failures(cell, tally.step, tally.animal, tally.under, tally.rule, tally.trials, tally.first_trial)
            for tally in tallies[row.number]
            if tally.outcome == FAILED
        ]
    return Results(folder, study, tuple(cells), tuple(failures), tuple(versions))
