"""cells.csv and trials.csv. Their `errors` columns are other names for `crashes` and for `slips`."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sim.files.writing import write_atomically
from sim.study import folders
from sim.study.results import Cell, Results

CELL_COLUMNS = ("trials", "successes", "errors", "rate", "low", "high", "tilt_margin", "crashes", "plans")
TRIAL_COLUMNS = (
    *("outcome", "height", "step", "animal", "under", "rule", "message", "errors"),
    *("slips", "plan", "joint_lower", "joint_upper"),
)
"""These follow the numbers, the order and the settings."""

FORMULA_SIGNS = ("=", "+", "-", "@")
"""A spreadsheet takes text that begins with one of these for a formula."""

Row = Mapping[str, Any]


def write_spreadsheets(results: Results) -> None:
    conditions = list(dict.fromkeys(key for cell in results.cells for key in _condition(cell)))
    # A spreadsheet needs a mark to know UTF-8, and other readers are better off without it.
    encoding = "utf-8" if results.study.model_dump_json().isascii() else "utf-8-sig"
    cells = _lines(["cell", *conditions, *CELL_COLUMNS], _cell_rows(results), encoding)
    trials = _lines(["trial", "cell", *conditions, *TRIAL_COLUMNS], _trial_rows(results), encoding)
    write_atomically(results.folder / folders.CELLS, cells)
    write_atomically(results.folder / folders.TRIALS, trials)


def _condition(cell: Cell) -> Row:
    return {"order": cell.order_name, **cell.settings} if cell.order else cell.settings


def _cell_rows(results: Results) -> Iterator[Row]:
    for cell in results.cells:
        low, high = cell.rate.interval
        yield {
            "cell": cell.number,
            **_condition(cell),
            "trials": cell.builds,
            "successes": cell.stood,
            "errors": cell.crashed,
            "rate": cell.rate.share if cell.builds else None,
            "low": low,
            "high": high,
            "tilt_margin": cell.tilt_margin,
            "crashes": cell.crashed,
            "plans": len(cell.plans),
        }


def _trial_rows(results: Results) -> Iterator[Row]:
    for trial in results.trials():
        slips = json.dumps(trial.slips)
        yield {
            "trial": trial.number,
            **_condition(results.cell(trial.cell)),
            **trial._asdict(),
            "errors": slips,
            "slips": slips,
            "joint_lower": trial.joint and trial.joint.lower,
            "joint_upper": trial.joint and trial.joint.upper,
        }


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
