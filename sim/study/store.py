"""A study's folder. Its SQLite file holds everything; the other files are made from that."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sim.errors import TeeterError, at
from sim.study.design import conditions
from sim.study.format import Study
from sim.study.trial import Margin, Trial, versions

FORMAT = 1

DATABASE, TRIALS, CELLS, REPORT = FILES = ("study.sqlite", "trials.csv", "cells.csv", "report.html")

BUSY = 60
"""Patience with someone who is reading the database (s)."""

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


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        return self._database.execute(query, values)

    def study(self) -> Study | None:
        """None in a new folder."""
        [(number,)] = self.rows("PRAGMA user_version")
        if number > FORMAT:
            raise TeeterError(f"this folder has format {number}, and this Teeter reads up to {FORMAT}. Upgrade Teeter.")
        if not any(self.rows("SELECT 1 FROM sqlite_master")):
            return None
        [(text,)] = self.rows("SELECT study FROM study")
        return Study.read(json.loads(text))

    def begin(self, study: Study) -> None:
        with self._database:
            for statement in ("BEGIN", *SCHEMA):
                self.rows(statement)
            self.rows("INSERT INTO study VALUES (?)", study.model_dump_json())
            for cell, (tower, settings) in enumerate(conditions(study), 1):
                self.rows("INSERT INTO cells VALUES (?, ?, ?, NULL, NULL)", cell, tower + 1, json.dumps(settings))

    def towers(self) -> list[dict[str, Any]]:
        return [json.loads(scenario) for (scenario,) in self.rows("SELECT scenario FROM towers ORDER BY tower")]

    def add_tower(self, scenario: dict[str, Any]) -> None:
        self._add("towers", [(None, json.dumps(scenario))])

    def set_margins(self, margins: Iterable[tuple[int, Margin]]) -> None:
        with self._database:
            for cell, margin in margins:
                self.rows("UPDATE cells SET tilt_margin = ?, towards = ? WHERE cell = ?", *margin, cell)

    def trials(self, where: str = "1", *values: object) -> Iterator[Trial]:
        for row in self.rows(f"SELECT * FROM trials WHERE {where} ORDER BY trial", *values):
            yield (trial := Trial(*row))._replace(errors=json.loads(str(trial.errors)))

    def add_trials(self, trials: Iterable[Trial]) -> None:
        self._add("trials", [(*trial[:3], json.dumps(trial.errors), *trial[4:]) for trial in trials])

    def _add(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        """All or nothing."""
        with self._database:
            self.rows("INSERT OR IGNORE INTO versions VALUES (?)", json.dumps(versions()))
            self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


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


def holds_study(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def stored(folder: Path) -> Study | None:
    if not holds_study(folder):
        return None
    with opened(folder) as store, at(folder):
        return store.study()


@contextmanager
def claimed(folder: Path, study: Study) -> Iterator[Store]:
    """The store of this study, for this run alone."""

    def refuse_another() -> None:
        if (found := stored(folder)) and found != study.model_copy(update={"name": found.name}):
            keys = [key for key, value in study if value != getattr(found, key) and key != "name"]
            raise TeeterError(
                f"{folder}: it holds a different study, '{found.name}' (not the same {', '.join(keys)})."
                " Give another folder with --out."
            )

    try:
        refuse_another()
        if not stored(folder) and (taken := [name for name in FILES[1:] if (folder / name).exists()]):
            raise TeeterError(f"{folder}: its {taken[0]} would be overwritten. Give another folder with --out.")
        folder.mkdir(parents=True, exist_ok=True)
        # SQLite's lock works on every system, and ends with the process however that ends.
        lock = sqlite3.connect(folder / ".lock", timeout=0)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise TeeterError(
                f"{folder}: it is in use by another run. Let that finish, or give another folder."
            ) from None
        raise TeeterError(f"{folder}: cannot keep results there ({error}). Give another folder with --out.") from None
    with closing(lock), opened(folder) as store:
        refuse_another()  # Another run may have been quicker.
        if not store.study():
            store.begin(study)
        yield store
