"""A study's SQLite file, which holds everything. All SQL is here."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import TeeterError
from sim.study.design import conditions
from sim.study.format import Study
from sim.study.tower import SteadyBuild
from sim.study.trial import CRASHED, STOOD, Trial
from sim.study.versions import versions

FORMAT = 1

DATABASE = "study.sqlite"

BUSY = 60
"""Patience with someone who is reading the database (s)."""

LARGEST_INTEGER = 2**63 - 1
"""SQLite takes no larger."""

SCHEMA = (
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE study (study TEXT NOT NULL)",
    "CREATE TABLE versions (versions TEXT PRIMARY KEY)",
    "CREATE TABLE towers (tower INTEGER PRIMARY KEY, scenario TEXT NOT NULL)",
    """CREATE TABLE cells (cell INTEGER PRIMARY KEY, tower INTEGER NOT NULL, settings TEXT NOT NULL,
    tilt_margin REAL, towards TEXT)""",
    """CREATE TABLE trials (trial INTEGER PRIMARY KEY, cell INTEGER NOT NULL, outcome TEXT NOT NULL, errors TEXT,
    height REAL, step INTEGER, animal TEXT, under TEXT, rule TEXT, message TEXT)""",
)

WARNINGS_TABLE = "CREATE TABLE IF NOT EXISTS warnings (cell INTEGER PRIMARY KEY, warnings TEXT NOT NULL)"
"""A folder of format 1 need not have it. It is made when it is first written to."""

TRIAL_COLUMNS = "trial, cell, errors, outcome, height, step, animal, under, rule, message"
"""In the order of a Trial's fields. Its slips are in the column `errors`."""


class CellRow(NamedTuple):
    number: int
    tower: int
    """Counts from 1, as the study's orders come."""
    settings: dict[str, float]
    tilt_margin: float | None
    towards: str | None


class Tally(NamedTuple):
    """Trials of one cell that ended in one way."""

    cell: int
    outcome: str
    step: int
    animal: str | None
    under: str | None
    rule: str
    trials: int
    first_trial: int


class Store:
    """Each write is all or nothing."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    # Reading

    def freeze(self) -> None:
        """Read one moment of it from here on, even while a run adds more."""
        self._execute("BEGIN")

    def study(self) -> Study | None:
        """None in a new folder."""
        number = self._value("PRAGMA user_version")
        if number > FORMAT:
            raise TeeterError(f"this folder has format {number}, and this Teeter reads up to {FORMAT}. Upgrade Teeter.")
        if not self._value("SELECT count() FROM sqlite_master"):
            return None
        return Study.read(json.loads(self._value("SELECT study FROM study")))

    def versions(self) -> list[dict[str, str]]:
        """Of every run that has added to it."""
        return [json.loads(text) for (text,) in self._execute("SELECT versions FROM versions")]

    def towers(self) -> list[dict[str, Any]]:
        """Those that are planned so far."""
        return [json.loads(text) for (text,) in self._execute("SELECT scenario FROM towers ORDER BY tower")]

    def cells(self) -> Iterator[CellRow]:
        for number, tower, settings, tilt_margin, towards in self._execute("SELECT * FROM cells ORDER BY cell"):
            yield CellRow(number, tower, json.loads(settings), tilt_margin, towards)

    def warnings(self) -> dict[int, tuple[str, ...]]:
        """By the numbers of the cells that have had their steady build."""
        if not self._value("SELECT count() FROM sqlite_master WHERE name = 'warnings'"):
            return {}
        return {cell: tuple(json.loads(text)) for cell, text in self._execute("SELECT cell, warnings FROM warnings")}

    def tallies(self) -> list[Tally]:
        way = "cell, outcome, step, animal, under, rule"
        return [Tally(*row) for row in self._execute(f"SELECT {way}, count(), min(trial) FROM trials GROUP BY {way}")]

    def trials(self) -> Iterator[Trial]:
        return self._trials_where("TRUE")

    def trial(self, number: int) -> Trial | None:
        if not 0 < number <= LARGEST_INTEGER:
            return None
        return next(self._trials_where("trial = ?", number), None)

    def first_crash(self) -> Trial | None:
        return next(self._trials_where("outcome = ?", CRASHED), None)

    def first_success(self, from_trial: int) -> Trial | None:
        return next(self._trials_where("outcome = ? AND trial >= ?", STOOD, from_trial), None)

    # Writing

    def begin(self, study: Study) -> None:
        with self._database:
            self._execute("BEGIN")  # Python begins none by itself for a CREATE.
            for statement in SCHEMA:
                self._execute(statement)
            self._execute("INSERT INTO study VALUES (?)", study.model_dump_json())
            for cell, condition in enumerate(conditions(study), 1):
                settings = json.dumps(condition.settings)
                self._execute("INSERT INTO cells VALUES (?, ?, ?, NULL, NULL)", cell, condition.tower, settings)

    def add_tower(self, table: Mapping[str, Any]) -> None:
        with self._database:
            self._note_versions()
            self._execute("INSERT INTO towers VALUES (NULL, ?)", json.dumps(table))

    def add_steady_builds(self, by_cell: Mapping[int, SteadyBuild]) -> None:
        """A cell that has a margin keeps it, for its trials may have been tilted by a share of it."""
        set_margin = "UPDATE cells SET tilt_margin = ?, towards = ? WHERE cell = ? AND towards IS NULL"
        with self._database:
            self._execute(WARNINGS_TABLE)
            for cell, build in by_cell.items():
                self._execute(set_margin, build.tilt_margin, build.towards, cell)
                self._execute("INSERT INTO warnings VALUES (?, ?)", cell, json.dumps(build.warnings))

    def add_trials(self, trials: Iterable[Trial]) -> None:
        marks = ", ".join("?" for _ in Trial._fields)
        with self._database:
            self._note_versions()
            for trial in trials:
                row = trial._asdict() | {"slips": json.dumps(trial.slips)}
                self._execute(f"INSERT INTO trials ({TRIAL_COLUMNS}) VALUES ({marks})", *row.values())

    def _note_versions(self) -> None:
        self._execute("INSERT OR IGNORE INTO versions VALUES (?)", json.dumps(versions()))

    def _trials_where(self, condition: str, *values: object) -> Iterator[Trial]:
        query = f"SELECT {TRIAL_COLUMNS} FROM trials WHERE {condition} ORDER BY trial"
        for number, cell, slips, *ending in self._execute(query, *values):
            yield Trial(number, cell, json.loads(slips), *ending)

    def _value(self, query: str) -> Any:
        [(value,)] = self._execute(query)
        return value

    def _execute(self, statement: str, *values: object) -> Iterator[Any]:
        return self._database.execute(statement, values)


@contextmanager
def opened(folder: Path) -> Iterator[Store]:
    try:
        with closing(sqlite3.connect(folder / DATABASE, timeout=BUSY)) as database:
            yield Store(database)
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")):
            mend = "It is damaged, or not Teeter's. Give another folder."
        else:
            mend = "Nothing is lost: see that the disk has room and may be written, and run the same command again."
        raise TeeterError(f"{folder / DATABASE}: {error}. {mend}") from None
