"""Playing a scenario out in the world, and whether it ended as it expected."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass

import shapely

from sim.errors import Miss, TeeterError, at
from sim.numbers import tidy
from sim.physics import moves
from sim.physics.limits import beyond_limits
from sim.physics.world import World
from sim.pieces.sets import find
from sim.referee.rules import Ruling, judge
from sim.scenario.format import Bounds, Nudge, Place, Remove, Shake, Spot, Step, Tilt, Wait
from sim.scenario.scenario import Scenario
from sim.stack.layout import TABLE, TOUCH_GAP, Event, Layout, Placed, Scene, height, is_over_the_table, loose, towards
from sim.stack.material import Material
from sim.stack.pose import Vector
from sim.statics.balance import Statics, analyse, analyse_at_rest

MOST_OVERLAP = TOUCH_GAP
"""Pieces may start this far inside one another (mm), so that poses can be written to a tenth of a millimetre."""


@dataclass(frozen=True)
class Ending:
    """How a scenario ended."""

    scenario: Scenario
    scene: Scene
    ruling: Ruling
    origins: Mapping[str, Vector]
    """By id: where each piece was let go."""
    seconds: float = 0
    """Simulated time."""
    warnings: tuple[str, ...] = ()
    """Why the simulation may be wrong."""

    @property
    def moved(self) -> dict[str, float]:
        """By id: from where each piece was let go to where it ended (mm)."""
        return {placed.id: math.dist(self.origins[placed.id], placed.pose.position) for placed in self.scene.layout}

    @property
    def height(self) -> float:
        return height(loose(self.scene.present))


Progress = Callable[[int, float], None]
"""Is told after every tick how many stages are done, and the simulated time. The start is a stage, as each step is."""


def simulate(scenario: Scenario, progress: Progress = lambda *_: None) -> Ending:
    stages: list[bool] = []
    with World(scenario.material) as world:
        ticks = play(scenario, world, settled=stages.append)
        return moves.finish(ticks, after_each=lambda: progress(len(stages), world.time))


def play(
    scenario: Scenario, world: World, settled: Callable[[bool], None] = lambda _: None
) -> Generator[list[Event], None, Ending]:
    """Yield the events of every tick. After the start and each step, `settled` is told whether all is at rest."""
    with at(scenario.origin):
        set_out(scenario, world)
    origins = {id: transform.position for id, transform in world.transforms().items()}
    warnings: dict[str, str] = {}
    for step in (None, *scenario.steps):  # The start has no step, but settles as each step does.
        if step is not None:
            yield from take(step, scenario, world)
        if isinstance(step, Place):
            origins[step.piece_id] = world.transforms()[step.piece_id].position
        at_rest = yield from moves.settle(world, scenario.patience)
        warnings |= beyond_limits(world)
        settled(at_rest)
    scene = world.scene(at_rest=at_rest)
    ruling = judge(scene, scenario.roll, scenario.rules)
    return Ending(scenario, scene, ruling, origins, world.time, tuple(warnings.values()))


def checked_start(scenario: Scenario) -> Layout:
    """Unless a piece of it is inside something."""
    with World(scenario.material) as world, at(scenario.origin):
        set_out(scenario, world)
    return scenario.start


def set_out(scenario: Scenario, world: World) -> None:
    """Put the start pieces in their poses, and let them go together."""
    for number, placed in enumerate(scenario.start, 1):
        with at(f"start {number}"):
            require_room(world, placed)
        world.add(placed)
    world.let_go(world.ids, gently=scenario.gentle)


def require_room(world: World, placed: Placed) -> None:
    """Refuse a pose that is inside something."""
    if placed.bottom < -MOST_OVERLAP and not placed.fixed and is_over_the_table(placed):
        advice = f"Its z is that of its centre of mass: raise it to {placed.pose.z - placed.bottom:.2f} or more."
        raise TeeterError(f"'{placed.id}' starts inside or below the table. {advice}")
    for other, depth in world.overlaps(placed).items():
        both_table = placed.fixed and (other == TABLE or world.placed(other).fixed)
        if depth > MOST_OVERLAP and not both_table:
            advice = "Move them apart, or use a place step, which finds the height by itself."
            raise TeeterError(f"'{placed.id}' starts inside '{other}'. {advice}")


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
            x, y = towards(step.towards, step.speed)
            world.nudge(step.nudge, (x, y, 0))
        case Remove():
            world.remove(step.remove)


# Expectations


def misses(ending: Ending) -> Iterator[Miss]:
    expect = ending.scenario.expect
    ruling = ending.ruling
    yield from _truth("legal", expect.legal, ruling.legal)
    yield from _truth("at_rest", expect.at_rest, ending.scene.at_rest)

    broken = {violation.rule for violation in ruling.violations}
    if expect.violations is not None and set(expect.violations) != broken:
        yield Miss("violations", _words(sorted(expect.violations)), _words(sorted(broken)))

    if expect.order is not None and expect.order != ruling.order:
        got = "no single chain" if ruling.order is None else _words(ruling.order)
        yield Miss("order", _words(expect.order), got)

    if expect.contacts is not None and _unordered(expect.contacts) != _unordered(ruling.contacts):
        yield Miss("contacts", _pairs(expect.contacts), _pairs(ruling.contacts))

    yield from _length("height", expect.height, ending.height)
    if expect.tilt_margin is not None:
        yield from _length("tilt_margin", expect.tilt_margin, _tilt_margin(ending), "°")
    moved = ending.moved
    for id, bounds in expect.moved.items():
        if id in moved:
            yield from _length(f"moved.{id}", bounds, moved[id])
        else:  # In a puzzle, it may be yet to come.
            yield Miss(f"moved.{id}", bounds.in_words(), "no such piece")

    for number, spot in enumerate(expect.reaches, 1):
        yield from _reach(f"reaches.{number}", spot, ending.scene)
    is_down = any(placed.bottom < TOUCH_GAP or placed.id in ending.scene.lost for placed in loose(ending.scene.layout))
    yield from _truth("off_table", expect.off_table, not is_down)


def statics_of(scene: Scene, material: Material) -> Statics:
    if scene.lost:
        raise TeeterError(f"'{min(scene.lost)}' has left the table. Use `teeter run` to see why.")
    return (analyse_at_rest if scene.at_rest else analyse)(scene.layout, material)


def _tilt_margin(ending: Ending) -> float:
    """As `teeter balance` gives it. A pile that has lost a piece, or is still tumbling, has none."""
    scenario = ending.scenario
    if not scenario.steps:
        return analyse(scenario.start, scenario.material).tilt_margin
    is_whole = ending.scene.at_rest and not ending.scene.lost
    return statics_of(ending.scene, scenario.material).tilt_margin if is_whole else 0


def _reach(key: str, spot: Spot, scene: Scene) -> Iterator[Miss]:
    there = loose(scene.present)
    gaps = [_gap(placed, spot) for placed in there if spot.piece in (None, placed.id)]
    gap = min(gaps, default=math.inf)
    if gap > spot.within:
        wanted = f"{spot.piece or 'a piece'} within {spot.within:g} mm of x = {spot.x:g}, z = {spot.z:g}"
        yield Miss(key, wanted, f"a gap of {tidy(gap):g} mm" if gaps else "no such loose piece")


def _gap(placed: Placed, spot: Spot) -> float:
    """Between a piece and a spot, as they are seen from the front (mm)."""
    parts = [shapely.multipoints(placed.pose.carry(corners)[:, ::2]) for corners in placed.piece.parts()]
    gaps = shapely.distance(shapely.convex_hull(parts), shapely.Point(spot.x, spot.z))
    return float(gaps.min())


def _truth(key: str, wanted: bool | None, got: bool) -> Iterator[Miss]:
    if wanted is not None and wanted != got:
        yield Miss(key, str(wanted).lower(), str(got).lower())


def _length(key: str, bounds: Bounds | None, length: float, unit: str = " mm") -> Iterator[Miss]:
    if bounds is not None and length not in bounds:
        yield Miss(key, bounds.in_words(unit), f"{tidy(length):g}{unit}")


def _unordered(pairs: Iterable[Iterable[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for pair in pairs}


def _pairs(pairs: Iterable[Iterable[str]]) -> str:
    return _words(" + ".join(pair) for pair in pairs)


def _words(words: Iterable[str]) -> str:
    return ", ".join(words) or "none"
