"""What a worker does before any trial: plan an order's towers, and build each once with a steady hand."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from sim.errors import TeeterError
from sim.pieces.sets import find, is_ours
from sim.scenario.planning import Planned, find_plan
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


def plans(study: Study, order: tuple[str, ...]) -> list[dict[str, Any]]:
    """The different scenarios that the cells of an order build, planned at the study's own material.

    There are fewer than the study asks for if the planner finds no more. The first is that of `sim.solve`.
    """
    if isinstance(study.scenario, dict):
        return [study.scenario]
    own = {piece.name: piece for piece in study.cut() if not is_ours(piece)}
    pieces = [find(name, own) for name in order]
    seed = abs(study.seed)
    rng = np.random.default_rng(seed)
    found: list[Planned] = []
    while len(found) < min(study.plans, study.trials):
        planned = find_plan([pieces], study.material, rng, known=[each.layout for each in found])
        if planned is None:
            break
        found.append(planned)
        # Orders that begin alike would otherwise share all their luck.
        rng = np.random.default_rng([seed, len(found), *", ".join(order).encode()])
    return [planned.scenario for planned in found]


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
