"""Playing a scenario out in the world."""

import math
from collections.abc import Callable, Generator

from sim.catalogue import Source
from sim.errors import TeeterError, at
from sim.physics import moves
from sim.physics.world import World
from sim.referee.rules import judge
from sim.scenario.format import Nudge, Place, Remove, Shake, Step, Tilt, Wait
from sim.scenario.result import Result
from sim.scenario.scenario import Scenario, load
from sim.stack.events import Event
from sim.stack.layout import SIDES, TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Placed
from sim.stack.pose import Vector

MOST_OVERLAP = TOUCH_GAP
"""Pieces may start this far inside one another (mm), so that poses can be written to a tenth of a millimetre."""


def run(scenario: Source) -> Result:
    """Simulate and judge a scenario: a file's path, a bundled name, or a dictionary with a file's keys."""
    return simulate(load(scenario))


def simulate(scenario: Scenario) -> Result:
    with World(scenario.material) as world:
        return moves.finish(play(scenario, world))


def play(
    scenario: Scenario, world: World, settled: Callable[[bool], None] = lambda _: None
) -> Generator[list[Event], None, Result]:
    """Yield the events of every tick. After the start and each step, `settled` is told whether all is at rest."""
    with at(scenario.origin):
        set_out(scenario, world)
    let_go = {placed.id: placed.pose.position for placed in scenario.start}
    world.let_go(list(let_go), gently=scenario.gentle)
    settled(at_rest := (yield from moves.settle(world, scenario.patience)))
    for step in scenario.steps:
        yield from _take(step, scenario, world, let_go)
        settled(at_rest := (yield from moves.settle(world, scenario.patience)))
    scene = world.scene(at_rest=at_rest)
    moved = {placed.id: math.dist(let_go[placed.id], placed.pose.position) for placed in scene.layout}
    ruling = judge(scene, scenario.roll)
    return Result(scenario.name, moved, world.time, scene, ruling, scenario.expect, scenario.material, scenario.roll)


def set_out(scenario: Scenario, world: World) -> None:
    """Put the start pieces in their poses, unless that is inside something."""
    numbers = {placed.id: number for number, placed in enumerate(scenario.start, 1)}
    for placed in scenario.start:
        over_table = (abs(placed.corners[:, :2]) < (TABLE_WIDTH / 2, TABLE_DEPTH / 2)).all()
        if over_table and placed.bottom < -MOST_OVERLAP:
            mend = f"Its z is that of its centre of mass: raise it to {placed.pose.z - placed.bottom:.2f} or more."
            raise TeeterError(f"start {numbers[placed.id]}: '{placed.id}' starts inside or below the table. {mend}")
        world.add(placed)
    for (first, second, _), gap in world.gaps(0):
        if gap < -MOST_OVERLAP:
            mend = "Move them apart, or use a place step, which finds the height by itself."
            raise TeeterError(f"start {numbers[second]}: '{second}' starts inside '{first}'. {mend}")


def _take(step: Step, scenario: Scenario, world: World, let_go: dict[str, Vector]) -> moves.Ticks:
    match step:
        case Place():
            aimed = Placed(step.id or step.place, scenario.pieces[step.place], step.pose())
            let_go[aimed.id] = moves.place(world, aimed, step.on, step.drop).position
        case Wait():
            yield from moves.wait(world, step.wait)
        case Tilt():
            yield from moves.tilt(world, _along(step.towards, step.tilt))
        case Shake():
            yield from moves.shake(world, _along(step.towards, step.shake), step.frequency, step.seconds)
        case Nudge():
            world.nudge(step.nudge, (*_along(step.towards, step.speed), 0))
        case Remove():
            world.remove(step.remove)


def _along(side: str, amount: float) -> tuple[float, float]:
    x, y = SIDES[side]
    return x * amount, y * amount
