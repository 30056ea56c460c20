"""Teeter: stack wooden animals in a physics simulation, with a referee.

The names exported here are the public API, described in docs/python.md. The modules below are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.duel.contest import play_match as play_match
    from sim.duel.contest import play_tournament as play_tournament
    from sim.duel.player import Command as Command
    from sim.duel.player import View as View
    from sim.duel.report import Outcome as Outcome
    from sim.errors import TeeterError as TeeterError
    from sim.referee.rules import Violation as Violation
    from sim.scenario.balance import Balance as Balance
    from sim.scenario.balance import balance as balance
    from sim.scenario.result import Result as Result
    from sim.scenario.runner import run as run
    from sim.scenario.solve import Plan as Plan
    from sim.scenario.solve import solve as solve
    from sim.scenario.stand import stand as stand
    from sim.stack.pose import Pose as Pose
    from sim.study.conduct import run_study as run_study
    from sim.study.findings import Findings as Findings
    from sim.study.findings import read_findings as read_findings

# Loaded on first use, so that importing sim starts no physics.
_HOMES = {
    "Balance": "scenario.balance",
    "Command": "duel.player",
    "Findings": "study.findings",
    "Outcome": "duel.report",
    "Plan": "scenario.solve",
    "Pose": "stack.pose",
    "Result": "scenario.result",
    "TeeterError": "errors",
    "View": "duel.player",
    "Violation": "referee.rules",
    "balance": "scenario.balance",
    "play_match": "duel.contest",
    "play_tournament": "duel.contest",
    "read_findings": "study.findings",
    "run": "scenario.runner",
    "run_study": "study.conduct",
    "solve": "scenario.solve",
    "stand": "scenario.stand",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute '{name}'")
    return getattr(import_module(f"sim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
