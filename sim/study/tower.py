"""What a worker does before any trial: plan an order's tower, and build it once with a steady hand."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sim.errors import TeeterError
from sim.pieces.sets import find, is_ours
from sim.scenario.planning import find_plan
from sim.scenario.runner import simulate
from sim.scenario.scenario import load
from sim.statics.balance import analyse
from sim.study.format import Study

MARGIN_DIGITS = 3
"""A thousandth of a degree is finer than the simulation can tell."""


class SteadyBuild(NamedTuple):
    """What is known of the tower that a steady hand builds."""

    tilt_margin: float | None = None
    """In degrees. None if that tower does not stand, or statics cannot follow it."""
    towards: str = "right"
    """Its weakest side."""
    warnings: tuple[str, ...] = ()
    """Why the simulation of it may be wrong."""


def plan(study: Study, order: Sequence[str]) -> dict[str, Any]:
    """The scenario that all cells of an order build, planned at the study's own material. Empty if there is none."""
    if isinstance(study.scenario, dict):
        return study.scenario
    own = {piece.name: piece for piece in study.cut() if not is_ours(piece)}
    pieces = [find(name, own) for name in order]
    found = find_plan([pieces], study.material, study.seed)
    return found.scenario if found else {}


def build_steadily(table: Mapping[str, Any]) -> SteadyBuild:
    try:
        scenario = load(table)
        ending = simulate(scenario)
    except TeeterError:
        return SteadyBuild()  # Its trials will crash, and say why.
    if ending.ruling.legal:
        with suppress(TeeterError):
            statics = analyse(ending.scene.layout, scenario.material)
            if statics.towards:
                return SteadyBuild(round(statics.tilt_margin, MARGIN_DIGITS), statics.towards, ending.warnings)
    return SteadyBuild(warnings=ending.warnings)
