"""Teeter: stack wooden animals in a physics simulation, with a referee.

The names exported here are the public API, described in docs/python.md. The modules below are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.api.balance import Balance as Balance
    from sim.api.balance import balance as balance
    from sim.api.findings import Findings as Findings
    from sim.api.findings import read_findings as read_findings
    from sim.api.plan import Plan as Plan
    from sim.api.plan import solve as solve
    from sim.api.result import Result as Result
    from sim.api.result import run as run
    from sim.api.stand import stand as stand
    from sim.api.study import run_study as run_study
    from sim.api.world import World as World
    from sim.errors import TeeterError as TeeterError
    from sim.games.duel.contest import play_match as play_match
    from sim.games.duel.contest import play_tournament as play_tournament
    from sim.games.duel.player import Command as Command
    from sim.games.duel.player import View as View
    from sim.games.duel.report import Outcome as Outcome
    from sim.referee.rules import Violation as Violation
    from sim.stack.pose import Pose as Pose

# Loaded on first use, so that importing sim starts no physics.
_HOMES = {
    "Balance": "api.balance",
    "Command": "games.duel.player",
    "Findings": "api.findings",
    "Outcome": "games.duel.report",
    "Plan": "api.plan",
    "Pose": "stack.pose",
    "Result": "api.result",
    "TeeterError": "errors",
    "View": "games.duel.player",
    "Violation": "referee.rules",
    "World": "api.world",
    "balance": "api.balance",
    "play_match": "games.duel.contest",
    "play_tournament": "games.duel.contest",
    "read_findings": "api.findings",
    "run": "api.result",
    "run_study": "api.study",
    "solve": "api.plan",
    "stand": "api.stand",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute '{name}'")
    return getattr(import_module(f"sim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
