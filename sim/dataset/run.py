"""Making a dataset, or what is left of it, on the workers that studies use."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from sim.dataset.folder import METADATA, Folder, write_card, write_sheet
from sim.dataset.job import PATHS, Row, make
from sim.dataset.recipe import SPLITS
from sim.errors import TeeterError
from sim.files.writing import write_csv
from sim.jobs.batches import Batch, Progress, Workers, check_choice, in_order, start

MOST_TOWERS = 999_999
"""Their files have six digits."""

BATCH = 2
"""Pairs that go out and come back together."""


def run(folder: Folder, *, processes: int | None, scheduler: str | None, progress: Progress) -> None:
    if not 1 <= folder.towers <= MOST_TOWERS:
        raise TeeterError(f"--towers is {folder.towers}. Give 1 to {MOST_TOWERS:,}.")
    check_choice(processes, scheduler)
    workers = start(processes, scheduler, tell=lambda words: progress(words, 0, 0))
    with closing(workers), folder.claimed() as pairs_done:
        _make_pairs(workers, folder, pairs_done, progress)
        _write_metadata(folder)
        write_sheet(folder)
        write_card(folder)


def _make_pairs(workers: Workers, folder: Folder, first: int, progress: Progress) -> None:
    numbers = range(first, (folder.towers + 1) // 2)
    job = partial(make, folder.recipe)
    batches = (Batch(job, numbers[start : start + BATCH]) for start in range(0, len(numbers), BATCH))
    progress("Making towers", 2 * first, folder.towers)
    for outputs in in_order(workers, batches):
        for number, made in outputs:
            if made is None:
                raise TeeterError(f"pair {number + 1} crashes every worker. Check that they have enough memory.")
            folder.add(number, made)
            progress("Making towers", min(2 * number + 2, folder.towers), folder.towers)


def _write_metadata(folder: Folder) -> None:
    """One for all, and one in each split, which is where `imagefolder` looks."""
    columns = list(next(folder.rows()))
    is_ascii = all(name.isascii() for name in folder.recipe.pieces)
    write_csv(folder.path / METADATA, columns, folder.rows(), is_ascii=is_ascii)
    for split in set(SPLITS):
        if any(_rows_of(folder, split)):
            write_csv(folder.path / split / METADATA, columns, _rows_of(folder, split), is_ascii=is_ascii)


def _rows_of(folder: Folder, split: str) -> Iterator[Row]:
    for row in folder.rows():
        if row["split"] == split:
            yield row | {key: Path(row[key]).name for key in PATHS}
