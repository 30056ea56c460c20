"""What a worker does for a study: plan an order's towers, and build them with a steady hand and a shaky one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.errors import TeeterError, at
from sim.physics.joints import Failure, JointWatch
from sim.physics.world import World
from sim.pieces.sets import find, is_ours
from sim.referee.rules import RULES_OF_THE_ROLL, Rule, Ruling, judge
from sim.scenario.format import Place
from sim.scenario.planning import Planned, find_plan
from sim.scenario.runner import Ending, play, simulate
from sim.scenario.scenario import Scenario, load
from sim.stack.noise import Noise
from sim.statics.balance import analyse
from sim.study.format import Study

# Before any trial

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


# One trial, and what is to blame if it fails

STOOD = "stood"
FAILED = "failed"
CRASHED = "error"
"""A trial's outcomes, as files and the API spell them."""

AIM_DIGITS = 9
"""An aim and its slip add up to a number that is short in a file (mm, degrees)."""

HEIGHT_DIGITS = 3
"""A thousandth of a millimetre is finer than the simulation can tell."""

Slips = list[dict[str, float]]
"""For each place step, what the hand adds to it."""


class Trial(NamedTuple):
    number: int
    cell: int
    slips: Slips
    outcome: str = CRASHED
    """Until a worker brings back another."""
    height: float | None = None
    """At the end (mm), unless the build was given up."""
    step: int | None = None
    """The one from which on the tower was not legal. Steps count from 1, and 0 is the start."""
    animal: str | None = None
    """The one being placed at that step, or else the first at fault."""
    under: str | None = None
    """The animal that was placed just before that one."""
    rule: str | None = None
    message: str | None = None
    plan: int = 1
    """Counts from 1, among those of its order."""
    joint: Failure | None = None
    """The one that gave way at that step, if the tower was one chain before it."""


class _Stage(NamedTuple):
    """How the start, or a step, ended."""

    ruling: Ruling
    joint: Failure | None = None


def draw_slips(table: Mapping[str, Any], noise: Noise, seed: int, number: int) -> Slips:
    """They depend on the trial's number alone, never on who runs it or when."""
    rng = np.random.default_rng([abs(seed), number])
    return [noise.slips(rng) for step in table["step"] if "place" in step]


def slipped(place: Mapping[str, Any], slips: Mapping[str, float]) -> dict[str, Any]:
    """The keys of one place step, as the hand takes it."""
    moved = {key: round(place.get(key, 0) + slip, AIM_DIGITS) for key, slip in slips.items()}
    return {**place, **moved}


def attempt(scenario: Scenario, trial: Trial, *, planned: bool) -> Trial:
    """The trial with its outcome.

    A `planned` tower is given up at a fall, which no later step undoes and is slow to simulate.
    """
    try:
        shaken = _shaken(scenario, trial.slips)
        stages, ending = _build(shaken, give_up=planned)
        if ending:
            trial = trial._replace(height=round(ending.height, HEIGHT_DIGITS))
        if stages[-1].ruling.legal:
            return trial._replace(outcome=STOOD)
        return _blamed(trial, shaken, stages)
    except Exception as error:
        return crashed(error, trial)


def by_plan(attempts: Mapping[int, Callable[[Trial], Trial]], trial: Trial) -> Trial:
    return attempts[trial.plan](trial)


def crashed(error: Exception, trial: Trial) -> Trial:
    return trial._replace(outcome=CRASHED, message=f"{type(error).__name__}: {error}")


def _shaken(scenario: Scenario, slips: Slips) -> Scenario:
    remaining = iter(slips)
    steps = []
    for number, step in enumerate(scenario.steps, 1):
        if isinstance(step, Place):
            # It is checked, so that no trial goes where a scenario file could not follow.
            with at(f"step {number}"):
                step = Place.read(slipped(dict(step), next(remaining)))
        steps.append(step)
    return replace(scenario, steps=tuple(steps))


def _build(scenario: Scenario, *, give_up: bool) -> tuple[list[_Stage], Ending | None]:
    """The stages; and the ending, unless the build was given up."""
    stages: list[_Stage] = []
    watch: JointWatch | None = None
    with World(scenario.material) as world:

        def end_stage(ruling: Ruling) -> None:
            nonlocal watch
            joint = watch.failure() if watch and not ruling.legal else None
            stages.append(_Stage(ruling, joint))
            watch = None

        def settled(at_rest: bool) -> None:
            end_stage(judge(world.scene(at_rest=at_rest), rules=scenario.rules))

        ticks = play(scenario, world, settled)
        while True:
            try:
                events = next(ticks)
            except StopIteration as end:
                ending: Ending = end.value
                stages[-1] = stages[-1]._replace(ruling=ending.ruling)  # Only this one knows the roll.
                return stages, ending
            watch = watch or _watch_over(world, stages)
            watch.look()
            if give_up and any(event.kind == "fall" for event in events):
                end_stage(judge(world.scene()))
                return stages, None


def _watch_over(world: World, stages: Sequence[_Stage]) -> JointWatch:
    """Over the chain that the last stage left, and the piece that has been put on it since. Other piles have none."""
    standing = (stages[-1].ruling.order or ()) if stages else ()
    new = [id for id in world.ids if id not in standing and not world.placed(id).fixed]
    chain = (*standing, *new) if len(new) <= 1 else ()
    return JointWatch(world, chain, new)


def _blamed(trial: Trial, scenario: Scenario, stages: Sequence[_Stage]) -> Trial:
    """The trial as a failure of the step that follows the last legal tower."""
    rulings = [stage.ruling for stage in stages]
    step = len(rulings) - 1
    while step > 0 and not rulings[step - 1].legal:
        step -= 1
    violations = rulings[step].violations
    # A fall breaks other rules too, but it is the cause.
    cause = next((violation for violation in violations if violation.rule == Rule.STANDING), violations[0])
    joint = stages[step].joint
    failed = trial._replace(outcome=FAILED, step=step, rule=str(cause.rule), message=cause.message, joint=joint)
    taken = scenario.steps[step - 1] if step else None
    # The roll is judged only at the end, so no one step is to blame for it.
    if isinstance(taken, Place) and cause.rule not in RULES_OF_THE_ROLL:
        order_before = rulings[step - 1].order
        top_before = order_before[-1] if order_before else None
        return failed._replace(animal=taken.id, under=taken.on or top_before)
    return failed._replace(animal=cause.pieces[0] if cause.pieces else None)
