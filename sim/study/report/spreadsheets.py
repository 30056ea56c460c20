"""cells.csv and trials.csv. Their `errors` columns are other names for `crashes` and for `slips`."""

import json
from collections.abc import Iterator

from sim.files.spreadsheets import Row, write_csv
from sim.study import folders
from sim.study.results import Cell, Results

CELL_COLUMNS = ("trials", "successes", "errors", "rate", "low", "high", "tilt_margin", "crashes", "plans")
TRIAL_COLUMNS = (
    *("outcome", "height", "step", "animal", "under", "rule", "message", "errors"),
    *("slips", "plan", "joint_lower", "joint_upper"),
)
"""These follow the numbers, the order and the settings."""


def write_spreadsheets(results: Results) -> None:
    conditions = list(dict.fromkeys(key for cell in results.cells for key in _condition(cell)))
    is_ascii = results.study.model_dump_json().isascii()
    cell_columns = ["cell", *conditions, *CELL_COLUMNS]
    trial_columns = ["trial", "cell", *conditions, *TRIAL_COLUMNS]
    write_csv(results.folder / folders.CELLS, cell_columns, _cell_rows(results), is_ascii=is_ascii)
    write_csv(results.folder / folders.TRIALS, trial_columns, _trial_rows(results), is_ascii=is_ascii)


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
