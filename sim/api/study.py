"""`sim.run_study`"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from sim.api.findings import Findings, findings_of
from sim.files.catalogue import Source
from sim.jobs.batches import Progress
from sim.study.design import Changes
from sim.study.run import run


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
    return findings_of(summary.results)
