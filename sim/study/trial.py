"""What a worker does: plan a tower, or build one with a shaky hand."""

import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np

from sim.errors import TeeterError
from sim.physics.world import World
from sim.pieces.sets import find, is_ours
from sim.referee.rules import Rule, Ruling, judge
from sim.scenario.format import Place
from sim.scenario.planning import find_plan
from sim.scenario.runner import play, simulate
from sim.scenario.scenario import Scenario, load
from sim.stack.layout import TABLE, TOUCH_GAP
from sim.stack.noise import Noise
from sim.statics.balance import analyse
from sim.study.format import Study

Errors = list[dict[str, float]]
"""For each place step, what the hand added to it."""


class Margin(NamedTuple):
    """What statics says of the tower that a steady hand builds."""

    degrees: float | None = None
    """None if that tower does not stand, or statics cannot follow it."""
    towards: str = "right"


class Trial(NamedTuple):
    """One build. If it failed, `step` (from 1; 0 is the start) is the one from which on the tower was not legal."""

    number: int
    cell: int
    outcome: str
    """'stood', 'failed', or 'error' for a trial that crashed."""
    errors: Errors
    height: float | None = None
    """At the end (mm), unless the build was given up."""
    step: int | None = None
    animal: str | None = None
    """The one being placed at that step, or else the first at fault."""
    under: str | None = None
    """The animal that was placed just before that one."""
    rule: str | None = None
    message: str | None = None


@cache
def versions() -> dict[str, str]:
    """All that decides how a trial ends."""
    return {"python": platform.python_version()} | {
        package: metadata.version(package) for package in ("teeter", "pybullet", "numpy", "shapely")
    }


def plan(study: Study, order: Sequence[str]) -> dict[str, Any]:
    """The scenario that all cells of an order build, planned at the study's own material. Empty if there is none."""
    if isinstance(study.scenario, dict):
        return study.scenario
    own = {piece.name: piece for piece in study.cut() if not is_ours(piece)}
    found = find_plan([[find(name, own) for name in order]], study.material, study.seed)
    return found.scenario if found else {}


def margin(scenario: Mapping[str, Any]) -> Margin:
    with suppress(TeeterError):
        loaded = load(scenario)
        ending = simulate(loaded)
        if ending.ruling.legal and (statics := analyse(ending.scene.layout, loaded.material)).towards:
            return Margin(round(statics.tilt_margin, 3), statics.towards)
    return Margin()


def draw_errors(scenario: Mapping[str, Any], noise: Noise, seed: int, number: int) -> Errors:
    """They depend on the trial's number alone, never on who runs it or when."""
    rng = np.random.default_rng([abs(seed), number])
    return [noise.slips(rng) for step in scenario["step"] if "place" in step]


def shaken(scenario: Mapping[str, Any], errors: Errors) -> dict[str, Any]:
    each = iter(errors)
    steps = [
        step | {key: round(step.get(key, 0) + error, 9) for key, error in next(each).items()}
        if "place" in step
        else step
        for step in scenario["step"]
    ]
    return {**scenario, "step": steps}


def attempt(scenario: Mapping[str, Any], unrun: Trial, *, planned: bool) -> Trial:
    """A `planned` tower is given up at its first fall, which no later step mends: a crash is slow to simulate."""
    try:
        return _build(load(shaken(scenario, unrun.errors)), unrun._replace(outcome="failed"), planned)
    except Exception as error:
        return unrun._replace(message=f"{type(error).__name__}: {error}")


def _build(scenario: Scenario, trial: Trial, planned: bool) -> Trial:
    rulings: list[Ruling] = []
    with World(scenario.material) as world:
        ticks = play(scenario, world, lambda at_rest: rulings.append(judge(world.scene(at_rest=at_rest))))
        fallen: list[str] = []
        try:
            while not (planned and _on_the_table(world, fallen)):
                fallen += [event.pieces[0] for event in next(ticks) if event.kind == "fall"]
            rulings.append(judge(world.scene()))
        except StopIteration as end:
            trial, rulings[-1] = trial._replace(height=round(end.value.height, 3)), end.value.ruling  # With the roll.
    if rulings[-1].legal:
        return trial._replace(outcome="stood")
    step = max((number for number, ruling in enumerate(rulings, 1) if ruling.legal), default=0)
    # A fall breaks other rules too, but it is the cause.
    violation = min(rulings[step].violations, key=lambda violation: violation.rule != Rule.STANDING)
    animal, under = next(iter(violation.pieces), None), None
    if (
        step
        and violation.rule not in (Rule.COMPLETE, Rule.DICE_ORDER)
        and isinstance(placing := scenario.steps[step - 1], Place)
    ):
        animal, under = placing.id, placing.on or next(reversed(rulings[step - 1].order or ()), None)
    return trial._replace(step=step, animal=animal, under=under, rule=str(violation.rule), message=violation.message)


def _on_the_table(world: World, ids: Sequence[str]) -> bool:
    return any(world.placed(id).bottom < TOUCH_GAP and (TABLE, id) in judge(world.scene()).contacts for id in ids)
