"""A study's folder, and the SQLite file in it that holds everything."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import TeeterError, at
from sim.files.locking import own_folder
from sim.jobs.batches import versions
from sim.physics.joints import Failure
from sim.study import migration
from sim.study.design import Condition, conditions
from sim.study.format import Study
from sim.study.trial import SteadyBuild, Trial

FORMAT = 2

DATABASE = "study.sqlite"

BUSY = 60
"""Patience with someone who is reading the database (s)."""

TABLES = {
    "study": "study TEXT NOT NULL",
    "versions": "versions TEXT PRIMARY KEY",
    "plans": "tower INTEGER, plan INTEGER, scenario TEXT, PRIMARY KEY (tower, plan)",
    "cells": "cell INTEGER PRIMARY KEY, tower INTEGER NOT NULL, settings TEXT NOT NULL",
    "margins": "cell INTEGER, plan INTEGER, tilt_margin REAL, towards TEXT, PRIMARY KEY (cell, plan)",
    "warnings": "cell INTEGER PRIMARY KEY, warnings TEXT NOT NULL",
    "trials": """trial INTEGER PRIMARY KEY, cell INTEGER NOT NULL, slips TEXT, outcome TEXT NOT NULL, height REAL,
    step INTEGER, animal TEXT, under TEXT, rule TEXT, message TEXT, plan INTEGER NOT NULL,
    lower TEXT, upper TEXT, spots TEXT""",
}
"""A trial's columns are in the order of its fields. An order with no plan has one row, with no scenario."""


class Tally(NamedTuple):
    """Trials of one plan of one cell that ended in one way."""

    cell: int
    plan: int
    outcome: str
    step: int
    animal: str | None
    under: str | None
    rule: str
    lower: str | None
    upper: str | None
    """These two are the ids at the joint that gave way, if that is known."""
    trials: int
    first_trial: int


class Store:
    """Each write is all or nothing."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    # Reading

    def study(self) -> Study | None:
        """None in a new folder."""
        number = _format_of(self._database)
        if number > FORMAT:
            raise TeeterError(f"this folder has format {number}, and this Teeter reads up to {FORMAT}. Upgrade Teeter.")
        if not any(self._execute("SELECT name FROM sqlite_master")):
            return None
        [(text,)] = self._execute("SELECT study FROM study")
        return Study.read(json.loads(text))

    def versions(self) -> list[dict[str, str]]:
        """Of every run that has added to it."""
        return [json.loads(text) for (text,) in self._execute("SELECT versions FROM versions")]

    def towers(self) -> list[list[dict[str, Any]]]:
        """The plans of each order that is planned so far."""
        rows = self._execute("SELECT tower, scenario FROM plans ORDER BY tower, plan")
        return [[json.loads(text) for _, text in plans if text] for _, plans in groupby(rows, itemgetter(0))]

    def cells(self) -> list[Condition]:
        rows = self._execute("SELECT tower, settings FROM cells ORDER BY cell")
        return [Condition(tower, json.loads(settings)) for tower, settings in rows]

    def margins(self) -> dict[tuple[int, int], tuple[float | None, str | None]]:
        """The tilt margin and the weakest side, by cell and plan."""
        rows = self._execute("SELECT * FROM margins")
        return {(cell, plan): (tilt_margin, towards) for cell, plan, tilt_margin, towards in rows}

    def warnings(self) -> dict[int, tuple[str, ...]]:
        """By the numbers of the cells that have had their steady builds."""
        return {cell: tuple(json.loads(text)) for cell, text in self._execute("SELECT cell, warnings FROM warnings")}

    def tallies(self) -> list[Tally]:
        way = "cell, plan, outcome, step, animal, under, rule, lower, upper"
        return [Tally(*row) for row in self._execute(f"SELECT {way}, count(), min(trial) FROM trials GROUP BY {way}")]

    def trials(self, outcome: str | None, first: int) -> Iterator[Trial]:
        query = "SELECT * FROM trials WHERE outcome = coalesce(?, outcome) AND trial >= ? ORDER BY trial"
        for number, cell, slips, *ending, lower, upper, spots in self._execute(query, outcome, first):
            joint = Failure(lower, upper, *json.loads(spots)) if upper else None
            yield Trial(number, cell, json.loads(slips), *ending)._replace(joint=joint)

    # Writing

    def begin(self, study: Study) -> None:
        with self._database:
            self._execute("BEGIN")  # Python begins none by itself for a CREATE.
            self._execute(f"PRAGMA user_version = {FORMAT}")
            for name, columns in TABLES.items():
                self._execute(f"CREATE TABLE {name} ({columns})")
            self._insert("study", study.model_dump_json())
            for cell, condition in enumerate(conditions(study), 1):
                self._insert("cells", cell, condition.tower, json.dumps(condition.settings))

    def add_plans(self, tower: int, scenarios: Sequence[Mapping[str, Any]]) -> None:
        with self._database:
            self._note_versions()
            for plan, text in enumerate([json.dumps(scenario) for scenario in scenarios] or [None], 1):
                self._insert("plans", tower, plan, text)

    def add_steady_builds(self, by_cell: Mapping[int, Sequence[SteadyBuild]]) -> None:
        """One for each plan. A cell keeps a margin that it has: its trials may have been tilted by a share of it."""
        with self._database:
            for cell, builds in by_cell.items():
                for plan, (margin, towards, _) in enumerate(builds, 1):
                    self._execute("INSERT OR IGNORE INTO margins VALUES (?, ?, ?, ?)", cell, plan, margin, towards)
                warnings = dict.fromkeys(warning for build in builds for warning in build.warnings)
                self._insert("warnings", cell, json.dumps(list(warnings)))

    def add_trials(self, trials: Iterable[Trial]) -> None:
        with self._database:
            self._note_versions()
            for number, cell, slips, *ending, joint in trials:
                lower, upper, *spots = joint or (None, None)
                self._insert("trials", number, cell, json.dumps(slips), *ending, lower, upper, json.dumps(spots))

    def _insert(self, table: str, *row: object) -> None:
        self._execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)

    def _note_versions(self) -> None:
        self._execute("INSERT OR IGNORE INTO versions VALUES (?)", json.dumps(versions()))

    def _execute(self, statement: str, *values: object) -> Iterator[Any]:
        return self._database.execute(statement, values)


def _format_of(database: sqlite3.Connection) -> int:
    [(number,)] = database.execute("PRAGMA user_version")
    return int(number)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """One moment of a folder that holds a study, even while a run adds more. The file stays as it is."""
    with _opened(folder) as database:
        database.execute("BEGIN")
        if _format_of(database) == 1:
            migration.view_as_format_2(database)
        yield Store(database)


@contextmanager
def _opened(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(folder / DATABASE, timeout=BUSY)) as database:
            yield database
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")):
            advice = "It is damaged, or not Teeter's. Give another folder."
        else:
            advice = "Nothing is lost: see that the disk has room and may be written, and run the same command again."
        raise TeeterError(f"{folder / DATABASE}: {error}. {advice}") from None


# The folder: its other files, and who may write to it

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
    with _opened(folder) as database, at(folder):
        return Store(database).study()


def is_own_file(folder: Path, path: Path) -> bool:
    return any(path.resolve() == (folder / name).resolve() for name in (DATABASE, *EXPORTS))


@contextmanager
def claimed(folder: Path, study: Study) -> Iterator[Store]:
    """The store of this study, for this run alone."""
    _require_free(folder, study)
    with own_folder(folder), _opened(folder) as database:
        _require_free(folder, study)  # Another run may have been quicker.
        store = Store(database)
        if not store.study():
            store.begin(study)
        if _format_of(database) == 1:
            with database:
                database.execute("BEGIN")
                migration.rewrite_as_format_2(database, TABLES)
        yield store


def _require_free(folder: Path, study: Study) -> None:
    """It may hold this same study, under any name, or else none of a study's files."""
    advice = "Give another folder with --out."
    found = study_in(folder)
    if found is None:
        for name in EXPORTS:
            if os.path.lexists(folder / name):
                raise TeeterError(f"{folder}: its {name} would be overwritten. {advice}")
        return
    changed = [key for key, value in study if value != getattr(found, key)]
    differences = ", ".join(key for key in changed if key != "name")
    if differences:
        raise TeeterError(
            f"{folder}: it holds a different study, '{found.name}' (not the same {differences}). {advice}"
        )
