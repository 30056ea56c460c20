"""Running a study, or what is left of it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from sim.errors import TeeterError
from sim.files.catalogue import Source
from sim.stack.noise import Noise
from sim.study import settings, store, trial
from sim.study.crew import Batch, Cluster, Crew, Local, in_order
from sim.study.design import design, orders
from sim.study.findings import Cell, Findings, read_findings
from sim.study.trial import Trial
from sim.workers import cores

BATCH = 10
"""Trials that go out, come back and are saved together: about a second's work. Early stopping looks after each."""

FEWEST = 20
"""No cell stops early with fewer trials."""

MOST_WORKERS = 1024

Progress = Callable[[str, int, int], None]
"""Is told what is going on, how much of it is done, and how much there is at most."""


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
) -> Findings:
    """Run a study into the folder `out`, or go on with it there. `study` may be that folder itself."""
    folder = Path(out)
    changes = {key: n for key, n in (("trials", trials), ("precision", precision), ("seed", seed)) if n is not None}
    if workers is not None and (scheduler or not 1 <= workers <= MOST_WORKERS):
        raise TeeterError(f"give either 1 to {MOST_WORKERS} workers, or a scheduler, which has its own.")
    if (
        isinstance(study, str | PathLike)
        and Path(study).resolve() == folder.resolve()
        and (begun := store.stored(folder))
    ):
        if changes or pieces or order:
            raise TeeterError(f"{folder}: a study that has begun cannot be changed. Run its file into another folder.")
        wanted = begun
    else:
        order = order.split(",") if isinstance(order, str) else order
        wanted = design(study, changes, Path(pieces) if pieces else None, order)
    crew = Cluster(scheduler, lambda words: progress(words, 0, 0)) if scheduler else Local(workers or cores())
    with closing(crew), store.claimed(folder, wanted) as kept:
        _plan(crew, kept, progress)
        _weigh(crew, kept, read_findings(folder), progress)
        _build(crew, kept, read_findings(folder), progress)
        progress("Writing the report", 0, 0)
        findings = read_findings(folder)
        findings._write()
    return findings


def _plan(crew: Crew, kept: store.Store, progress: Progress) -> None:
    study, done = kept.study(), len(kept.towers())
    assert study
    if study.orders and done < len(orders(study)):
        progress("Planning", done, len(orders(study)))
    batches = (Batch(partial(trial.plan, study), [order]) for order in orders(study)[done:])
    for [(order, tower)] in in_order(crew, batches):
        if tower is None:
            what = f"planning {', '.join(order)}" if order else "the scenario"
            raise TeeterError(f"{what} crashes every worker. Check that they have enough memory.")
        kept.add_tower(tower)
        if order:
            progress("Planning", done := done + 1, len(orders(study)))


def _weigh(crew: Crew, kept: store.Store, begun: Findings, progress: Progress) -> None:
    """Statics, once for all the cells in which a steady hand would build the same tower."""
    alike = defaultdict(list)
    for cell in begun.cells:
        if cell._tower and not cell._towards:
            alike[cell.order, *settings.steady(cell.settings).items()].append(cell)
    groups = list(alike.values())

    def batches() -> Iterator[Batch[dict[str, Any], trial.Margin]]:
        for first in range(0, len(groups), BATCH):
            cells = [group[0] for group in groups[first : first + BATCH]]
            yield Batch(
                trial.margin, [settings.apply(settings.steady(c.settings), c._tower, Noise())[0] for c in cells]
            )

    for number, answers in enumerate(in_order(crew, batches())):
        found = zip(groups[number * BATCH :], answers, strict=False)
        kept.set_margins((cell.number, margin or trial.Margin()) for group, (_, margin) in found for cell in group)
        progress("Weighing", number * BATCH + len(answers), len(groups))


def _build(crew: Crew, kept: store.Store, begun: Findings, progress: Progress) -> None:
    """Answers are saved in the order in which they were asked for, so each cell always holds its first so many."""
    study, cells = begun._study, list(begun.cells)

    def left(cell: Cell) -> int:
        low, high = cell.interval
        narrow = study.precision and cell.trials >= FEWEST and (high - low) / 2 <= study.precision
        return 0 if narrow or not cell._can_run else study.trials - cell.trials - cell.errors

    @lru_cache(maxsize=64)
    def task(number: int) -> tuple[dict[str, Any], Noise]:
        scenario, noise = begun._scenario(cells[number - 1])
        # Paint is most of a piece's bulk, and changes nothing.
        bare = {name: table | {"paint": []} for name, table in scenario.get("pieces", {}).items()}
        return scenario | {"pieces": bare}, noise

    def batches() -> Iterator[Batch[Trial, Trial]]:
        """Round all cells in turn, so that a study that is cut short still says something of each."""
        done = {cell.number: cell.trials + cell.errors for cell in cells if left(cell)}
        while done := {
            number: count for number, count in done.items() if count < study.trials and left(cells[number - 1])
        }:
            for number, count in done.items():
                scenario, noise = task(number)
                done[number] = min(count + BATCH, study.trials)
                first = (number - 1) * study.trials + 1
                unrun = [
                    Trial(n, number, "error", trial.draw_errors(scenario, noise, study.seed, n))
                    for n in range(first + count, first + done[number])
                ]
                yield Batch(partial(trial.attempt, scenario, planned=bool(study.orders)), unrun)

    total, remaining = len(cells) * study.trials, sum(map(left, cells))
    progress("Building", total - remaining, total)
    for answers in in_order(crew, batches()):
        trials = [answer or unrun._replace(message="It crashed its worker.") for unrun, answer in answers]
        if before := left(cell := cells[trials[0].cell - 1]):
            kept.add_trials(trials)
            cell = cells[cell.number - 1] = cell._after(trial.outcome for trial in trials)
            remaining -= before - left(cell)
            progress("Building", total - remaining, total)
