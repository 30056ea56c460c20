"""Teeter: stack wooden animals in a physics simulation, with a referee.

The names exported here are the public API, described in docs/python.md. The modules below are internal.
docs/architecture.md is their map. To add something, read the top of the file where it goes:

- a rule: `referee/rules.py`
- a game: `games/registry.py`
- a step of a scenario: `scenario/format.py`
- a format to import pieces from: `workshop/formats.py`
- a file format of our own: `files/__init__.py`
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
    from sim.draw.photo import Camera as Camera
    from sim.errors import TeeterError as TeeterError
    from sim.games.duel.contest import play_match as play_match
    from sim.games.duel.contest import play_tournament as play_tournament
    from sim.games.duel.player import View as View
    from sim.games.duel.report import Outcome as Outcome
    from sim.play.table import Command as Command
    from sim.referee.rules import Violation as Violation
    from sim.stack.pose import Pose as Pose

# The same names in the same order. Each is loaded on first use, so that importing sim starts no physics.
_MODULE_OF = {
    "Balance": "sim.api.balance",
    "balance": "sim.api.balance",
    "Findings": "sim.api.findings",
    "read_findings": "sim.api.findings",
    "Plan": "sim.api.plan",
    "solve": "sim.api.plan",
    "Result": "sim.api.result",
    "run": "sim.api.result",
    "stand": "sim.api.stand",
    "run_study": "sim.api.study",
    "World": "sim.api.world",
    "TeeterError": "sim.errors",
    "play_match": "sim.games.duel.contest",
    "play_tournament": "sim.games.duel.contest",
    "Command": "sim.games.duel.player",
    "View": "sim.games.duel.player",
    "Outcome": "sim.games.duel.report",
    "Violation": "sim.referee.rules",
    "Pose": "sim.stack.pose",
    "Camera": "sim.draw.photo",
}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'sim' has no attribute '{name}'")
    module = import_module(_MODULE_OF[name])
    return getattr(module, name)


def __dir__() -> list[str]:
    return __all__
