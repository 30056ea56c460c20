"""A study's folder: its files, and who may write to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sim.errors import TeeterError, at
from sim.files.locking import own_folder
from sim.study.format import Study
from sim.study.store import DATABASE, Store, opened

TRIALS = "trials.csv"
CELLS = "cells.csv"
REPORT = "report.html"
SUMMARY = "summary.json"

EXPORTS = (TRIALS, CELLS, REPORT, SUMMARY)
"""They are made from the database, at the end of every run."""


def holds_study(folder: Path) -> bool:
    return os.path.isfile(folder / DATABASE)  # noqa: PTH113, for it never raises


def study_in(folder: Path) -> Study | None:
    if not holds_study(folder):
        return None
    with opened(folder) as store, at(folder):
        return store.study()


def is_own_file(folder: Path, path: Path) -> bool:
    return any(path.resolve() == (folder / name).resolve() for name in (DATABASE, *EXPORTS))


@contextmanager
def claimed(folder: Path, study: Study) -> Iterator[Store]:
    """The store of this study, for this run alone."""
    _require_free(folder, study)
    with own_folder(folder), opened(folder) as store:
        _require_free(folder, study)  # Another run may have been quicker.
        if not store.study():
            store.begin(study)
        store.add_missing_tables(to_keep=True)
        yield store


def _require_free(folder: Path, study: Study) -> None:
    """It may hold this same study, under any name, or else none of a study's files."""
    mend = "Give another folder with --out."
    found = study_in(folder)
    if found is None:
        for name in EXPORTS:
            if os.path.lexists(folder / name):
                raise TeeterError(f"{folder}: its {name} would be overwritten. {mend}")
        return
    changed = [key for key, value in study if value != getattr(found, key)]
    differences = ", ".join(key for key in changed if key != "name")
    if differences:
        raise TeeterError(f"{folder}: it holds a different study, '{found.name}' (not the same {differences}). {mend}")
