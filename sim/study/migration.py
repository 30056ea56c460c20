"""From a study folder of format 1 to format 2. Each new table is a query on the old ones."""

import sqlite3
from collections.abc import Mapping

OPTIONAL = {
    "warnings": "cell INTEGER PRIMARY KEY, warnings TEXT NOT NULL",
    "further_towers": "tower, plan, scenario",
    "further_margins": "cell, plan, tilt_margin, towards",
    "details": "trial INTEGER PRIMARY KEY, plan, lower, upper, spots",
}
"""A folder of format 1 need not have these. Its `towers` and `cells` hold each order's first plan."""

QUERIES = {
    "plans": """SELECT tower, 1 AS plan, nullif(scenario, '{}') AS scenario FROM towers
    UNION ALL SELECT * FROM further_towers""",
    "margins": """SELECT cell, 1 AS plan, tilt_margin, towards FROM main.cells WHERE towards IS NOT NULL
    UNION ALL SELECT * FROM further_margins""",
    "cells": "SELECT cell, tower, settings FROM main.cells",
    "trials": """SELECT trial, cell, errors AS slips, outcome, height, step, animal, under, rule, message,
    coalesce(plan, 1) AS plan, lower, upper, spots FROM main.trials LEFT JOIN details USING (trial)""",
}


def view_as_format_2(database: sqlite3.Connection) -> None:
    """Temporary views hide the old tables, for this connection alone."""
    _add_missing_tables(database, "temp")
    for name, query in QUERIES.items():
        database.execute(f"CREATE TEMP VIEW {name} AS {query}")


def rewrite_as_format_2(database: sqlite3.Connection, tables: Mapping[str, str]) -> None:
    """Call it within a transaction, so that a kill leaves the old folder whole."""
    _add_missing_tables(database, "main")
    for name, query in QUERIES.items():
        database.execute(f"CREATE TABLE new_{name} ({tables[name]})")
        database.execute(f"INSERT INTO new_{name} {query}")
    for name in ("towers", "further_towers", "cells", "further_margins", "trials", "details"):
        database.execute(f"DROP TABLE {name}")
    for name in QUERIES:
        database.execute(f"ALTER TABLE new_{name} RENAME TO {name}")
    database.execute("PRAGMA user_version = 2")


def _add_missing_tables(database: sqlite3.Connection, schema: str) -> None:
    present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    for name in OPTIONAL.keys() - present:
        database.execute(f"CREATE TABLE {schema}.{name} ({OPTIONAL[name]})")
