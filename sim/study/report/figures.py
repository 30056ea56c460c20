"""What a study writes for programs."""

import json
from collections.abc import Iterator
from typing import Any

from sim.files.writing import Row, write_atomically, write_csv
from sim.rates import Rate
from sim.referee.roll import Roll
from sim.study import store
from sim.study.analysis.answer import highest, lowest
from sim.study.analysis.blame import Fault
from sim.study.analysis.rolls import stands_out
from sim.study.analysis.summary import Summary
from sim.study.results import Cell, Results

# summary.json, for a study of orders

FORMAT = 1


def write_figures(summary: Summary) -> None:
    overview = summary.overview
    if overview is None:
        return
    study = summary.results.study
    rolls = overview.rolls
    figures = {
        "format": FORMAT,
        "name": summary.results.name,
        "noise": study.noise.model_dump(),
        "material": study.material.model_dump(),
        "verdict": summary.verdict,
        "mean": overview.mean.to_dict() | {"effective_trials": overview.mean.trials},
        "hardest_roll": _of_roll(lowest(rolls), rolls) if rolls else None,
        "easiest_roll": _of_roll(highest(rolls), rolls) if rolls else None,
        "unplanned": overview.unplanned,
        "blame": [_of_fault(fault) for fault in overview.faults],
    }
    text = json.dumps(figures, indent=2, allow_nan=False)
    write_atomically(summary.results.folder / store.SUMMARY, f"{text}\n".encode())


def _of_roll(roll: Roll, rates: dict[Roll, Rate]) -> dict[str, Any]:
    return {"bottom": roll.bottom, "top": roll.top, **rates[roll].to_dict(), "clear": stands_out(roll, rates)}


def _of_fault(fault: Fault) -> dict[str, Any]:
    blame = fault.blame
    return {
        "piece": blame.piece,
        **blame.cost.to_dict(),
        "clear": blame.is_clear,
        "role": blame.role if blame.cost.successes else None,
        "spot": fault.spot,
        "roles": {role: rate.share for role, rate in blame.roles.items()},
    }


# cells.csv and trials.csv

CELL_COLUMNS = ("trials", "successes", "crashes", "rate", "low", "high", "tilt_margin", "plans")
TRIAL_COLUMNS = (
    *("outcome", "height", "step", "animal", "under", "rule", "message"),
    *("slips", "plan", "joint_lower", "joint_upper"),
)
"""These follow the numbers, the order and the settings."""


def write_spreadsheets(results: Results) -> None:
    conditions = list(dict.fromkeys(key for cell in results.cells for key in _condition(cell)))
    is_ascii = results.study.model_dump_json().isascii()
    cell_columns = ["cell", *conditions, *CELL_COLUMNS]
    trial_columns = ["trial", "cell", *conditions, *TRIAL_COLUMNS]
    write_csv(results.folder / store.CELLS, cell_columns, _cell_rows(results), is_ascii=is_ascii)
    write_csv(results.folder / store.TRIALS, trial_columns, _trial_rows(results), is_ascii=is_ascii)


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
            "rate": cell.rate.share if cell.builds else None,
            "low": low,
            "high": high,
            "tilt_margin": cell.tilt_margin,
            "crashes": cell.crashed,
            "plans": len(cell.plans),
        }


def _trial_rows(results: Results) -> Iterator[Row]:
    for trial in results.trials():
        yield {
            "trial": trial.number,
            **_condition(results.cell(trial.cell)),
            **trial._asdict(),
            "slips": json.dumps(trial.slips),
            "joint_lower": trial.joint and trial.joint.lower,
            "joint_upper": trial.joint and trial.joint.upper,
        }
