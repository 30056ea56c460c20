"""Playing a scenario out in the world."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

from sim.errors import TeeterError, at
from sim.physics import moves
from sim.physics.limits import beyond_limits
from sim.physics.world import World
from sim.pieces.sets import find
from sim.referee.rules import Ruling, judge
from sim.scenario.format import Nudge, Place, Remove, Shake, Step, Tilt, Wait
from sim.scenario.scenario import Scenario
from sim.stack.events import Event
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_WIDTH, TOUCH_GAP, Placed, Scene, height, loose, towards

MOST_OVERLAP = TOUCH_GAP
"""Pieces may start this far inside one another (mm), so that poses can be written to a tenth of a millimetre."""


@dataclass(frozen=True)
class Ending:
    """How a scenario ended."""

    scenario: Scenario
    scene: Scene
    ruling: Ruling
    moved: dict[str, float]
    """By id: from where each piece was let go to where it ended (mm)."""
    seconds: float
    """Simulated time."""
    warnings: tuple[str, ...]
    """Why the simulation may be wrong."""

    @property
    def height(self) -> float:
        return height(placed for placed in loose(self.scene.layout) if placed.id not in self.scene.lost)


Progress = Callable[[int, float], None]
"""Is told after every tick how many stages are done, and the simulated time. The start is a stage, as each step is."""


def simulate(scenario: Scenario, progress: Progress = lambda *_: None) -> Ending:
    stages: list[bool] = []
    with World(scenario.material) as world:
        return moves.finish(play(scenario, world, stages.append), lambda: progress(len(stages), world.time))


def play(
    scenario: Scenario, world: World, settled: Callable[[bool], None] = lambda _: None
) -> Generator[list[Event], None, Ending]:
    """Yield the events of every tick. After the start and each step, `settled` is told whether all is at rest."""
    with at(scenario.origin):
        set_out(scenario, world)
    origins = world.transforms()
    warnings: dict[str, str] = {}
    for step in (None, *scenario.steps):
        if step is not None:
            yield from take(step, scenario, world)
        if isinstance(step, Place):
            origins[step.piece_id] = world.transforms()[step.piece_id]
        at_rest = yield from moves.settle(world, scenario.patience)
        warnings |= beyond_limits(world)
        settled(at_rest)
    scene = world.scene(at_rest=at_rest)
    moved = {placed.id: math.dist(origins[placed.id].position, placed.pose.position) for placed in scene.layout}
    ruling = judge(scene, scenario.roll, scenario.rules)
    return Ending(scenario, scene, ruling, moved, world.time, tuple(warnings.values()))


def set_out(scenario: Scenario, world: World) -> None:
    """Put the start pieces in their poses, and let them go together."""
    for number, placed in enumerate(scenario.start, 1):
        with at(f"start {number}"):
            require_room(world, placed)
        world.add(placed)
    world.let_go(world.ids, gently=scenario.gentle)


def require_room(world: World, placed: Placed) -> None:
    """Refuse a pose that is inside something."""
    over_table = (abs(placed.corners[:, :2]) < (TABLE_WIDTH / 2, TABLE_DEPTH / 2)).all()
    if over_table and placed.bottom < -MOST_OVERLAP and not placed.fixed:
        mend = f"Its z is that of its centre of mass: raise it to {placed.pose.z - placed.bottom:.2f} or more."
        raise TeeterError(f"'{placed.id}' starts inside or below the table. {mend}")
    for other, depth in world.overlaps(placed).items():
        both_table = placed.fixed and (other == TABLE or world.placed(other).fixed)
        if depth > MOST_OVERLAP and not both_table:
            mend = "Move them apart, or use a place step, which finds the height by itself."
            raise TeeterError(f"'{placed.id}' starts inside '{other}'. {mend}")


def take(step: Step, scenario: Scenario, world: World) -> moves.Ticks:
    """One step, without the settling that follows it. Its names must be spelt as the world and the scenario do."""
    match step:
        case Place():
            aimed = Placed(step.piece_id, find(step.place, scenario.own), step.pose())
            moves.place(world, aimed, step.on, step.drop)
        case Wait():
            yield from moves.wait(world, step.wait)
        case Tilt():
            yield from moves.tilt(world, towards(step.towards, step.tilt))
        case Shake():
            yield from moves.shake(world, towards(step.towards, step.shake), step.frequency, step.seconds)
        case Nudge():
            world.nudge(step.nudge, (*towards(step.towards, step.speed), 0))
        case Remove():
            world.remove(step.remove)
