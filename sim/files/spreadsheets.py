"""CSV files in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.files.writing import write_atomically

FORMULA_SIGNS = ("=", "+", "-", "@")
"""A spreadsheet takes text that begins with one of these for a formula."""

Row = Mapping[str, Any]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row], *, is_ascii: bool) -> None:
    # A spreadsheet needs a mark to know UTF-8, and other readers are better off without it.
    write_atomically(path, _lines(columns, rows, "utf-8" if is_ascii else "utf-8-sig"))


def _lines(columns: Sequence[str], rows: Iterable[Row], encoding: str) -> Iterator[bytes]:
    """One at a time, for there may be millions. Only the first can have the encoding's mark."""
    yield _line(columns).encode(encoding)
    for row in rows:
        yield _line([row.get(column) for column in columns]).encode()


def _line(values: Sequence[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(_no_formula, values))
    return text.getvalue()


def _no_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_SIGNS) else value
