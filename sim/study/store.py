"""A study's SQLite file, which holds everything. All SQL is here."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import TeeterError
from sim.jobs.batches import versions
from sim.physics.joints import Failure
from sim.study.design import conditions
from sim.study.format import Study
from sim.study.tower import SteadyBuild
from sim.study.trial import CRASHED, STOOD, Trial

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

ADDED_TABLES = {
    "warnings": "cell INTEGER PRIMARY KEY, warnings TEXT NOT NULL",
    "further_towers": "tower INTEGER, plan INTEGER, scenario TEXT NOT NULL, PRIMARY KEY (tower, plan)",
    "further_margins": "cell INTEGER, plan INTEGER, tilt_margin REAL, towards TEXT, PRIMARY KEY (cell, plan)",
    "details": "trial INTEGER PRIMARY KEY, plan INTEGER NOT NULL, lower TEXT, upper TEXT, spots TEXT",
}
"""A folder of format 1 need not have these. `towers` and `cells` hold each order's first plan, and these the rest."""

TRIAL_COLUMNS = "trial, cell, errors, outcome, height, step, animal, under, rule, message"
"""In the order of a Trial's fields. Its slips are in the column `errors`, and the rest of it in `details`."""

WHOLE_TRIALS = "trials LEFT JOIN details USING (trial)"
PLAN = "coalesce(plan, 1)"


class CellRow(NamedTuple):
    number: int
    tower: int
    """Counts from 1, as the study's orders come."""
    settings: dict[str, float]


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
    trials: int
    first_trial: int


class Store:
    """Each write is all or nothing."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add_missing_tables(self, *, to_keep: bool) -> None:
        """One who only reads gets empty ones, which are gone afterwards."""
        present = {name for (name,) in self._execute("SELECT name FROM sqlite_master")}
        for name, columns in ADDED_TABLES.items():
            if name not in present:
                self._execute(f"CREATE TABLE {'main' if to_keep else 'temp'}.{name} ({columns})")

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

    def towers(self) -> list[list[dict[str, Any]]]:
        """The plans of each order that is planned so far. An empty scenario says that there is none."""
        firsts = [json.loads(text) for (text,) in self._execute("SELECT scenario FROM towers ORDER BY tower")]
        towers = [[first] if first else [] for first in firsts]
        for tower, text in self._execute("SELECT tower, scenario FROM further_towers ORDER BY tower, plan"):
            towers[tower - 1].append(json.loads(text))
        return towers

    def cells(self) -> Iterator[CellRow]:
        for number, tower, settings in self._execute("SELECT cell, tower, settings FROM cells ORDER BY cell"):
            yield CellRow(number, tower, json.loads(settings))

    def margins(self) -> dict[tuple[int, int], tuple[float | None, str | None]]:
        """The tilt margin and the weakest side, by cell and plan."""
        rows = self._execute("SELECT cell, 1, tilt_margin, towards FROM cells UNION ALL SELECT * FROM further_margins")
        return {(cell, plan): (tilt_margin, towards) for cell, plan, tilt_margin, towards in rows}

    def warnings(self) -> dict[int, tuple[str, ...]]:
        """By the numbers of the cells that have had their steady builds."""
        return {cell: tuple(json.loads(text)) for cell, text in self._execute("SELECT cell, warnings FROM warnings")}

    def tallies(self) -> list[Tally]:
        way = f"cell, {PLAN}, outcome, step, animal, under, rule, lower, upper"
        return [
            Tally(*row)
            for row in self._execute(f"SELECT {way}, count(), min(trial) FROM {WHOLE_TRIALS} GROUP BY {way}")
        ]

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

    def trials_with_joints(self) -> Iterator[Trial]:
        return self._trials_where("upper IS NOT NULL")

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

    def add_plans(self, tower: int, scenarios: Sequence[Mapping[str, Any]]) -> None:
        first, *further = scenarios or [{}]
        with self._database:
            self._note_versions()
            self._execute("INSERT INTO towers VALUES (?, ?)", tower, json.dumps(first))
            for plan, scenario in enumerate(further, 2):
                self._execute("INSERT INTO further_towers VALUES (?, ?, ?)", tower, plan, json.dumps(scenario))

    def add_steady_builds(self, by_cell: Mapping[int, Sequence[SteadyBuild]]) -> None:
        """One for each plan. A cell keeps a margin that it has: its trials may have been tilted by a share of it."""
        set_margin = "UPDATE cells SET tilt_margin = ?, towards = ? WHERE cell = ? AND towards IS NULL"
        add_margin = "INSERT INTO further_margins VALUES (?, ?, ?, ?)"
        with self._database:
            for cell, builds in by_cell.items():
                first, *further = builds
                self._execute(set_margin, first.tilt_margin, first.towards, cell)
                for plan, build in enumerate(further, 2):
                    self._execute(add_margin, cell, plan, build.tilt_margin, build.towards)
                warnings = dict.fromkeys(warning for build in builds for warning in build.warnings)
                self._execute("INSERT INTO warnings VALUES (?, ?)", cell, json.dumps(list(warnings)))

    def add_trials(self, trials: Iterable[Trial]) -> None:
        with self._database:
            self._note_versions()
            for number, cell, slips, *ending, plan, joint in trials:
                row = (number, cell, json.dumps(slips), *ending)
                self._execute(f"INSERT INTO trials ({TRIAL_COLUMNS}) VALUES ({', '.join('?' * len(row))})", *row)
                lower, upper, *spots = joint or (None, None)
                details = (number, plan, lower, upper, json.dumps(spots))
                self._execute("INSERT OR REPLACE INTO details VALUES (?, ?, ?, ?, ?)", *details)

    def _note_versions(self) -> None:
        self._execute("INSERT OR IGNORE INTO versions VALUES (?)", json.dumps(versions()))

    def _trials_where(self, condition: str, *values: object) -> Iterator[Trial]:
        columns = f"{TRIAL_COLUMNS}, {PLAN}, lower, upper, spots"
        query = f"SELECT {columns} FROM {WHOLE_TRIALS} WHERE {condition} ORDER BY trial"
        for number, cell, slips, *ending, lower, upper, spots in self._execute(query, *values):
            joint = Failure(lower, upper, *json.loads(spots)) if upper else None
            yield Trial(number, cell, json.loads(slips), *ending)._replace(joint=joint)

    def _value(self, query: str) -> Any:
        [(value,)] = self._execute(query)
        return value

    def _execute(self, statement: str, *values: object) -> Iterator[Any]:
        return self._database.execute(statement, values)


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """One moment of a folder that holds a study, even while a run adds more."""
    with opened(folder) as store:
        store.freeze()
        store.add_missing_tables(to_keep=False)
        yield store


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
