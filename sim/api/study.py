"""`sim.run_study` and `sim.read_findings`, and what they return."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import TeeterError, TeeterWarning
from sim.files.catalogue import Source
from sim.jobs.batches import Progress
from sim.rates import Rate
from sim.scenario import write
from sim.study import store
from sim.study.design import Changes
from sim.study.results import Results, read_results
from sim.study.run import run


@dataclass(frozen=True)
class Cell:
    """One order or scenario, at one combination of the swept settings."""

    number: int
    order: tuple[str, ...]
    settings: dict[str, float]
    tilt_margin: float | None
    """Of the tower as a steady hand builds it (degrees), where statics can tell."""
    trials: int
    """Those that stood or failed."""
    successes: int
    crashes: int
    """Trials that crashed, and count neither way."""
    plans: int
    """How many different towers they were spread over."""
    _pooled: Rate = field(repr=False)

    @property
    def rate(self) -> float | None:
        return self.successes / self.trials if self.trials else None

    @property
    def interval(self) -> tuple[float, float]:
        return self._pooled.interval

    def to_dict(self) -> dict[str, Any]:
        """What `teeter study --json` prints."""
        order = {"order": list(self.order)} if self.order else {}
        return {
            "cell": {**order, **self.settings},
            "trials": self.trials,
            "successes": self.successes,
            "rate": self.rate,
            "interval": list(self.interval),
            "tilt_margin": self.tilt_margin,
            "crashes": self.crashes,
            "plans": self.plans,
        }


class Trial(NamedTuple):
    """One build. If it failed, `step` (from 1; 0 is the start) is the one from which on the tower was not legal."""

    number: int
    cell: int
    outcome: str
    """'stood', 'failed', or 'error' for a trial that crashed."""
    slips: list[dict[str, float]]
    """What the hand added to each place step."""
    height: float | None = None
    """At the end (mm), unless the build was given up."""
    step: int | None = None
    animal: str | None = None
    """The one being placed at that step, or else the first at fault."""
    under: str | None = None
    """The animal that was placed just before that one."""
    rule: str | None = None
    message: str | None = None


@dataclass(frozen=True)
class Findings:
    """What a study's folder holds, finished or not."""

    name: str
    cells: tuple[Cell, ...]
    folder: Path = field(compare=False)
    _results: Results = field(repr=False)

    def trials(self) -> Iterator[Trial]:
        """Every trial, read as it is needed."""
        for trial in self._results.trials():
            yield Trial._make(getattr(trial, key) for key in Trial._fields)

    def scenario(self, trial: int) -> dict[str, Any]:
        """For `sim.run`: one that does exactly what the trial of this number did."""
        return self._results.trial_scenario(trial)

    def save_scenario(self, trial: int, path: str | PathLike[str]) -> None:
        if store.is_own_file(self.folder, Path(path)):
            raise TeeterError(f"{path}: this is one of the study's own files. Give another name, such as trial.toml.")
        write.save(self.scenario(trial), Path(path))


def read_findings(folder: str | PathLike[str]) -> Findings:
    """Read a study's folder without running anything."""
    return findings_of(read_results(Path(folder)))


def findings_of(results: Results) -> Findings:
    cells = tuple(
        Cell(
            number=cell.number,
            order=cell.order,
            settings=dict(cell.settings),
            tilt_margin=cell.tilt_margin,
            trials=cell.builds,
            successes=cell.stood,
            crashes=cell.crashed,
            plans=len(cell.plans),
            _pooled=cell.rate,
        )
        for cell in results.cells
    )
    return Findings(results.name, cells, results.folder, results)


def run_study(
    study: Source,
    out: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    pieces: str | PathLike[str] | None = None,
    order: Sequence[str] | None = None,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    progress: Progress = lambda *_: None,
    plans: int | None = None,
) -> Findings:
    """Run a study into the folder `out`, or go on with it there. `study` may be that folder itself."""
    piece_set = Path(pieces) if pieces else None
    changes = Changes(trials=trials, plans=plans, precision=precision, seed=seed, pieces=piece_set, order=order)
    summary = run(study, Path(out), changes, processes=workers, scheduler=scheduler, progress=progress)
    for warning in summary.warnings:
        warnings.warn(warning, TeeterWarning, stacklevel=2)
    return findings_of(summary.results)
