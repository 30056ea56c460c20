"""Handing the search's work to the workers, stage by stage, and against the clock."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from sim.errors import TeeterError
from sim.jobs.batches import Batch, Progress, Workers, in_order
from sim.mend.changes import Change
from sim.mend.drawing import SetFile
from sim.mend.jobs import Job
from sim.study.analysis.samples import Order

Output = TypeVar("Output")


class Task(NamedTuple):
    change: Change | None
    """None for the set as it is."""
    order: Order
    luck: int
    """Tasks of one stage that have the same have the same seed, so that they differ only in the change."""


class Stage(NamedTuple):
    name: str
    ends_by: float
    """A share of the whole time."""


class Bench:
    def __init__(self, file: SetFile, workers: Workers, seed: int, seconds: float, progress: Progress) -> None:
        self._file = file
        self._workers = workers
        self._seed = abs(seed)
        self._seconds = seconds
        self._progress = progress
        self._began = time.monotonic()
        self._runs = 0
        self.was_rushed = False
        """Whether the clock has cut a stage short."""

    def run(
        self, stage: Stage, function: Callable[[Job], Output], tasks: Sequence[Task], needed: int
    ) -> Iterator[tuple[Task, Output]]:
        """The first so many tasks are `needed`, and the rest are done while there is time. No run shares a seed."""
        self._runs += 1
        self._progress(stage.name, 0, len(tasks))
        batches = (Batch(function, [self._job(task)]) for task in self._in_time(stage, tasks, needed))
        for done, [(_, output)] in enumerate(in_order(self._workers, batches), 1):
            task = tasks[done - 1]
            if output is None:
                raise TeeterError(f"{', '.join(task.order)} crashes every worker. Check that they have enough memory.")
            self._progress(stage.name, done, len(tasks))
            yield task, output

    def _in_time(self, stage: Stage, tasks: Sequence[Task], needed: int) -> Iterator[Task]:
        for number, task in enumerate(tasks):
            if number >= needed and time.monotonic() > self._began + stage.ends_by * self._seconds:
                self.was_rushed = True
                return
            yield task

    def _job(self, task: Task) -> Job:
        pieces = {name: drawing.piece for name, drawing in self._file.drawings.items()}
        if task.change:
            pieces[task.change.after.piece.name] = task.change.after.piece
        # Paint is most of a piece's bulk, and changes nothing.
        return Job([replace(pieces[name], paint=()) for name in task.order], (self._seed, self._runs, task.luck))
