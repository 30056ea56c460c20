"""Running a study, or what is left of it: plan the towers, build each steadily, run the trials, and report."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from sim.errors import TeeterError
from sim.files.catalogue import Source
from sim.jobs.batches import Batch, Progress, Workers, check_choice, in_order, start
from sim.scenario.scenario import load
from sim.study import settings, trial
from sim.study.analysis.summary import Summary, summarise
from sim.study.design import USUAL_PLANS, Changes, design, orders
from sim.study.format import Study
from sim.study.report.figures import write_figures, write_spreadsheets
from sim.study.report.page import write_page
from sim.study.results import Cell, Results, read_results, trial_numbers
from sim.study.store import Store, claimed, study_in
from sim.study.trial import SteadyBuild, Trial

BATCH = 10
"""Trials that go out, come back and are saved together: about a second's work. Early stopping looks after each."""

FEWEST_BUILDS = 20
"""No cell stops early with fewer."""

KEPT_SCENARIOS = 64
"""Cells whose parsed scenarios are kept from one round to the next. Each holds the outlines of its pieces."""

Attempt = Callable[[Trial], Trial]
"""What a worker calls to give a trial its outcome."""


def run(
    source: Source, folder: Path, changes: Changes, *, processes: int | None, scheduler: str | None, progress: Progress
) -> Summary:
    """Run a study into a folder, or go on with it there. The source may be that folder itself."""
    check_choice(processes, scheduler)
    study = _study_to_run(source, folder, changes, progress)
    workers = start(processes, scheduler, tell=lambda words: progress(words, 0, 0))
    with closing(workers), claimed(folder, study) as store:
        _plan_towers(workers, store, study, progress)
        _build_steadily(workers, store, read_results(folder), progress)
        _run_trials(workers, store, read_results(folder), progress)
        progress("Writing the report", 0, 0)
        results = read_results(folder)
        write_spreadsheets(results)
        summary = summarise(results)
        write_page(summary)
        write_figures(summary)
    return summary


def _study_to_run(source: Source, folder: Path, changes: Changes, progress: Progress) -> Study:
    is_the_folder = isinstance(source, str | PathLike) and Path(source).resolve() == folder.resolve()
    begun = study_in(folder)
    if begun and is_the_folder:
        if changes.of_keys or changes.pieces or changes.order:
            raise TeeterError(f"{folder}: a study that has begun cannot be changed. Run its file into another folder.")
        return begun
    study = design(source, changes, usual_plans=begun.plans if begun else USUAL_PLANS)
    if begun and study.orders and study.plans == begun.plans == 1:
        progress(f"{folder} was begun with one plan for each order, and continues with one.", 0, 0)
    return study


def _plan_towers(workers: Workers, store: Store, study: Study, progress: Progress) -> None:
    done = len(store.towers())
    total = len(orders(study))
    if study.orders and done < total:
        progress("Planning", done, total)
    batches = (Batch(partial(trial.plans, study), [order]) for order in orders(study)[done:])
    for outputs in in_order(workers, batches):
        [(order, scenarios)] = outputs
        if scenarios is None:
            what = f"planning {', '.join(order)}" if order else "the scenario"
            raise TeeterError(f"{what} crashes every worker. Check that they have enough memory.")
        done += 1
        store.add_plans(done, scenarios)
        if study.orders:
            progress("Planning", done, total)


def _build_steadily(workers: Workers, store: Store, so_far: Results, progress: Progress) -> None:
    """Each plan once, for all the cells in which a steady hand would build the same towers."""
    alike = defaultdict(list)
    for cell in so_far.cells:
        if cell.plans and cell.warnings is None:
            steady_settings = tuple(settings.steady(cell.settings).items())
            alike[cell.order, steady_settings].append(cell)
    groups = list(alike.values())
    size = max(1, BATCH // so_far.study.plans)
    chunks = [groups[first : first + size] for first in range(0, len(groups), size)]
    batches = (_steady_batch(chunk) for chunk in chunks)
    done = 0
    for chunk, outputs in zip(chunks, in_order(workers, batches), strict=True):
        builds = (build or SteadyBuild() for _, build in outputs)
        by_cell: dict[int, list[SteadyBuild]] = {}
        for group in chunk:
            of_each_plan = [next(builds) for _ in group[0].plans]
            by_cell |= {cell.number: of_each_plan for cell in group}
        store.add_steady_builds(by_cell)
        done += len(chunk)
        progress("Weighing", done, len(groups))


def _steady_batch(groups: Sequence[Sequence[Cell]]) -> Batch[Mapping[str, Any], SteadyBuild]:
    """The first cell of each group stands for all of it."""
    firsts = [group[0] for group in groups]
    scenarios = [settings.apply(settings.steady(cell.settings), plan.tower) for cell in firsts for plan in cell.plans]
    return Batch(trial.build_steadily, scenarios)


def _run_trials(workers: Workers, store: Store, so_far: Results, progress: Progress) -> None:
    """Trials are saved in the order in which they were sent out, so each cell always holds its first so many."""
    study = so_far.study
    total = len(so_far.cells) * study.trials
    done = total - sum(_trials_left(study, cell) for cell in so_far.cells)
    progress("Building", done, total)
    for outputs in in_order(workers, _trial_batches(so_far)):
        trials = [returned or sent._replace(message="It crashed its worker.") for sent, returned in outputs]
        cell = so_far.cell(trials[0].cell)
        left_before = _trials_left(study, cell)
        if not left_before:
            continue  # The cell stopped early while these were out.
        store.add_trials(trials)
        for each in trials:
            cell.plan(each.plan).outcomes[each.outcome] += 1
        done += left_before - _trials_left(study, cell)
        progress("Building", done, total)


def _trial_batches(so_far: Results) -> Iterator[Batch[Trial, Trial]]:
    """Round all cells in turn, so that a study that is cut short still says something of each.

    The caller keeps the outcomes up to date, and so a cell that stops early is left out of the next round.
    """
    study = so_far.study

    @lru_cache(maxsize=KEPT_SCENARIOS)
    def attempt_for(number: int) -> Attempt:
        return _attempt_for(study, so_far.cell(number))

    unsent = {cell.number: trial_numbers(study, cell)[cell.attempts :] for cell in so_far.cells}
    while True:
        this_round = [cell for cell in so_far.cells if unsent[cell.number] and _trials_left(study, cell)]
        if not this_round:
            return
        for cell in this_round:
            numbers = unsent[cell.number]
            unsent[cell.number] = numbers[BATCH:]
            yield Batch(attempt_for(cell.number), _drawn(study, cell, numbers[:BATCH]))


def _attempt_for(study: Study, cell: Cell) -> Attempt:
    """It takes the cell's scenarios to the workers, parsed and with their pieces, so that they need no files."""
    try:
        scenarios = {plan.number: load(_unpainted(cell.scenario(plan))) for plan in cell.plans_to_try}
    except TeeterError as error:
        return partial(trial.crashed, error)  # Settings that are each good may be too much together.
    planned = bool(study.orders)
    attempts = {plan: partial(trial.attempt, scenario, planned=planned) for plan, scenario in scenarios.items()}
    return partial(trial.by_plan, attempts)


def _drawn(study: Study, cell: Cell, numbers: Sequence[int]) -> list[Trial]:
    """Trials with their slips, yet to be attempted. The plans take turns."""
    noise = settings.noise_at(cell.settings, study.noise)
    plans = cell.plans_to_try
    first = trial_numbers(study, cell).start
    trials = []
    for number in numbers:
        plan = plans[(number - first) % len(plans)]
        slips = trial.draw_slips(plan.tower, noise, study.seed, number)
        trials.append(Trial(number, cell.number, slips, plan=plan.number))
    return trials


def _unpainted(table: dict[str, Any]) -> dict[str, Any]:
    """Paint is most of a piece's bulk, and changes nothing."""
    pieces = {name: piece | {"paint": []} for name, piece in table.get("pieces", {}).items()}
    return table | {"pieces": pieces}


def _trials_left(study: Study, cell: Cell) -> int:
    if not cell.plans_to_try:
        return 0
    if study.precision and cell.builds >= FEWEST_BUILDS:
        low, high = cell.rate.interval
        if (high - low) / 2 <= study.precision:
            return 0
    return study.trials - cell.attempts
