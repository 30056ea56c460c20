"""One build of a tower with a shaky hand, and what is to blame if it fails."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.errors import at
from sim.physics.world import World
from sim.referee.rules import Rule, Ruling, judge
from sim.scenario.format import Place
from sim.scenario.runner import Ending, play
from sim.scenario.scenario import Scenario
from sim.stack.layout import TABLE
from sim.stack.noise import Noise

STOOD = "stood"
FAILED = "failed"
CRASHED = "error"
"""A trial's outcomes, as files and the API spell them."""

RULES_OF_THE_ROLL = (Rule.COMPLETE, Rule.DICE_ORDER)
"""They are judged only at the end, so no one step is to blame for them."""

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

    A `planned` tower is given up at a fall onto the table, which no later step mends and is slow to simulate.
    """
    try:
        shaken = _shaken(scenario, trial.slips)
        rulings, ending = _build(shaken, give_up=planned)
        if ending:
            trial = trial._replace(height=round(ending.height, HEIGHT_DIGITS))
        if rulings[-1].legal:
            return trial._replace(outcome=STOOD)
        return _blamed(trial, shaken, rulings)
    except Exception as error:
        return crashed(error, trial)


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


def _build(scenario: Scenario, *, give_up: bool) -> tuple[list[Ruling], Ending | None]:
    """The rulings after the start and after each step; and the ending, unless the build was given up."""
    rulings: list[Ruling] = []
    fallen: list[str] = []
    with World(scenario.material) as world:

        def settled(at_rest: bool) -> None:
            rulings.append(judge(world.scene(at_rest=at_rest), rules=scenario.rules))

        ticks = play(scenario, world, settled)
        while True:
            try:
                events = next(ticks)
            except StopIteration as end:
                ending: Ending = end.value
                rulings[-1] = ending.ruling  # Only this one knows the roll.
                return rulings, ending
            fallen += [event.pieces[0] for event in events if event.kind == "fall"]
            if give_up and fallen:
                # A lower piece may yet catch it, and the tower be legal.
                ruling = judge(world.scene())
                if any((TABLE, id) in ruling.contacts for id in fallen):
                    return [*rulings, ruling], None


def _blamed(trial: Trial, scenario: Scenario, rulings: Sequence[Ruling]) -> Trial:
    """The trial as a failure of the step that follows the last legal tower."""
    step = len(rulings) - 1
    while step > 0 and not rulings[step - 1].legal:
        step -= 1
    violations = rulings[step].violations
    # A fall breaks other rules too, but it is the cause.
    cause = next((violation for violation in violations if violation.rule == Rule.STANDING), violations[0])
    failed = trial._replace(outcome=FAILED, step=step, rule=str(cause.rule), message=cause.message)
    taken = scenario.steps[step - 1] if step else None
    if isinstance(taken, Place) and cause.rule not in RULES_OF_THE_ROLL:
        order_before = rulings[step - 1].order
        top_before = order_before[-1] if order_before else None
        return failed._replace(animal=taken.id, under=taken.on or top_before)
    return failed._replace(animal=cause.pieces[0] if cause.pieces else None)
