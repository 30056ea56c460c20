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
    with closing(workers), folder.claimed() as wanted:
        _make_pairs(workers, folder, wanted, progress)
        write_card(folder)  # First, for the old metadata tell what the old card said.
        _write_metadata(folder)
        write_sheet(folder)


def _make_pairs(workers: Workers, folder: Folder, numbers: list[int], progress: Progress) -> None:
    job = partial(make, folder.recipe)
    batches = (Batch(job, numbers[start : start + BATCH]) for start in range(0, len(numbers), BATCH))
    done = 2 * ((folder.towers + 1) // 2 - len(numbers))
    progress("Making towers", done, folder.towers)
    for outputs in in_order(workers, batches):
        for number, made in outputs:
            if made is None:
                raise TeeterError(f"pair {number + 1} crashes every worker. Check that they have enough memory.")
            folder.add(number, made)
            done += 2
            progress("Making towers", min(done, folder.towers), folder.towers)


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
