"""summary.json: what a study of orders found, for programs."""

import json
from typing import Any

from sim.files.writing import write_atomically
from sim.rates import Rate
from sim.referee.roll import Roll
from sim.study import folders
from sim.study.analysis.blame import Fault
from sim.study.analysis.comparing import highest, lowest
from sim.study.analysis.summary import Summary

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
    write_atomically(summary.results.folder / folders.SUMMARY, f"{text}\n".encode())


def _of_roll(roll: Roll, rates: dict[Roll, Rate]) -> dict[str, Any]:
    return {"bottom": roll.bottom, "top": roll.top, **rates[roll].to_dict()}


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
